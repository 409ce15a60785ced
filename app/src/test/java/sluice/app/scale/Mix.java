package sluice.app.scale;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.text.Bytes;
import sluice.model.time.TimeLimit;
import sluice.model.user.ProcessLimit;
import sluice.model.user.User;

/**
 * The jobs of 100 users with 20 kinds of job each: 1 to 32 CPUs, a twentieth on 2 to 8 nodes, a twentieth with GPUs, and
 * limits from 10 minutes to 2 days. Each job has its own name, argument and command line. As when they come from sbatch,
 * no two share an object.
 *
 * @param ownShapes no two jobs of a user ask for the same memory and time
 */
record Mix(boolean ownShapes) {
    private static final int USERS = 100;
    private static final int KINDS = 20 * USERS;
    private static final int[] CPUS = {1, 1, 1, 2, 2, 4, 4, 8, 16, 32};
    private static final int[] MINUTES = {10, 30, 60, 120, 240, 480, 1440, 2880};
    private static final String VARIABLES = "SOME_VARIABLE=/and/its/rather/long/value\0".repeat(60);

    static User owner(int number) {
        int user = number % USERS;
        return new User(20_000 + user, "user" + user, 20_000 + user / 10, "group" + user / 10);
    }

    static Blob script(int number) {
        return new Blob(Bytes.of("#!/bin/sh\nsrun ./solve --kind " + number % KINDS + " \"$1\"\n"));
    }

    static Blob environment(int number) {
        return new Blob(Bytes.of(VARIABLES + "USER=user" + number % USERS + "\0"));
    }

    Command.Submit submission(int number) {
        var component = new Command.Component(spec(number), null, Dependency.NONE, false);
        return new Command.Submit(List.of(component), script(number), environment(number), false);
    }

    JobSpec spec(int number) {
        int kind = number % KINDS;
        var dice = new SplittableRandom(kind);
        int cpus = CPUS[dice.nextInt(CPUS.length)];
        int minutes = MINUTES[dice.nextInt(MINUTES.length)];
        long memoryMiB = 1_000L * cpus * dice.nextInt(1, 4);
        if (ownShapes) {
            minutes += number / USERS / 1_000;
            memoryMiB += number / USERS % 1_000;
        }
        int sort = dice.nextInt(20);
        int nodes = sort == 0 ? dice.nextInt(2, 9) : 1;
        Resources resources = Resources.NONE
                .with()
                .minNodes(nodes)
                .maxNodes(nodes)
                .cpusPerTask(cpus)
                .memory(new Memory(Memory.Scope.NODE, memoryMiB))
                .gres(sort == 1 ? GresRequest.NONE.withPerNode(List.of(new Gres("gpu", null, 1))) : GresRequest.NONE)
                .build();
        String directory = "/home/user" + number % USERS + "/project" + kind;
        String input = "input-" + number + ".dat";
        List<ProcessLimit> limits =
                IntStream.range(0, 10).mapToObj(i -> new ProcessLimit(i, -1)).toList();
        var batch = new Work.Batch(
                directory + "/job.sh", List.of(input), "/dev/null", "slurm-%j.out", null, false, false, 18, limits);
        String name = "sample-" + number;
        var origin = new Origin("login" + kind % 4, directory, "sbatch -J " + name + " job.sh " + input, number);
        return JobSpec.plain(name, origin, batch)
                .withPartitions(List.of(sort == 1 ? "gpu" : "main"))
                .withResources(resources)
                .withTiming(Timing.NONE.limitedTo(new TimeLimit(minutes)));
    }
}
