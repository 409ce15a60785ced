package sluice.core;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import sluice.core.control.Past;
import sluice.core.schedule.Verdict;
import sluice.core.schedule.View;
import sluice.core.state.Decision;
import sluice.model.array.ArraySpec;
import sluice.model.blob.Blob;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.dependency.Dependency;
import sluice.model.event.Entries;
import sluice.model.event.Entry;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Origin;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeStatus;
import sluice.model.node.Observation;
import sluice.model.node.PowerOrder;
import sluice.model.query.Outcome;
import sluice.model.refusal.Code;
import sluice.model.resource.Resources;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** A core on a simulated clock, with two plain nodes and one that has GPUs, driven as the controller drives it. */
public final class Story {
    public static final Caller ADA = new Caller(new User(1000, "ada", 1000, "lab"), false);
    public static final Caller BOB = new Caller(new User(1001, "bob", 1000, "lab"), false);
    public static final Caller ROOT = new Caller(new User(0, "root", 0, "root"), true);
    public static final ClusterConfig CONFIG = SlurmConf.parse("slurm.conf", Text.encode("""
            GresTypes=gpu
            Licenses=solver:2
            NodeName=n[1-2] CPUs=4 RealMemory=8000 Features=intel
            NodeName=n3 CPUs=4 RealMemory=8000 Features=amd Gres=gpu:a:1,gpu:b:2
            PartitionName=main Nodes=ALL Default=YES
            PartitionName=short Nodes=n1 MaxTime=10
            """), _ -> {
                throw new AssertionError();
            })
            .config();

    private static final Blob SCRIPT = new Blob(Bytes.of("#!/bin/sh\n"));
    private static final Work BATCH =
            new Work.Batch(null, List.of(), "/dev/null", "out", null, false, false, 0, List.of());

    public final List<NodeOrder> orders = new ArrayList<>();
    public final List<Decision.Letter> letters = new ArrayList<>();
    public final List<PowerOrder> powerOrders = new ArrayList<>();
    public Instant now = Instant.parse("2030-01-01T00:00:00Z");

    private final Map<JobId, Job> jobs = new TreeMap<>();
    private final Map<StepKey, Step> steps = new LinkedHashMap<>();
    private final Map<String, NodeStatus> nodes = new TreeMap<>();
    private final Map<String, Entry> entries = new TreeMap<>();
    private Core core;

    public Story() {
        this(CONFIG);
    }

    public Story(ClusterConfig config) {
        restart(config);
        config.nodes().forEach(node -> hear(new NodeReport.Inventory(node.name(), "first boot", List.of(), List.of())));
    }

    public static JobSpec spec(Resources resources) {
        return JobSpec.plain("job", new Origin("login", "/", "sbatch", 1), BATCH)
                .withResources(resources);
    }

    public static JobSpec spec(Resources resources, int minutes) {
        return spec(resources).withTiming(Timing.NONE.limitedTo(new TimeLimit(minutes)));
    }

    public static Resources wholeNodes(int count) {
        return Resources.NONE.withMinNodes(count).withMaxNodes(count).withSharing(Resources.Sharing.EXCLUSIVE);
    }

    public JobId submit(JobSpec spec) {
        return submit(spec, null, "");
    }

    public JobId submit(JobSpec spec, String array, String dependency) {
        return submitAll(new Command.Component(
                        spec, array == null ? null : ArraySpec.parse(array), Dependency.parse(dependency), false))
                .id();
    }

    public JobId submitImmediate(JobSpec spec) {
        var component = new Command.Component(spec, null, Dependency.parse(""), false);
        return ((Reply.Submitted) execute(ADA, new Command.Submit(List.of(component), SCRIPT, SCRIPT, true))).id();
    }

    public Reply.Submitted submitAll(Command.Component... components) {
        return (Reply.Submitted) execute(ADA, new Command.Submit(List.of(components), SCRIPT, SCRIPT, false));
    }

    /** The codes of the failures. */
    public List<Code> control(Caller caller, String targets, Action action) {
        var reply = (Reply.Failures) execute(caller, new Command.Control(JobRef.parseList(targets), action));
        return reply.failures().stream()
                .map(failure -> failure.refusal().code())
                .toList();
    }

    public Reply execute(Caller caller, Command<?> command) {
        var past = new Past(new HashMap<>(), new HashMap<>());
        Past.outcomesNeeded(command)
                .forEach(ref ->
                        past.outcomes().put(ref, ended(ref).map(Outcome::of).reduce(Outcome.NOTHING, Outcome::plus)));
        Past.recordsNeeded(command)
                .forEach(ref -> past.ended().put(ref, ended(ref).toList()));
        Core.Answer answer = core.decide(caller, command, past, now);
        settle(answer.decision());
        return answer.reply();
    }

    public void hear(NodeReport report) {
        settle(core.hear(report, now));
    }

    public void notice(Observation observation) {
        settle(core.notice(observation, now));
    }

    public NodeReport.StepEnded exitOf(String ref, int code) {
        Job job = job(ref);
        var key = new StepKey(job.id(), job.restarts(), StepId.BATCH);
        return new NodeReport.StepEnded(
                job.nodes().getFirst(),
                key,
                now,
                new ExitStatus(code, 0),
                Usage.NONE,
                steps.get(key).stop(),
                null);
    }

    public void exit(Object ref, int code) {
        hear(exitOf(ref.toString(), code));
    }

    public void pass(Duration time) {
        now = now.plus(time);
        settle(core.advance(now));
    }

    public SavedState saved() {
        return new SavedState(
                jobs.values().stream().filter(job -> !job.hasEnded()).toList(),
                steps.values().stream().filter(step -> step.ending() == null).toList(),
                List.copyOf(nodes.values()),
                null,
                List.copyOf(entries.values()),
                jobs.keySet().stream().mapToInt(JobId::value).max().orElse(0));
    }

    /** No node has registered afterwards. */
    public void restart(ClusterConfig config) {
        core = new Core(config, saved(), now);
        orders.clear();
        settle(core.recover(List.of(), now));
    }

    public Job job(Object ref) {
        return records(ref).getFirst();
    }

    public JobState state(Object ref) {
        return job(ref).state();
    }

    public View view() {
        return core.view();
    }

    public Instant nextDue() {
        return core.nextDue();
    }

    /** The records that it matches, live or ended. */
    public List<Job> records(Object ref) {
        return jobs.values().stream()
                .filter(JobRef.parse(ref.toString())::matches)
                .toList();
    }

    public Verdict verdict(Object ref) {
        return core.view().explain(job(ref), now);
    }

    private Stream<Job> ended(JobRef ref) {
        return jobs.values().stream().filter(Job::hasEnded).filter(ref::matches);
    }

    private void settle(Decision first) {
        keep(first);
        while (core.nextDue() != null && !core.nextDue().isAfter(now)) keep(core.advance(now));
    }

    private void keep(Decision decision) {
        orders.addAll(decision.orders());
        letters.addAll(decision.letters());
        for (Event event : decision.events()) {
            if (event instanceof Event.JobChanged(Job job)) jobs.put(job.id(), job);
            if (event instanceof Event.StepChanged(Step step)) steps.put(step.key(), step);
            if (event instanceof Event.PowerOrdered(PowerOrder order)) powerOrders.add(order);
            if (event instanceof Event.NodeChanged(NodeStatus node)) nodes.put(node.name(), node);
            if (event instanceof Event.EntrySaved(Entry entry)) entries.put(Entries.pathOf(entry), entry);
            if (event instanceof Event.EntryDeleted(Entry entry)) entries.remove(Entries.pathOf(entry));
        }
    }
}
