package sluice.node;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import sluice.api.Users;
import sluice.model.config.NodeConfig;

/**
 * What an {@link Agent} is made from.
 *
 * @param spool a folder on a local disk, which the agent makes and has to itself
 * @param supervisor the sluice-supervisor program
 * @param nodes the nodes that run on this machine
 * @param forcedVariables set in every job, whatever it exports
 * @param commands the folder of sbatch, srun and the rest, which jobs find first on their PATH
 * @param users this machine's, whose jobs a root agent runs
 * @param machineRoot where /proc, /sys and /dev are found
 * @param bootId changes when the machine restarts
 */
@RecordBuilder
public record AgentSettings(
        Path spool,
        Path supervisor,
        List<NodeConfig> nodes,
        Map<String, String> forcedVariables,
        Path commands,
        Users users,
        Path machineRoot,
        String bootId)
        implements AgentSettingsBuilder.With {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

    /** Settings with this machine's own boot id. */
    public AgentSettings(
            Path spool,
            Path supervisor,
            List<NodeConfig> nodes,
            Map<String, String> forcedVariables,
            Path commands,
            Users users)
            throws IOException {
        this(spool, supervisor, nodes, forcedVariables, commands, users, Path.of("/"), thisBoot());
    }

    public static String thisBoot() throws IOException {
        return Files.readString(BOOT_ID).strip();
    }
}
