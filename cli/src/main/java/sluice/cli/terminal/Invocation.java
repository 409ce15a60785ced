package sluice.cli.terminal;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sluice.model.text.FilePaths;
import sluice.model.user.ProcessLimit;

/**
 * What the caller sent when it connected. None of it says who the caller is; the socket does.
 *
 * @param id the same in every run of this command and in no other: the time in hexadecimal, then random digits
 * @param command the name that it was called by, such as {@code sbatch}
 * @param arguments the words after that name
 * @param directory absolute, or empty if it has been deleted
 * @param rows 0 without a terminal
 */
@RecordBuilder
public record Invocation(
        String id,
        String command,
        List<String> arguments,
        Map<String, String> environment,
        String directory,
        String host,
        int pid,
        int umask,
        List<ProcessLimit> limits,
        boolean inputIsTerminal,
        boolean outputIsTerminal,
        boolean errorIsTerminal,
        int rows,
        int columns)
        implements InvocationBuilder.With {

    /** A variable's value, if it is set and not empty. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    /** A path of the caller's, made absolute. */
    public String resolve(String path) {
        return FilePaths.resolve(directory, path);
    }
}
