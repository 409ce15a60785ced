package sluice.app.daemon;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import sluice.api.Cluster;
import sluice.app.home.Build;
import sluice.app.web.WebService;
import sluice.cli.Commands;
import sluice.cli.client.ClientServer;
import sluice.cli.client.RemoteTerminal;
import sluice.cli.terminal.Invocation;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.user.User;

/** Runs the commands of this machine's callers, in the sessions that the station gives them. */
final class Reception implements ClientServer.Service {
    private final Station station;
    private final WebService web;
    private final Build build;
    private final boolean shared;
    private final Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    Reception(Station station, WebService web, Build build, boolean shared) {
        this.station = station;
        this.web = web;
        this.build = build;
        this.shared = shared;
    }

    @Override
    public int run(RemoteTerminal terminal, User caller) {
        Invocation invocation = terminal.invocation();
        Cluster cluster;
        try {
            cluster = station.seenBy(caller, invocation.id(), terminal::checkResumable);
        } catch (Refused refused) {
            Refusal why = refused.refusal();
            String wording = why.code().slurmWording();
            terminal.err(invocation.command() + ": error: " + (wording.isEmpty() ? "" : wording + ". ")
                    + why.explanation() + "\n");
            return 1;
        }
        return Commands.run(terminal, cluster, web);
    }

    @Override
    public Map<String, String> describe() {
        return facts().asPairs();
    }

    DaemonFacts facts() {
        return new DaemonFacts(
                ProcessHandle.current().pid(), started.toString(), build.id(), shared, web.state(), station.state());
    }
}
