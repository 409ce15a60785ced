package sluice.sim.faults;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import sluice.controller.writer.Input;
import sluice.controller.writer.Writer;
import sluice.core.schedule.View;
import sluice.core.state.Decision;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.array.ArraySpec;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.dependency.Dependency;
import sluice.model.event.SavedState;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.Member;
import sluice.model.node.NodeOrder;
import sluice.model.user.Caller;
import sluice.model.user.User;

/**
 * One schedule of work and faults, all chosen by one seed. The daemon crashes and its commits fail, before and after
 * they take effect; machines reboot, or are cut off and return; supervisors die; the configuration changes; orders and reports are late, repeated or lost with the daemon.
 * Then the faults stop, and every job must come to its end.
 */
public final class Simulation {
    private static final int TROUBLED_ROUNDS = 120;
    private static final int MAX_HEALING_ROUNDS = 5_000;
    private static final List<MemoryJournal.Fault> COMMIT_FAULTS = List.of(MemoryJournal.Fault.values());
    private static final Caller ADMINISTRATOR = new Caller(new User(1000, "user", 1000, "users"), true);

    private final SplittableRandom random;
    private final Workload workload;
    private final Ledger ledger = new Ledger();
    /** For every third seed only: the checks cost nearly as much as all the rest. */
    private final boolean checksBackfill;

    private final BackfillPromises promises = new BackfillPromises();
    private final MemoryJournal journal = new MemoryJournal();
    private final Map<String, SimulatedNode> nodes = new TreeMap<>();
    /** The requests whose callers have had no answer, and so ask again after a crash. */
    private final List<Input.Request> waiting = new ArrayList<>();

    private final List<Input> inbox = new ArrayList<>();
    private final Map<String, Dependency> dependencies = new HashMap<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private final Surroundings surroundings;
    private ClusterConfig files;
    private Snapshot published;
    private SavedState beforeBatch = SavedState.EMPTY;
    private Writer writer;
    private int requests;
    private int crashes;

    /** How much happened, to show that a run was not idle. */
    public record Summary(int acknowledged, int executions, int crashes, int overtakings) {}

    private Simulation(long seed) {
        random = new SplittableRandom(seed);
        checksBackfill = seed % 3 == 0;
        workload = new Workload(random.split());
        Workload.NODES.forEach(name -> nodes.put(name, new SimulatedNode(name, random.split(), ledger)));
        surroundings = new Surroundings(random.split(), ledger);
        files = workload.site();
        writer = new Writer(files, journal, this::committed, now);
        published = writer.loaded().cluster();
        Workload.MEMBERS.forEach(
                name -> request(new Command.Enrol(new Member(name, Member.Role.COMPUTE, false, name))));
        writer.process(List.copyOf(inbox), now);
        inbox.clear();
        nodes.values().forEach(SimulatedNode::reconnect);
    }

    /** Throws an exception that names the seed if a promise is broken. */
    public static Summary run(long seed) {
        try {
            return new Simulation(seed).run();
        } catch (RuntimeException broken) {
            throw new IllegalStateException("Seed " + seed + ": " + broken.getMessage(), broken);
        }
    }

    private Summary run() {
        for (int round = 0; round < TROUBLED_ROUNDS; round++) {
            act();
            if (random.nextInt(6) == 0) injectFault();
            round(false);
        }
        journal.strikeNextCommit(MemoryJournal.Fault.NONE);
        for (int round = 0; !isQuiet(); round++) {
            Invariants.require(round < MAX_HEALING_ROUNDS, "the cluster never went quiet");
            List<JobRef> held = held();
            if (!held.isEmpty()) request(new Command.Control(held, new Action.Release()));
            resumeNodes();
            round(true);
        }
        Invariants.checkOutcome(ledger, journal.committed(), nodes.values());
        return new Summary(ledger.acknowledgedJobs().size(), ledger.executionCount(), crashes, promises.overtakings());
    }

    private void act() {
        List<JobId> known = List.copyOf(ledger.acknowledgedJobs().values());
        if (random.nextInt(3) == 0) {
            String name = "job" + requests;
            Command.Submit submit = workload.submission(name, known);
            ArraySpec array = submit.components().getFirst().array();
            ledger.submitted(
                    name,
                    array == null ? submit.components().size() : array.indices().size());
            dependencies.put(name, submit.components().getFirst().dependency());
            request(submit);
        }
        if (!known.isEmpty() && random.nextInt(3) == 0) request(workload.interference(known));
    }

