package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.gres.Gres;

/**
 * One node as configured.
 *
 * @param features in the order of the file
 * @param drainReason set if the file starts the node out of service: State=DRAIN, DOWN or FUTURE
 * @param devices what gres.conf lists for its resources, in that file's order; without any, they are detected
 * @param systemCores how many cores are kept from jobs: CoreSpecCount
 * @param systemMemoryMiB likewise: MemSpecLimit
 */
@RecordBuilder
public record NodeConfig(
        String name,
        String hostname,
        String address,
        int cpus,
        int sockets,
        int coresPerSocket,
        int threadsPerCore,
        long memoryMiB,
        long tmpDiskMiB,
        int weight,
        Set<String> features,
        List<Gres> gres,
        @Nullable String drainReason,
        NodeConfig.Presence presence,
        List<Device> devices,
        int systemCores,
        long systemMemoryMiB)
        implements NodeConfigBuilder.With {
    private static final Pattern LOOPBACK =
            Pattern.compile("127(\\.\\d{1,3}){3}|::1|localhost", Pattern.CASE_INSENSITIVE);

    public enum Presence {
        /** Expected to be there. */
        NORMAL,
        /** Starts turned off, and exists only while power saving has it on. */
        CLOUD,
        /** Not there yet. */
        FUTURE
    }

    public NodeConfig {
        devices = List.copyOf(devices);
        features = Collections.unmodifiableSet(new LinkedHashSet<>(features));
        gres = List.copyOf(gres);
    }

    /** A node on this machine with one core for each CPU, and nothing else of note. */
    public static NodeConfig local(String name, int cpus, long memoryMiB) {
        return new NodeConfig(
                name,
                name,
                "127.0.0.1",
                cpus,
                1,
                cpus,
                1,
                memoryMiB,
                0,
                1,
                Set.of(),
                List.of(),
                null,
                Presence.NORMAL,
                List.of(),
                0,
                0);
    }

    public boolean cloud() {
        return presence == Presence.CLOUD;
    }

    /** Those that jobs may have. */
    public int usableCpus() {
        return cpus - systemCores * Math.max(1, cpus / (sockets * coresPerSocket));
    }

    public long usableMemoryMiB() {
        return memoryMiB - systemMemoryMiB;
    }

    /** Judged by the address's text alone: nothing is looked up. */
    public boolean isLoopback() {
        return LOOPBACK.matcher(address).matches();
    }
}
