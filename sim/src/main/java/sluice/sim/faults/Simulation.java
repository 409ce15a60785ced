package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import sluice.controller.writer.Input;
import sluice.controller.writer.Writer;
import sluice.core.schedule.View;
import sluice.core.state.Decision;
import sluice.core.state.Snapshot;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.event.Event;
import sluice.model.node.NodeOrder;
import sluice.sim.faults.Site.Feature;

/**
 * One schedule of work and faults, all chosen by one seed, for the real writer, core and agent's decisions. Then the
 * faults stop, and every job must come to its end.
 */
public final class Simulation {
    private static final int TROUBLED_ROUNDS = 60;
    private static final int RESTRICTED_HEALING_ROUNDS = 10;
    private static final int MAX_HEALING_ROUNDS = 2_000;

    /** A controller that still has something due after so many batches in one instant would never sleep. */
    private static final int MAX_BATCHES_AT_ONCE = 50;

    private final Dice dice;
    private final Trace trace;
    private final Site site;
    private final Clocks clocks = new Clocks();
    private final Truth truth = new Truth();
    private final Auditor auditor = new Auditor(truth);
    private final List<Input> inbox = new ArrayList<>();
    private final Map<String, SimulatedNode> nodes = new TreeMap<>();
    private final MemoryJournal journal;
    private final Clients clients;
    private final Workload workload;
    private final Administrator administrator;
    private final Surroundings surroundings;
    private final Checks checks;
    private ClusterConfig files;
    private Writer writer;
    private View published;
    private long epoch = 1;
    private long commits;
    private boolean diesWhileSending;

    private Simulation(long seed, Trace trace) {
        this.trace = trace;
        dice = new Dice(seed);
        site = new Site(dice.split(), Site.features(dice));
        trace.note("site", site);
        journal = new MemoryJournal(this::stored);
        clients = new Clients(dice.split(), truth, journal, inbox::add);
        workload = new Workload(dice.split(), site, truth, clients);
        administrator = new Administrator(dice.split(), site, clients);
        surroundings = new Surroundings(dice.split(), clocks, found -> inbox.add(new Input.Observed(found)));
        for (String name : Site.NODES)
            nodes.put(name, new SimulatedNode(new Machine(name, clocks, dice.split(), truth), dice.split()));
        checks = new Checks(site, clocks, truth, auditor, journal, nodes.values(), trace.out() != null);
        files = site.files();
        writer = new Writer(files, journal, this::committed, clocks.controller());
        published = writer.loaded();
    }

    /** Throws an {@link AssertionError} that names the seed if a promise is broken. */
    public static Summary run(long seed) {
        return run(seed, Trace.NONE);
    }

    static Summary run(long seed, Trace trace) {
        Logs.intercept();
        try {
            return new Simulation(seed, trace).run();
        } catch (RuntimeException | AssertionError broken) {
            String what = broken instanceof Violation ? broken.getMessage() : broken.toString();
            throw new Violation("Seed %d: %s\nReplay it with: sim/soak --seed %d".formatted(seed, what, seed), broken);
        }
    }

    private Summary run() {
        site.setUp().forEach(command -> clients.ask(Clients.ADMINISTRATOR, command));
        process();
        round(true);
        int calm = dice.pick(List.of(2, 5, 15));
        for (int round = 0; round < TROUBLED_ROUNDS; round++) {
            workload.act(cluster());
            administrator.meddle(cluster(), clocks.controller());
            if (dice.oneIn(calm)) injectFault();
            round(false);
        }
        heal();
        checks.atTheEnd(cluster());
        return auditor.summary();
    }

    private void heal() {
        trace.note("healing", clocks.controller());
        journal.strikeNextCommit(MemoryJournal.Fault.NONE, 0);
        diesWhileSending = false;
        nodes.values().forEach(node -> node.machine().fillSpool(false));
        int round = 0;
        do {
            if (++round > MAX_HEALING_ROUNDS)
                throw new Violation("no progress: " + Outcomes.stuck(published, clocks.controller()), null);
            administrator.repair(cluster());
            if (round % RESTRICTED_HEALING_ROUNDS == 0) administrator.liftRestrictions(cluster());
            round(true);
        } while (!isQuiet());
    }

    private void injectFault() {
        SimulatedNode any = node(dice.pick(Site.NODES));
        SimulatedNode member = node(dice.pick(Site.MEMBERS));
        switch (dice.below(14)) {
            case 0 -> any.machine().killASupervisor();
            case 1 -> any.machine().fillSpool(dice.oneIn(3));
            case 2 -> restart();
            case 3, 4 -> diesWhileSending = true;
            case 5 -> reboot(any);
            case 6 -> killAgent(member, Happening.AGENT_CRASHES);
            case 7 -> surroundings.disconnect(member);
            case 8 -> {
                happen(Happening.CUTS, member.name());
                surroundings.cutOff(member);
            }
            case 9 -> {
                files = site.files();
                clients.ask(Clients.ADMINISTRATOR, new Command.Reconfigure(files, List.of()));
            }
            default -> {
                MemoryJournal.Fault fault = dice.pick(List.of(MemoryJournal.Fault.values()));
                happen(Happening.STRUCK_COMMITS, fault);
                journal.strikeNextCommit(fault, dice.oneIn(4) ? 2 : 0);
            }
        }
        if (site.has(Feature.CLOCK_JUMPS) && dice.oneIn(3)) {
            var by = Duration.ofSeconds(dice.pick(List.of(-3_600, -100, -5, 5, 100, 86_400)));
            happen(Happening.CLOCK_JUMPS, any.name() + " " + by);
            clocks.jump(any.name(), by);
        }
    }

