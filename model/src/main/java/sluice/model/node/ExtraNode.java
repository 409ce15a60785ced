package sluice.model.node;

import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.event.Entry;

/**
 * A node that slurm.conf does not name.
 *
 * @param config null for one that has joined, until it has told its hardware
 */
public record ExtraNode(
        String name, Source source, @Nullable NodeConfig config) implements Entry {
    public enum Source {
        /** It is whatever its agent detects. */
        JOINED,
        /** scontrol create described it. */
        CREATED,
        /** slurm.conf has dropped it. It is in no partition, and goes with its last job. */
        RETIRED
    }

    @Override
    public String key() {
        return name;
    }
}
