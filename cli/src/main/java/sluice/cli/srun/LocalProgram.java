package sluice.cli.srun;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.sbcast.Broadcast;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.job.Job;
import sluice.model.text.FilePaths;
import sluice.model.text.Text;

/** A step's program as the caller has it: for --bcast, which copies it to the nodes, and for SLURM_TEST_EXEC. */
final class LocalProgram {
    private static final int EXECUTE_BITS = 0111;

    private LocalProgram() {}

    static void checkExecutable(Context context, SrunSettings settings) {
        String problem;
        try {
            Terminal.FileFacts facts = context.terminal().stat(find(context, settings));
            if (!facts.directory() && (facts.mode() & EXECUTE_BITS) != 0) return;
            problem = "Permission denied";
        } catch (CallerFileException failure) {
            problem = failure.getMessage();
        }
        throw Exit.verbatim(1, "srun: fatal: Can not execute " + settings.command.getFirst())
                .explained(problem + ".");
    }

    /** Returns the path of the copy. */
    static String broadcast(Context context, SrunSettings settings, Job job, Mailbox mailbox) {
        String key = "srun.copy." + settings.hetGroup;
        Optional<String> made = context.terminal().recall(key);
        if (made.isPresent()) return made.get();
        String asked = Objects.requireNonNull(settings.broadcastTo);
        // The step has no number yet, so the caller's process id keeps the names of concurrent steps apart.
        String name = asked.isEmpty() || asked.endsWith("/")
                ? asked + "slurm_bcast_" + job.id() + "." + context.invocation().pid()
                : asked;
        String path = FilePaths.resolve(settings.request.directory(), name);
        var copy = new Broadcast.Copy(find(context, settings), "\\" + path.replace("\\", "\\\\"), true, true);
        int status = new Broadcast(context, key, copy, mailbox).to(job, job.nodes());
        if (status != 0) throw Exit.silently(status);
        context.terminal().remember(key, path);
        return path;
    }

    /** Looks where a node would: on PATH, and then in the step's directory. */
    private static String find(Context context, SrunSettings settings) {
        String program = settings.command.getFirst();
        String directory = settings.request.directory();
        List<String> folders = program.contains("/")
                ? List.of()
                : Text.split(context.invocation().variable("PATH").orElse(""), ':');
        return folders.stream()
                .map(folder -> FilePaths.resolve(directory, folder + "/" + program))
                .filter(path -> isFile(context.terminal(), path))
                .findFirst()
                .orElse(FilePaths.resolve(directory, program));
    }

    private static boolean isFile(Terminal terminal, String path) {
        try {
            return !terminal.stat(path).directory();
        } catch (CallerFileException absent) {
            return false;
        }
    }
}