    private void reboot(SimulatedNode node) {
        node.machine().losePower();
        killAgent(node, Happening.REBOOTS);
    }

    private void killAgent(SimulatedNode node, Happening how) {
        happen(how, node.name());
        if (node.name().equals(Site.LOCAL)) {
            restart();
            return;
        }
        surroundings.disconnect(node);
        node.killAgent();
        surroundings.cutOff(node);
    }

    private void round(boolean healing) {
        clocks.pass(1 + dice.below(healing ? 100 : 20));
        surroundings.observe(cluster(), healing);
        for (SimulatedNode node : nodes.values()) {
            node.keepUp(epoch);
            if (cluster().member(node.name()) != null
                    && !Objects.requireNonNull(cluster().node(node.name())).responding()) node.askForInventory();
            node.work(healing);
            if (healing || dice.oneIn(2)) node.work(healing);
            node.passReports(healing, report -> inbox.add(new Input.Report(report)));
        }
        process();
        if (healing || dice.oneIn(2)) {
            for (int batches = 0; isDue(); batches++) {
                require(batches < MAX_BATCHES_AT_ONCE, "the controller never rests");
                process();
            }
        }
        if (!healing) clients.disconnect(15);
        clients.collectAnswers();
    }

    private void process() {
        if (inbox.isEmpty() && !isDue()) return;
        checks.beforeBatch();
        List<Input> batch = List.copyOf(inbox);
        inbox.clear();
        trace.note("batch", clocks.controller());
        batch.forEach(input -> trace.note("  input", input));
        long before = commits;
        int failuresBefore = journal.failures();
        try {
            writer.process(batch, clocks.controller());
            if (commits > before) return;
            require(journal.failures() > failuresBefore, "a batch failed, although the store had not");
            auditor.stateDropped();
        } catch (Crash _) {
            restart();
        }
    }

    private void restart() {
        happen(Happening.CONTROLLER_CRASHES, epoch);
        if (dice.oneIn(2)) clients.collectAnswers();
        clocks.pass(dice.below(120));
        epoch++;
        inbox.clear();
        nodes.values().forEach(SimulatedNode::disconnect);
        journal.comeBack();
        auditor.stateDropped();
        writer = new Writer(files, journal, this::committed, clocks.controller());
        published = writer.loaded();
        surroundings.controllerRestarted();
        // The daemon's own agent has reported before the first batch is decided.
        SimulatedNode local = node(Site.LOCAL);
        local.killAgent();
        local.machine().run();
        local.keepUp(epoch);
        local.passReports(true, report -> inbox.add(new Input.Report(report)));
        clients.disconnect(1);
    }

    private void stored(List<Event> events) {
        events.forEach(event -> trace.note("  stored", event));
        auditor.audit(events, clocks.controller());
    }

    private void committed(View view, Decision decision) {
        published = view;
        commits++;
        surroundings.committed(decision.events());
        checks.afterCommit(view, decision, isDue());
        List<NodeOrder> orders = decision.orders();
        boolean dies = diesWhileSending && !orders.isEmpty();
        int sent = dies ? dice.below(orders.size() + 1) : orders.size();
        for (NodeOrder order : orders.subList(0, sent)) {
            trace.note("  order", order);
            node(order.node()).send(order);
        }
        if (!dies) return;
        diesWhileSending = false;
        if (dice.oneIn(2)) {
            happen(Happening.FAILOVERS, epoch);
            nodes.values().forEach(node -> node.mayMeet(epoch, orders.subList(sent, orders.size())));
        }
        throw new Crash();
    }

    private boolean isDue() {
        Instant due = writer.nextDue();
        return due != null && !due.isAfter(clocks.controller());
    }

    private boolean isQuiet() {
        return clients.areAnswered()
                && surroundings.isQuiet()
                && journal.live().stream().allMatch(job -> Outcomes.mustWait(job, journal.live()))
                && cluster().nodes().stream()
                        .allMatch(node -> node.responding() && node.status().outage() == null)
                && nodes.values().stream().allMatch(SimulatedNode::isQuiet);
    }

    private void happen(Happening happening, Object detail) {
        auditor.count(happening, 1);
        trace.note(happening.name(), detail);
    }

    private Snapshot cluster() {
        return published.cluster();
    }

    private SimulatedNode node(String name) {
        return Objects.requireNonNull(nodes.get(name));
    }
}
