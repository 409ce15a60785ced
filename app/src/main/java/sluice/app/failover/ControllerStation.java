package sluice.app.failover;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import sluice.api.Cluster;
import sluice.app.daemon.ClusterTerms;
import sluice.app.daemon.Configuration;
import sluice.app.daemon.ConfigurationSource;
import sluice.app.daemon.DaemonFacts;
import sluice.app.daemon.LocalCluster;
import sluice.app.daemon.Station;
import sluice.app.daemon.UpOptions;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.home.Sharing;
import sluice.controller.Controller;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.User;
import sluice.store.postgres.PostgresCopies;
import sluice.store.postgres.Server;
import sluice.store.sql.Whole;

/** The daemon that leads or stands by. It serves no command itself: all come through an agent. */
public final class ControllerStation implements Station {
    private final Candidacy candidacy;
    private final AgentKeeper agent;

    private ControllerStation(Candidacy candidacy, AgentKeeper agent) {
        this.candidacy = candidacy;
        this.agent = agent;
    }

    /** Returns once commands work on this machine. The home then remembers it. */
    public static Station open(
            Home home, Build build, UpOptions options, Role.Head role, boolean shared, Consumer<String> warn)
            throws IOException {
        var own = new ConfigurationSource(options.configFile(home), role);
        own.current().warnings().forEach(warn);
        Server server = StoreChoice.of(home).server().orElseThrow();
        server.prepare().forEach(warn);
        var terms = new ClusterTerms(
                shared, home.ownerUid(), own.current().cluster().network());
        var candidacy = new Candidacy(new Setting(home, home.id(), server, role, terms, own, options.choosesConfig()));
        var station = new ControllerStation(candidacy, new AgentKeeper(home, build));
        try {
            station.start(build, warn);
            return station;
        } catch (IOException | RuntimeException failure) {
            candidacy.close();
            throw failure;
        }
    }

    private void start(Build build, Consumer<String> warn) throws IOException {
        Setting setting = candidacy.setting();
        Home home = setting.home();
        candidacy.start();
        setting.own().current().rememberIn(home);
        setting.role().rememberIn(home);
        if (setting.terms().shared()) {
            Sharing.mark(home);
            Sharing.open(home, build, warn);
        }
        agent.start(setting.role(), setting.terms().shared());
        candidacy.term().ifPresent(Term::awaitOwnNodes);
        Configuration own = setting.own().current();
        if (own.file().isEmpty() && !setting.chosen()) return;
        try (Whole store = PostgresCopies.read(setting.server())) {
            if (store.note(StoredConfiguration.NOTE, StoredConfiguration.class)
                    .filter(stored -> !stored.digest().equals(own.digest()))
                    .isEmpty()) return;
        }
        warn.accept(
                "The cluster runs with the configuration in its database, which differs from this one. To change that,"
                        + " edit the leader's file and run `scontrol reconfigure`, or stop every controller and start one with --config.");
    }

    @Override
    public Cluster seenBy(User user, String invocationId, BooleanSupplier resumable) {
        throw new Refused(Code.UNREACHABLE, "This socket only describes the controller.", "Commands use sluice.sock.");
    }

    @Override
    public Optional<Controller> controller() {
        return candidacy.term().flatMap(Term::controller);
    }

    @Override
    public DaemonFacts.State state() {
        Setting setting = candidacy.setting();
        Term term = candidacy.term().orElse(null);
        String trouble = candidacy.trouble();
        var rows = new LinkedHashMap<String, String>();
        rows.put("Role", term == null ? "standby" : "leader, in epoch " + term.epoch());
        String leader = term != null
                ? setting.asFellow().toString()
                : candidacy.others().stream()
                        .filter(peer -> peer.leads() && trouble.isEmpty())
                        .map(peer -> Fellow.of(peer).toString())
                        .findFirst()
                        .orElse("none is known");
        rows.put("Leader", leader);
        String peers = candidacy.others().stream()
                .filter(peer -> term != null || !peer.leads())
                .map(peer -> Fellow.of(peer) + (peer.alive() ? " stands by" : " is not running"))
                .collect(Collectors.joining("; "));
        if (!peers.isEmpty()) rows.put("Others", peers);
        rows.put("Store", trouble.isEmpty() ? setting.server().url().toString() : trouble);
        var link = new DaemonFacts.Link(
                setting.asFellow().address().toString(),
                "",
                trouble,
                false,
                term == null,
                DaemonFacts.Link.format(rows));
        Configuration own = setting.own().current();
        if (term == null)
            return new DaemonFacts.State(
                    "standing by", own.digest(), setting.role().format(), 0, 0, link);
        return LocalCluster.stateOf(
                term.controller().orElseThrow(), term.configuration(), own.digest(), setting.role(), link);
    }

    /** The lease goes first, so that a standby need not wait. */
    @Override
    public void close() throws IOException {
        try (agent) {
            candidacy.close();
        }
    }
}
