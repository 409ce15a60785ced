package sluice.cli.sbatch;

import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Invocation;
import sluice.model.blob.Blob;
import sluice.model.text.FilePaths;
import sluice.model.text.Text;

/** Gets the script from wherever the command line says: --wrap, a file or standard input. */
final class ScriptSource {

    /** One byte over the limit shows that a script is too long. */
    private static final int READ_BYTES = Blob.MAX_BYTES + 1;

    private ScriptSource() {}

    static Script read(Context context, List<BatchSettings> components, List<String> operands) {
        Optional<String> wrapped = components.stream()
                .map(settings -> settings.wrapped)
                .filter(Objects::nonNull)
                .findFirst();
        if (wrapped.isPresent()) {
            if (!operands.isEmpty()) {
                throw Exit.error(1, "Script arguments not permitted with --wrap option")
                        .explained("Put the whole command in one pair of quotes, as in --wrap 'echo hello'.");
            }
            return Script.wrapping(wrapped.get());
        }
        if (operands.isEmpty())
            return Script.of("sbatch", null, List.of(), context.terminal().readAllInput(READ_BYTES));
        return fromFile(
                context,
                components.getFirst().request.directory(),
                operands.getFirst(),
                operands.subList(1, operands.size()));
    }

    private static Script fromFile(Context context, String jobDirectory, String name, List<String> arguments) {
        String cause = "No such file or directory";
        for (Iterator<String> places = places(context.invocation(), jobDirectory, name); places.hasNext(); ) {
            String path = places.next();
            try {
                byte[] content = context.terminal().readFile(path, 0, READ_BYTES);
                return Script.of(FilePaths.baseName(name), path, List.copyOf(arguments), content);
            } catch (CallerFileException failure) {
                if (failure.errno() == CallerFileException.NO_SUCH_FILE) continue;
                cause = failure.getMessage();
                break;
            }
        }
        throw Exit.error(1, "Unable to open file " + name)
                .explained(cause + ". Name a script, or run a command with --wrap.");
    }

    /** The caller's directory, the job's, and for a bare name the directories of PATH. */
    private static Iterator<String> places(Invocation invocation, String jobDirectory, String name) {
        Stream<String> searched = name.contains("/")
                ? Stream.empty()
                : Text.split(invocation.variable("PATH").orElse(""), ':').stream();
        return Stream.concat(Stream.of(invocation.directory(), jobDirectory), searched)
                .map(directory -> FilePaths.resolve(invocation.resolve(directory), name))
                .distinct()
                .iterator();
    }
}
