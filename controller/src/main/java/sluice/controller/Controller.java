package sluice.controller;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.api.Nodes;
import sluice.api.RequestIds;
import sluice.api.Users;
import sluice.controller.hooks.ControllerHooks;
import sluice.controller.mail.Mailer;
import sluice.controller.writer.Writer;
import sluice.core.schedule.View;
import sluice.core.state.Decision;
import sluice.core.state.Snapshot;
import sluice.model.blob.Blob;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.node.Epoch;
import sluice.model.node.Hosting;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.refusal.Refused;
import sluice.model.step.Step;
import sluice.model.user.Caller;
import sluice.store.History;
import sluice.store.Journal;

/**
 * The running controller. To wire it up:
 *
 * <pre>{@code
 * var controller = new Controller(config, store.journal(), store.history(), agent, users);
 * agent.start(controller::report);
 * controller.start();
 * controller.awaitNodes(localNodeNames, patience);
 * // For each caller: controller.session(caller, invocation.id())
 * }</pre>
 *
 * Close the callers' transport first, then this, the agent and the store.
 */
public final class Controller implements AutoCloseable {
    private static final Duration ADOPTION_PATIENCE = Duration.ofSeconds(10);
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(5);
    private static final System.Logger LOG = System.getLogger(Controller.class.getName());

