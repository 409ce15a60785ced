package sluice.sim.replay;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import sluice.core.Core;
import sluice.core.control.Past;
import sluice.core.schedule.View;
import sluice.core.state.Decision;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.dependency.Dependency;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.size.Memory;
import sluice.model.user.Caller;

/**
 * Drives the {@link Core} as the controller does, with a log for its users and {@link IdealNodes} for its nodes. The clock
 * jumps from one second in which something happens to the next. All ends and arrivals of a second are one batch.
 */
public final class Replay {
    private final List<LoggedJob> jobs;
    private final Core core;
    private final IdealNodes nodes = new IdealNodes(this::runTime);
    private final Map<JobId, Integer> placesInLog = new HashMap<>();
    private final Schedule.@Nullable Served[] served;
    private final Omissions unserved = new Omissions();
    private Instant now;
    private int arrived;

    private Replay(ClusterConfig config, List<LoggedJob> jobs) {
        this.jobs = jobs;
        served = new Schedule.Served[jobs.size()];
        now = Instant.ofEpochSecond(jobs.isEmpty() ? 0 : jobs.getFirst().submitted());
        core = new Core(config, SavedState.EMPTY, now);
    }

    /** {@code progress} is told how many jobs have arrived, very often. */
    public static Schedule run(String name, ClusterConfig config, JobLog log, IntConsumer progress) {
        var replay = new Replay(config, log.jobs());
        replay.boot(config);
        while (replay.step()) progress.accept(replay.arrived);
        replay.countStranded();
        var served = new ArrayList<Schedule.Served>();
        Arrays.stream(replay.served).filter(Objects::nonNull).forEach(served::add);
        return new Schedule(name, Machines.cpus(config), served, replay.unserved.list());
    }

    private void boot(ClusterConfig config) {
        follow(core.recover(List.of(), now));
        for (NodeConfig node : config.nodes())
            follow(core.hear(new NodeReport.Inventory(node.name(), "replay", List.of(), List.of()), now));
    }

    /** False once nothing runs and nothing is to come. */
    private boolean step() {
        long second = Math.min(nextArrival(), nodes.nextEnd());
        if (second == IdealNodes.NEVER) return false;
        Instant due = core.nextDue();
        if (due != null) second = Math.min(second, due.getEpochSecond() + Integer.signum(due.getNano()));
        second = Math.max(second, now.getEpochSecond());
        now = Instant.ofEpochSecond(second);
        while (nodes.nextEnd() <= second) follow(core.hear(nodes.endNext(), now));
        while (nextArrival() <= second) submit(arrived++);
        while (isDue(core.nextDue())) follow(core.advance(now));
        return true;
    }

    private long nextArrival() {
        return arrived < jobs.size() ? jobs.get(arrived).submitted() : IdealNodes.NEVER;
    }

    private boolean isDue(@Nullable Instant moment) {
        return moment != null && !moment.isAfter(now);
    }

    private void submit(int place) {
        JobSpec spec = jobs.get(place).spec();
        Refused refused = offer(place, spec);
        Resources asked = spec.resources();
        // A log tells how many nodes a job had, not whether it insisted, and these nodes may be of another size.
        if (refused != null && asked.minNodes() > 0 && refused.code() != Code.INVALID_PARTITION)
            refused = offer(place, spec.withResources(onAnyNodes(asked)));
        if (refused != null) unserved.add("refused: " + refused.refusal().cause());
    }

    private static Resources onAnyNodes(Resources asked) {
        Totals size = asked.least(asked.minNodes());
        Memory memory = size.memoryMiB() == 0
                ? null
                : new Memory(Memory.Scope.CPU, Math.ceilDiv(size.memoryMiB(), size.cpus()));
        return asked.withMinNodes(0).withMaxNodes(0).withMemory(memory);
    }

    private @Nullable Refused offer(int place, JobSpec spec) {
        var submit = new Command.Submit(
                List.of(new Command.Component(spec, null, Dependency.NONE, false)), null, null, false);
        try {
            Core.Answer answer = core.decide(new Caller(jobs.get(place).owner(), false), submit, Past.NONE, now);
            placesInLog.put(((Reply.Submitted) answer.reply()).id(), place);
            follow(answer.decision());
            return null;
        } catch (Refused refused) {
            return refused;
        }
    }

    private void follow(Decision decision) {
        decision.orders().forEach(order -> nodes.obey(order, now.getEpochSecond()));
        for (Event event : decision.events()) {
            if (event instanceof Event.JobChanged(Job job) && job.hasEnded()) record(job);
        }
    }

    private void record(Job ended) {
        if (core.view().cluster().job(ended.id()) != null) return; // It was requeued.
        int place = Objects.requireNonNull(placesInLog.remove(ended.id()));
        if (ended.run() == null) {
            unserved.add("ended as " + ended.state() + " before starting");
            return;
        }
        LoggedJob job = jobs.get(place);
        long ran = ended.elapsed(now).toSeconds();
        served[place] = new Schedule.Served(
                job,
                now.getEpochSecond() - job.submitted() - ran,
                ran,
                ended.size().cpus());
    }

    private long runTime(JobId id) {
        return jobs.get(Objects.requireNonNull(placesInLog.get(id))).run();
    }

    private void countStranded() {
        View view = core.view();
        view.cluster()
                .jobs()
                .forEach(job -> unserved.add(
                        "never started: " + view.explain(job, now).reason().text()));
    }
}
