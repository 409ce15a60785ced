package sluice.core.lifecycle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import sluice.core.layout.StepLayout;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.step.Program;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;
import sluice.model.user.Caller;

/** Starts srun's steps within their jobs: all that were asked for, or none. */
public final class StepStarting {
    /** Slurm's default for MaxStepCount is 40,000; this only keeps the count far from overflowing. */
    private static final int MAX_STEPS = 100_000_000;

    private StepStarting() {}

    public static Reply.StepsStarted start(Turn turn, Caller caller, List<Command.StepRequest> requests) {
        var jobs = new ArrayList<Job>();
        var layouts = new ArrayList<List<StepShare>>();
        var taken = new HashMap<JobId, List<String>>();
        for (Command.StepRequest request : requests) {
            jobs.add(runningJob(turn, caller, request.job()));
            List<String> nodesOfOthers = taken.computeIfAbsent(request.job(), _ -> new ArrayList<>());
            StepSpec spec = apartFrom(nodesOfOthers, request.spec(), jobs.getLast());
            layouts.add(StepLayout.plan(jobs.getLast(), turn.cluster().stepsOf(request.job()), spec));
            layouts.getLast().forEach(share -> nodesOfOthers.add(share.node()));
            layouts.getLast().forEach(share -> checkResponding(turn, share.node()));
        }
        // The parts of a heterogeneous step share one number, but those within one job count on from it.
        int firstNumber = jobs.stream()
                .mapToInt(job -> Objects.requireNonNull(job.run()).stepsMade())
                .max()
                .orElse(0);
        var steps = new ArrayList<Step>();
        for (int i = 0; i < requests.size(); i++) {
            Command.StepRequest request = requests.get(i);
            StepSpec spec = request.spec();
            if (requests.size() > 1)
                spec = spec.withProgram(spec.program().withHet(place(new StepId(firstNumber), requests, layouts, i)));
            Job before = Objects.requireNonNull(turn.cluster().job(request.job()));
            Run run = Objects.requireNonNull(before.run());
            int number = Math.max(firstNumber, run.stepsMade());
            boolean transfer = spec.kind() == StepSpec.Kind.TRANSFER;
            Job job = turn.save(before.withRun(
                    transfer ? run.withTransfersMade(run.transfersMade() + 1) : run.withStepsMade(number + 1)));
            var key = new StepKey(
                    job.id(), job.restarts(), transfer ? StepId.transfer(run.transfersMade()) : new StepId(number));
            turn.emit(new Event.BlobAdded(request.environment()));
            steps.add(Step.starting(key, spec, request.environment().id(), layouts.get(i), turn.now()));
            Starting.launch(turn, job, steps.getLast());
        }
        return new Reply.StepsStarted(steps);
    }

    /** Parts of a step that are in the same job each have nodes of their own. */
    private static StepSpec apartFrom(List<String> taken, StepSpec spec, Job job) {
        if (taken.isEmpty()) return spec;
        Resources asked = spec.resources();
        int wanted = Math.max(1, asked.minNodes());
        if (taken.size() + wanted > job.nodes().size()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "Each part of a step needs nodes of its own, and earlier parts have %d of the job's %d."
                            .formatted(taken.size(), job.nodes().size()),
                    "Allocate more nodes, or use --multi-prog.");
        }
        return spec.withResources(asked.withExcludedNodes(
                Stream.concat(asked.excludedNodes().stream(), taken.stream()).toList()));
    }

    private static Job runningJob(Turn turn, Caller caller, JobId id) {
        Job job = turn.cluster().job(id);
        if (job == null) throw Refusals.notLive(turn.cluster(), JobRef.of(id), Code.ALREADY_DONE);
        // A step runs as the job's owner, so not even an administrator may add one to another's job.
        if (job.owner().uid() != caller.user().uid()) throw Refusals.notYours(job);
        return switch (job.phase()) {
            case Phase.Running(Run run)
            when run.stepsMade() >= MAX_STEPS ->
                throw new Refused(
                        Code.OVER_LIMIT, "A job may have at most " + MAX_STEPS + " steps.", "Submit another job.");
            case Phase.Running(Run run)
            when !run.leaving().isEmpty() ->
                throw new Refused(Code.NODES_BUSY, "Job " + job.displayId() + " is giving up nodes.", "");
            case Phase.Running(Run run)
            when run.configuring() ->
                throw new Refused(Code.NODES_BUSY, "Job " + job.displayId() + " waits for its nodes to be ready.", "");
            case Phase.Running _
            when NodeHooks.awaitsProlog(turn, job) ->
                throw new Refused(
                        Code.PROLOG_RUNNING, "The nodes of job " + job.displayId() + " are being prepared.", "");
            case Phase.Running _ -> job;
            case Phase.Pending _ -> throw Refusals.stillWaiting(job);
            case Phase.Suspended _ ->
                throw new Refused(Code.NODES_BUSY, "Job " + job.displayId() + " is suspended.", "");
            case Phase.Stopping _, Phase.Ended _ -> throw Refusals.ending(job);
        };
    }

    /** A node that has yet to register may have rebooted, and what was launched on it meanwhile would be taken for lost. */
    private static void checkResponding(Turn turn, String name) {
        Node node = turn.cluster().node(name);
        if (node == null || !node.responding())
            throw new Refused(Code.NODES_BUSY, "Node " + name + " is not responding.", "");
    }

    private static Program.HetPlace place(
            StepId firstStep, List<Command.StepRequest> requests, List<List<StepShare>> layouts, int part) {
        List<StepShare> all = layouts.stream().flatMap(List::stream).toList();
        List<StepShare> before =
                layouts.subList(0, part).stream().flatMap(List::stream).toList();
        return new Program.HetPlace(
                firstStep,
                before.stream().mapToInt(share -> share.ranks().size()).sum(),
                before.size(),
                all.stream().map(StepShare::node).toList(),
                all.stream().map(share -> share.ranks().size()).toList(),
                StepShare.nodeOfRank(layouts),
                requests.stream()
                        .mapToInt(request -> request.spec().resources().cpusPerTask())
                        .reduce(0, (earlier, later) -> later > 0 ? later : earlier));
    }
}
