package sluice.app.daemon;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import sluice.api.JobView;
import sluice.app.home.Build;
import sluice.cli.Commands;
import sluice.cli.client.ClientServer;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;
import sluice.model.job.JobState;
import sluice.model.refusal.Code;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** Lets callers in. A personal cluster serves its owner alone, who is its administrator. */
final class Reception implements ClientServer.Service {
    private final LocalCluster cluster;
    private final int ownerUid;
    private final Build build;
    private final ConfigurationSource configuration;
    private final Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    Reception(LocalCluster cluster, int ownerUid, Build build, ConfigurationSource configuration) {
        this.cluster = cluster;
        this.ownerUid = ownerUid;
        this.build = build;
        this.configuration = configuration;
    }

    @Override
    public int run(Terminal terminal, User caller) {
        Invocation invocation = terminal.invocation();
        if (caller.uid() == ownerUid)
            return Commands.run(terminal, cluster.seenBy(new Caller(caller, true), invocation.id()));
        terminal.err(invocation.command() + ": error: " + Code.ACCESS_DENIED.slurmWording()
                + ". This cluster belongs to uid " + ownerUid
                + ", and a personal cluster serves only its owner. Start your own with another SLUICE_HOME.\n");
        return 1;
    }

    @Override
    public Map<String, String> describe() {
        return facts().asPairs();
    }

    DaemonFacts facts() {
        long running = 0;
        long waiting = 0;
        for (JobView view : cluster.queue()) {
            if (view.job().state() == JobState.PENDING) waiting += view.job().count();
            else running++;
        }
        return new DaemonFacts(
                ProcessHandle.current().pid(),
                started.toString(),
                build.id(),
                configuration.current().summary(),
                configuration.current().digest(),
                running,
                waiting);
    }
}
