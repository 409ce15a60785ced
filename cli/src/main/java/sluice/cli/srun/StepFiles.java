package sluice.cli.srun;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.output.FilePattern;
import sluice.model.step.Program;
import sluice.model.step.Stdio;
import sluice.model.text.FilePaths;

/**
 * Readies the files that all of a step's nodes share. If each node emptied the output file as it started, a late one
 * would erase what an early one had written. So nodes only append to such a file, and srun empties it beforehand.
 */
final class StepFiles {
    private StepFiles() {}

    static void prepare(Terminal terminal, Program program, Job job) {
        Stdio stdio = program.stdio();
        Optional<String> input = sharedPath(stdio.input(), program, job);
        try {
            if (input.isPresent()) terminal.stat(input.get());
        } catch (CallerFileException failure) {
            throw unusable("stdin", input.orElseThrow(), failure);
        }
        if (stdio.append()) return;
        sharedPath(stdio.output(), program, job).ifPresent(path -> empty(terminal, "stdout", path));
        sharedPath(stdio.error(), program, job).ifPresent(path -> empty(terminal, "stderr", path));
        leftover(terminal, stdio.output(), program, job).ifPresent(path -> empty(terminal, "stdout", path));
        leftover(terminal, stdio.error(), program, job).ifPresent(path -> empty(terminal, "stderr", path));
    }

    /**
     * The shared file that is named after the job's next step, if it is older than the job. A newer one may belong to a
     * step that has just taken that number.
     */
    private static Optional<String> leftover(Terminal terminal, Stdio.@Nullable Route route, Program program, Job job) {
        Run run = job.run();
        if (run == null || !(route instanceof Stdio.Route.File(String pattern))) return Optional.empty();
        if (!FilePattern.perStep(pattern) || FilePattern.perTask(pattern) || FilePattern.perNode(pattern))
            return Optional.empty();
        String path = path(pattern, program, job, Integer.toString(run.stepsMade()));
        try {
            return terminal.stat(path).modified().isAfter(run.started()) ? Optional.empty() : Optional.of(path);
        } catch (CallerFileException absent) {
            return Optional.empty();
        }
    }

    /** Empty for a name that depends on the task, the node, or the number that the step has yet to get. */
    private static Optional<String> sharedPath(Stdio.@Nullable Route route, Program program, Job job) {
        if (!(route instanceof Stdio.Route.File(String pattern))) return Optional.empty();
        if (FilePattern.perTask(pattern) || FilePattern.perNode(pattern) || FilePattern.perStep(pattern))
            return Optional.empty();
        return Optional.of(path(pattern, program, job, ""));
    }

    private static String path(String pattern, Program program, Job job, String step) {
        return FilePaths.resolve(
                program.workDirectory(), FilePattern.expand(pattern, job.patternValues(step, "", 0, 0)));
    }

    private static void empty(Terminal terminal, String stream, String path) {
        try {
            // Devices and FIFOs have no size, and must not be opened in passing.
            if (terminal.stat(path).sizeBytes() == 0) return;
        } catch (CallerFileException absent) {
            return;
        }
        try {
            terminal.writeFile(path, new byte[0], Terminal.WriteMode.TRUNCATE, 0);
        } catch (CallerFileException failure) {
            throw unusable(stream, path, failure);
        }
    }

    private static Exit unusable(String stream, String path, CallerFileException failure) {
        return Exit.error(1, "Could not open " + stream + " file: " + failure.getMessage())
                .explained("The file is " + path + ".");
    }
}
