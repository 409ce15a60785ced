package sluice.sim.faults;

import java.util.ArrayList;
import java.util.List;
import sluice.core.state.Snapshot;
import sluice.model.array.ArraySpec;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.job.Origin;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.reservation.Reservation;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.step.Program;
import sluice.model.step.ProgramBuilder;
import sluice.model.step.Stdio;
import sluice.model.step.StepSpec;
import sluice.model.text.Bytes;
import sluice.model.time.TimeLimit;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** Makes up what users ask: jobs of many shapes, and what they then do to them. */
final class Workload {
    private static final Origin ORIGIN = new Origin("login", "/", "sbatch", 1);
    private static final Work BATCH =
            new Work.Batch(null, List.of(), "/dev/null", "out", null, false, false, 0, List.of());
    private static final Blob CONTENT = new Blob(Bytes.of("#!/bin/sh\n"));

    private final Dice dice;
    private final Site site;
    private final Truth truth;
    private final Clients clients;
    private int submissions;

    Workload(Dice dice, Site site, Truth truth, Clients clients) {
        this.dice = dice;
        this.site = site;
        this.truth = truth;
        this.clients = clients;
    }

    void act(Snapshot cluster) {
        if (dice.oneIn(3)) {
            int user = dice.below(Site.USERS.size());
            var caller = new Caller(new User(1000 + user, Site.USERS.get(user), 1000, "users"), false);
            clients.ask(caller, submission("job" + submissions++, truth.knownIds(), cluster));
        }
        if (truth.knownIds().isEmpty() || !dice.oneIn(3)) return;
        List<Job> live = cluster.jobs().stream().toList();
        JobId id = live.isEmpty() || dice.oneIn(3)
                ? dice.pick(truth.knownIds())
                : dice.pick(live).id();
        Job job = cluster.job(id);
        if (job != null && job.run() != null && dice.oneIn(3)) clients.ask(new Caller(job.owner(), false), step(id));
        else clients.ask(Clients.ADMINISTRATOR, interference(id));
    }

    private Command.Submit submission(String name, List<JobId> known, Snapshot cluster) {
        boolean het = dice.oneIn(12);
        ArraySpec array = !het && dice.oneIn(4) ? new ArraySpec(IndexSet.range(0, dice.below(6)), dice.below(3)) : null;
        Dependency dependency = Dependency.NONE;
        if (!known.isEmpty() && dice.oneIn(3)) {
            dependency = Dependency.parse(dice.pick(List.of("after", "afterok", "afterany", "afternotok", "aftercorr"))
                    + ":" + dice.pick(known));
        }
        JobSpec first = placed(spec(name, het ? Resources.NONE : resources()), cluster);
        var components = new ArrayList<Command.Component>();
        components.add(new Command.Component(first, array, dependency, dice.oneIn(10)));
        if (het)
            components.add(
                    new Command.Component(first.withWork(new Work.Interactive(false)), null, Dependency.NONE, false));
        return new Command.Submit(components, CONTENT, CONTENT, false);
    }

    private Command<?> interference(JobId id) {
        if (site.has(Site.Feature.MANUAL_SUSPENSION) && dice.oneIn(2))
            return new Command.Control(
                    List.of(JobRef.of(id)), dice.oneIn(2) ? new Action.Suspend() : new Action.Resume());
        JobRef target =
                dice.oneIn(3) ? new JobRef(id, IndexSet.of(dice.below(4), dice.below(4)), null, null) : JobRef.of(id);
        Action action = dice.pick(List.of(
                new Action.Cancel(false),
                new Action.PutOnHold(true),
                new Action.Release(),
                new Action.Requeue(dice.oneIn(2)),
                new Action.Top(),
                new Action.Update(JobUpdateBuilder.builder()
                        .limit(new TimeLimit(1 + dice.below(5)))
                        .build())));
        return new Command.Control(List.of(target), action);
    }

    private Command<?> step(JobId job) {
        Program program = ProgramBuilder.builder()
                .commands(List.of())
                .workDirectory("/")
                .limits(List.of())
                .stdio(Stdio.RELAYED)
                .build();
        var spec = new StepSpec(
                "step",
                StepSpec.Kind.TASKS,
                Resources.NONE,
                false,
                dice.oneIn(2),
                null,
                TimeLimit.UNLIMITED,
                "srun",
                program);
        return new Command.StartSteps(List.of(new Command.StepRequest(job, spec, CONTENT)));
    }

    private JobSpec spec(String name, Resources resources) {
        return JobSpec.plain(name, ORIGIN, BATCH)
                .withResources(resources)
                .withRequeue(dice.oneIn(2))
                .withSurvivesNodeFailure(dice.oneIn(4))
                .withKillOnInvalidDependency(dice.oneIn(2))
                .withTiming(dice.oneIn(2) ? Timing.NONE : Timing.NONE.limitedTo(new TimeLimit(1 + dice.below(4))));
    }

    /** With the partitions, account, QOS and reservation that this site has. */
    private JobSpec placed(JobSpec spec, Snapshot cluster) {
        if (site.isPlain()) return spec;
        Labels labels = Labels.NONE;
        if (site.hasAccounts())
            labels = labels.withAccount(dice.pick(Site.ACCOUNTS)).withQos(dice.pick(Site.QOS));
        List<Reservation> reservations = cluster.registry().all(Reservation.class);
        if (!reservations.isEmpty() && dice.oneIn(3))
            labels = labels.withReservation(dice.pick(reservations).name());
        String partitions = dice.pick(List.of("main", "main", "main", "mid", "high", "mid,main", "main,high"));
        Timing timing = spec.timing();
        if (timing.limitAsked() && dice.oneIn(6)) timing = timing.withLeastLimit(new TimeLimit(1));
        return spec.withLabels(labels)
                .withPartitions(List.of(partitions.split(",")))
                .withTiming(timing);
    }

    private Resources resources() {
        Resources memory = Resources.NONE.withMemory(new Memory(Memory.Scope.NODE, 500L * (1 + dice.below(7))));
        return dice.pick(List.of(
                Resources.NONE,
                memory,
                memory.withCpusPerTask(1 + dice.below(4)),
                Resources.NONE.withLicences(List.of(new Licence("solver", 1 + dice.below(3)))),
                Resources.NONE.withTasks(1 + dice.below(10)),
                memory.withMinNodes(2).withMaxNodes(2 + dice.below(2)),
                Resources.NONE.withSharing(Resources.Sharing.EXCLUSIVE),
                Resources.NONE.withCpusPerTask(1 + dice.below(4)).withSharing(Resources.Sharing.OVERSUBSCRIBE),
                Resources.NONE.withGres(
                        GresRequest.NONE.withPerJob(List.of(new Gres(Gres.GPU, null, 1 + dice.below(2)))))));
    }
}
