package sluice.cli.sbatch;

import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.request.JobRequest;
import sluice.cli.request.Submitter;
import sluice.model.array.ArraySpec;
import sluice.model.command.Command;
import sluice.model.job.Work;

/** What sbatch's options say about one job, or one component of a heterogeneous job. */
final class BatchSettings {
    static final String NO_FILE = "/dev/null";

    final JobRequest request;

    @Nullable
    String wrapped;

    @Nullable
    String array;

    @Nullable
    String input;

    @Nullable
    String output;

    @Nullable
    String error;

    @Nullable
    String exportFile;

    @Nullable
    Boolean requeue;

    @Nullable
    Boolean killOnInvalidDependency;

    boolean loginEnvironment;
    boolean ignoreOtherSchedulers;
    boolean parsable;
    boolean waits;

    BatchSettings(Context context) {
        request = new JobRequest(context, Submitter.SBATCH);
    }

    Command.Component component(Script script) {
        var work = new Work.Batch(
                script.path(),
                script.arguments(),
                input != null ? input : NO_FILE,
                output != null ? output : array != null ? "slurm-%A_%a.out" : "slurm-%j.out",
                error,
                request.append(),
                loginEnvironment || request.export().login(),
                request.umask(),
                request.limits());
        Command.Component plain = request.component(script.name(), work);
        return new Command.Component(
                plain.spec().withRequeue(requeue).withKillOnInvalidDependency(killOnInvalidDependency),
                array == null ? null : ArraySpec.parse(array),
                plain.dependency(),
                plain.held());
    }
}
