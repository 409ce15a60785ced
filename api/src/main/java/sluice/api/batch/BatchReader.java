package sluice.api.batch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.model.command.Command;

/** Reads a script's directives and a program's options as sbatch does, and submits nothing. */
public interface BatchReader {
    /** Throws {@link BadPart} for what sbatch would refuse. */
    Draft read(Cluster cluster, Order order);

    /**
     * No text of it may hold a NUL, but for the script, which is checked.
     *
     * @param directory absolute
     * @param environment null to start from that of the owner's login shell
     * @param options by sbatch's long names: texts, numbers, or for flags booleans
     */
    record Order(
            String script,
            List<String> arguments,
            String directory,
            @Nullable Map<String, String> environment,
            Map<String, Object> options) {}

    record Draft(Command.Submit command, List<String> warnings) {}
}
