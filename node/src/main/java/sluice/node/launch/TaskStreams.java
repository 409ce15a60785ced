package sluice.node.launch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import sluice.model.output.FilePattern;
import sluice.model.step.Stdio;
import sluice.node.protocol.Spec;
import sluice.node.protocol.Spec.End;

/** Works out where each task's streams lead, and gathers the files that the supervisor has to open for them. */
final class TaskStreams {
    private static final String NULL_DEVICE = "/dev/null";
    private static final Stdio.WindowSize NO_WINDOW = new Stdio.WindowSize(0, 0);

    private final Stdio stdio;
    private final boolean severalNodes;
    private final PathOfPattern paths;
    private final List<Spec.File> files = new ArrayList<>();
    private final Map<String, Integer> outputFiles = new HashMap<>();
    private End notes = End.RELAY;

    interface PathOfPattern {
        String of(String pattern, int rank);
    }

    TaskStreams(Stdio stdio, boolean severalNodes, PathOfPattern paths) {
        this.severalNodes = severalNodes;
        this.stdio = stdio;
        this.paths = paths;
    }

    /** Standard input, output and error. */
    List<End> ofTask(int rank) {
        if (stdio.pty() != null) return Collections.nCopies(3, rank == 0 ? End.TERMINAL : End.NULL);
        // The outputs are opened first, so that a missing input can be told in them.
        End output = end(stdio.output(), rank, pattern -> written("stdout", pattern, rank));
        End error =
                stdio.error() == null ? output : end(stdio.error(), rank, pattern -> written("stderr", pattern, rank));
        if (notes.equals(End.RELAY) && isFile(error)) notes = new End(End.Kind.FILE, error.file());
        return List.of(end(stdio.input(), rank, pattern -> read(paths.of(pattern, rank))), output, error);
    }

    /** To be called after the last task. */
    Spec.Streams all() {
        boolean inputShared = severalNodes && stdio.pty() == null && stdio.input() instanceof Stdio.Route.All;
        return new Spec.Streams(
                stdio.unbuffered() || stdio.pty() != null,
                inputShared,
                Objects.requireNonNullElse(stdio.pty(), NO_WINDOW),
                List.copyOf(files),
                notes);
    }

    private End end(Stdio.Route route, int rank, Function<String, End> file) {
        return switch (route) {
            case Stdio.Route.All _ -> End.RELAY;
            case Stdio.Route.Task(int only) -> only == rank ? End.RELAY : End.NULL;
            case Stdio.Route.None _ -> End.NULL;
            case Stdio.Route.File(String pattern) -> pattern.equals(NULL_DEVICE) ? End.NULL : file.apply(pattern);
        };
    }

    /** Each reader opens the file for itself, to have a position of its own. */
    private End read(String path) {
        return new End(End.Kind.FILE, add("stdin", path, Spec.File.Mode.READ));
    }

    private End written(String stream, String pattern, int rank) {
        String path = paths.of(pattern, rank);
        // srun empties a file that nodes share. Here, a late node would erase what an early one has written.
        boolean shared = !FilePattern.perTask(pattern) && !FilePattern.perNode(pattern);
        Spec.File.Mode mode =
                stdio.append() || (shared && severalNodes) ? Spec.File.Mode.APPEND : Spec.File.Mode.TRUNCATE;
        int file = outputFiles.computeIfAbsent(path, _ -> add(stream, path, mode));
        // Unbuffered output has to pass through the supervisor, and does so with an empty label.
        boolean passesThrough = stdio.label() || (shared && stdio.unbuffered());
        return new End(passesThrough ? End.Kind.LABELLED_FILE : End.Kind.FILE, file);
    }

    private int add(String stream, String path, Spec.File.Mode mode) {
        files.add(new Spec.File(new Spec.Target(path, Messages.cannotOpen(stream, path)), mode));
        return files.size() - 1;
    }

    private static boolean isFile(End end) {
        return end.kind() == End.Kind.FILE || end.kind() == End.Kind.LABELLED_FILE;
    }
}