    private void injectFault() {
        SimulatedNode node = Objects.requireNonNull(nodes.get(Workload.NODES.get(random.nextInt(nodes.size()))));
        switch (random.nextInt(9)) {
            case 0 -> node.killASupervisor(now);
            case 1 -> restart();
            case 2 -> {
                (random.nextBoolean() ? List.of(node) : nodes.values()).forEach(SimulatedNode::reboot);
                restart();
            }
            case 3, 4 -> {
                if (Workload.MEMBERS.contains(node.name())) surroundings.cutOff(node, now);
            }
            case 5 -> {
                files = workload.site();
                request(new Command.Reconfigure(files, List.of()));
            }
            default -> journal.strikeNextCommit(COMMIT_FAULTS.get(random.nextInt(COMMIT_FAULTS.size())));
        }
    }

    private void round(boolean healing) {
        now = now.plusSeconds(1 + random.nextInt(healing ? 100 : 20));
        surroundings.observe(published, now, healing).forEach(found -> inbox.add(new Input.Observed(found)));
        for (SimulatedNode node : nodes.values()) {
            // As a heartbeat from a node that counts as gone has it send its inventory.
            if (Workload.MEMBERS.contains(node.name()) && !isResponding(node) && !node.isRegistering())
                node.reconnect();
            node.work(now, healing);
            node.takeReports(healing).forEach(report -> inbox.add(new Input.Report(report)));
        }
        MemoryJournal.Contents stored = journal.committed();
        List<Job> live = stored.latest().filter(job -> !job.hasEnded()).toList();
        beforeBatch = new SavedState(live, List.of(), List.copyOf(stored.nodes().values()), null, List.of(), 0);
        try {
            writer.process(List.copyOf(inbox), now);
            inbox.clear();
        } catch (Crash _) {
            restart();
        }
        // Now and then the replies die with the daemon too.
        if (!healing && random.nextInt(40) == 0) restart();
        waiting.removeIf(this::collectAnswer);
    }

    private void restart() {
        crashes++;
        now = now.plusSeconds(random.nextInt(120));
        nodes.values().forEach(node -> {
            // Orders that the old daemon had passed on may still be carried out.
            node.work(now, false);
            node.reconnect();
        });
        writer = new Writer(files, journal, this::committed, now);
        published = writer.loaded().cluster();
        surroundings.controllerRestarted(now);
        waiting.replaceAll(old -> new Input.Request(old.id(), old.caller(), old.command(), new CompletableFuture<>()));
        inbox.clear();
        inbox.addAll(waiting);
    }

    private void request(Command<?> command) {
        waiting.add(new Input.Request("request" + requests++, ADMINISTRATOR, command, new CompletableFuture<>()));
        inbox.add(waiting.getLast());
    }

    private boolean collectAnswer(Input.Request request) {
        CompletableFuture<Reply> answer = request.answer();
        if (!answer.isDone()) return false;
        if (answer.isCompletedExceptionally()) {
            String message = String.valueOf(answer.exceptionNow().getMessage());
            Invariants.require(!message.contains("bug in Sluice"), message);
        }
        if (request.command() instanceof Command.Submit submit) {
            String name = submit.components().getFirst().spec().name();
            if (answer.isCompletedExceptionally()) ledger.refused(name);
            else ledger.acknowledged(name, ((Reply.Submitted) answer.resultNow()).id());
        }
        return true;
    }

    private void committed(View view, Decision decision) {
        published = view.cluster();
        surroundings.committed(decision.events());
        Invariants.checkResources(published, journal.committed());
        Invariants.checkProcesses(nodes.values(), published, journal.committed());
        if (checksBackfill) {
            promises.checkStarts(beforeBatch, decision.events(), view, now);
            Instant due = writer.nextDue();
            if (due == null || due.isAfter(now)) BackfillPromises.checkAtRest(view, now);
        }
        for (NodeOrder order : decision.orders()) {
            if (order instanceof NodeOrder.Launch launch
                    && launch.key().step().isBatch()
                    && launch.key().restarts() == 0) {
                Job job = launch.job();
                Invariants.checkDependency(
                        job, dependencies.getOrDefault(job.spec().name(), Dependency.NONE), journal.committed());
            }
            Objects.requireNonNull(nodes.get(order.node())).send(order);
        }
    }

    private boolean isResponding(SimulatedNode node) {
        return Objects.requireNonNull(published.node(node.name())).responding();
    }

    private void resumeNodes() {
        for (Node node : published.nodes()) {
            if (node.status().outage() != null)
                request(new Command.UpdateNodes(List.of(node.name()), Command.NodeChange.RESUME, null));
        }
    }

    private List<JobRef> held() {
        return journal.committed()
                .latest()
                .filter(job -> job.hold() != Hold.NONE)
                .map(job -> JobRef.of(job.id()))
                .toList();
    }

    private boolean isQuiet() {
        return waiting.isEmpty()
                && held().isEmpty()
                && surroundings.isQuiet()
                && published.jobs().stream().noneMatch(Job::configuring)
                && published.nodes().stream()
                        .allMatch(node -> node.responding() && node.status().outage() == null)
                && writer.nextDue() == null
                && nodes.values().stream().allMatch(SimulatedNode::isQuiet);
    }
}