    private final InstantSource clock = InstantSource.system();
    private final Activity activity = new Activity(clock);
    private final Watchers watchers = new Watchers();
    private final Attendance attendance = new Attendance();
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("attendance").factory());
    private final Nodes nodes;
    private final RecentContent contents;
    private final Mailer mailer;
    private final WriterLoop loop;
    private final Session.Services services;
    private final Object published = new Object();
    private final Rereading rereading = new Rereading(this::awaitLocalNodes);
    private final NodeWatch nodeWatch;
    private final ControllerHooks hooks;
    private final Retention retention;
    private final ClusterConfig startedWith;
    private final long epoch;
    private volatile View view;

    /** Loads the state, and throws {@link StoreException} if it cannot. */
    public Controller(ClusterConfig config, Journal journal, History history, Nodes nodes, Users users) {
        this.nodes = nodes;
        contents = new RecentContent(history);

        var writer = new Writer(config, journal, this::committed, WriterLoop.now(clock));
        writer.timeWith(activity);
        var feed = new Feed(history, writer.lastChange());
        writer.announceTo(feed::publish);
        view = writer.loaded();
        epoch = beginEpoch(view.cluster(), journal);
        startedWith = config;
        mailer = new Mailer(() -> view.cluster().config());
        loop = new WriterLoop(writer, clock);
        retention = new Retention(() -> view.cluster().config(), history, loop, clock);
        hooks = new ControllerHooks(() -> view.cluster(), loop::observe);
        nodeWatch = new NodeWatch(nodes, () -> view.cluster(), loop::observe);
        services = new Session.Services(
                loop,
                new Reads(() -> view, history, activity, clock),
                activity,
                contents,
                watchers,
                feed,
                attendance,
                rereading,
                nodes,
                users);
        Snapshot loaded = view.cluster();
        loaded.jobs().forEach(attendance::track);
        loaded.steps()
                .forEach(steps -> steps.forEach(
                        step -> attendance.track(step, loaded.job(step.key().job()))));
    }

    /**
     * Says, before {@link #start}, where scontrol reconfigure gets the files from, and which nodes this machine's agent is
     * to take on when they appear. The supplier throws {@link Refused} if the files are bad.
     */
    public void reconfigureFrom(Supplier<SlurmConf.Loaded> files, Predicate<NodeConfig> onThisMachine) {
        rereading.from(files);
        nodeWatch.hostHere(onThisMachine);
    }

    /** Gives the site's programs, before {@link #start}, what the commands that they run need to find this cluster. */
    public void giveHooks(Map<String, String> variables) {
        hooks.give(variables);
    }

    /**
     * Begins to decide. This machine's agent must have started: what fell due while no daemon ran leads to orders at
     * once, and is judged only after the reports that have come by now.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The sweep runs until it is shut down, and logs its own failures.
    public void start() {
        nodeWatch.start(startedWith);
        hooks.start();
        loop.start();
        retention.start();
        sweeper.scheduleWithFixedDelay(this::sweep, 0, SWEEP_INTERVAL.toSeconds(), TimeUnit.SECONDS);
    }

    /** Takes a node's report, from any thread, without waiting. */
    public void report(NodeReport report) {
        if (report instanceof NodeReport.Inventory) nodeWatch.registered(report.node());
        loop.report(report);
    }

    /** Takes a member's heartbeat, without waiting. False if it counts as not responding, and must send an inventory. */
    public boolean heard(String member) {
        return nodeWatch.heard(member);
    }

    /** The member's one connection has closed, so it gets no new work until its next inventory. */
    public void disconnected(String member) {
        loop.observe(new Observation.Disconnected(member));
    }

    /** Higher than that of every controller that ran on this store before. */
    public long epoch() {
        return epoch;
    }

    public Optional<Member> member(String name) {
        return Optional.ofNullable(view.cluster().member(name));
    }

    /** The id of the home that runs a node which is no member, where controllers share a store. */
    public Optional<String> homeOf(String node) {
        Snapshot cluster = view.cluster();
        return Optional.ofNullable(cluster.registry().get(Hosting.class, node))
                .filter(_ -> cluster.member(node) == null)
                .map(Hosting::home);
    }

    public List<String> nodesIn(String home) {
        return view.cluster()
                .registry()
                .unsorted(Hosting.class)
                .map(Hosting::node)
                .filter(node -> homeOf(node).equals(Optional.of(home)))
                .toList();
    }

    /** Returns whether the inventories of all these nodes were committed within the time. */
    public boolean awaitNodes(Collection<String> names, Duration patience) throws InterruptedException {
        long giveUpNanos = System.nanoTime() + patience.toNanos();
        synchronized (published) {
            while (!names.stream().map(view.cluster()::node).allMatch(node -> node != null && node.responding())) {
                long leftNanos = giveUpNanos - System.nanoTime();
                if (leftNanos <= 0) return false;
                TimeUnit.NANOSECONDS.timedWait(published, leftNanos);
            }
            return true;
        }
    }

    /** {@code invocationId} is the same in every run of one command, and in no other's. */
    public Cluster session(Caller caller, String invocationId) {
        return new Session(services, Visitor.local(caller), invocationId);
    }

    /** The way in for users. {@code ownerUid} is the daemon's; unless it is {@code shared}, it serves nobody else. */
    public Callers callers(int ownerUid, boolean shared) {
        return new Callers(services, ownerUid, shared);
    }

    /** Finishes the batch under way. Requests that it did not hold fail with {@link ClusterStopping}. */
    @Override
    public void close() {
        sweeper.shutdownNow();
        loop.close();
        retention.close();
        nodeWatch.close();
        hooks.close();
        mailer.close();
    }

    /** So that nodes which a reconfiguration adds are in service when it returns. */
    private void awaitLocalNodes() {
        try {
            awaitNodes(nodeWatch.localNodes(), ADOPTION_PATIENCE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static long beginEpoch(Snapshot loaded, Journal journal) {
        Epoch last = loaded.registry().get(Epoch.class, Epoch.KEY);
        var next = new Epoch(last == null ? 1 : last.value() + 1);
        journal.write(List.of(new Event.EntrySaved(next)));
        journal.commit();
        return next.value();
    }

    private void committed(View next, Decision decision) {
        Snapshot before = view.cluster();
        view = next;
        activity.committed(before, decision.events());
        nodeWatch.configure(before, next.cluster());
        for (Event event : decision.events()) {
            switch (event) {
                case Event.BlobAdded(Blob blob) -> contents.keep(blob.id(), blob.content());
                case Event.JobChanged(Job job) -> attendance.track(job);
                case Event.StepChanged(Step step) ->
                    attendance.track(step, next.cluster().job(step.key().job()));
                case Event.ContactChanged _ -> {
                    synchronized (published) {
                        published.notifyAll();
                    }
                }
                default -> {}
            }
        }
        if (!decision.orders().isEmpty()) nodes.deliver(decision.orders(), contents);
        nodeWatch.committed(before, next.cluster(), decision.events());
        hooks.committed(before, next.cluster(), decision.events());
        watchers.wake(decision.events(), next.cluster());
        decision.letters().forEach(letter -> mailer.post(letter, clock.instant()));
    }

    private void sweep() {
        if (!attendance.awaitCharge()) return;
        for (Attendance.Overdue overdue : attendance.sweep(clock.instant(), nodeWatch.extraGrace())) {
            LOG.log(System.Logger.Level.INFO, "Abandoning " + overdue.work() + ", whose srun or salloc has gone");
            try {
                String requestId = RequestIds.named(clock.instant(), "/" + overdue.work());
                loop.call(
                        requestId, overdue.owner(), new Command.Control(List.of(overdue.work()), new Action.Abandon()));
            } catch (Refused | ClusterStopping failure) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Could not abandon " + overdue.work() + ": " + failure.getMessage());
            }
        }
    }
}
