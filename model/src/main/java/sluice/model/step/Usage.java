package sluice.model.step;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What tasks and their descendants have used. Each {@link Spread} has one value a task. {@code fabric} is null where no InfiniBand port was counted. */
public record Usage(
        int tasks,
        Duration userCpu,
        Duration systemCpu,
        Spread cpuMillis,
        Spread residentBytes,
        Spread virtualBytes,
        Spread majorFaults,
        Spread readBytes,
        Spread writtenBytes,
        @Nullable Fabric fabric) {
    public static final Usage NONE = new Usage(
            0,
            Duration.ZERO,
            Duration.ZERO,
            Spread.NONE,
            Spread.NONE,
            Spread.NONE,
            Spread.NONE,
            Spread.NONE,
            Spread.NONE);

    public Usage(
            int tasks,
            Duration userCpu,
            Duration systemCpu,
            Spread cpuMillis,
            Spread residentBytes,
            Spread virtualBytes,
            Spread majorFaults,
            Spread readBytes,
            Spread writtenBytes) {
        this(
                tasks,
                userCpu,
                systemCpu,
                cpuMillis,
                residentBytes,
                virtualBytes,
                majorFaults,
                readBytes,
                writtenBytes,
                null);
    }

    /** All that passed the nodes' ports while the tasks ran, whoever sent it. It has one value a node. */
    public record Fabric(Spread receivedBytes, Spread sentBytes) {
        Fabric plus(@Nullable Fabric other) {
            return other == null
                    ? this
                    : new Fabric(receivedBytes.plus(other.receivedBytes), sentBytes.plus(other.sentBytes));
        }
    }

    /** A value, and the task that had it. */
    public record Sample(long value, String node, int rank) {}

    public record Spread(Sample min, Sample max, long total) {
        static final Spread NONE = of(0, "", 0);

        public static Spread of(long value, String node, int rank) {
            var only = new Sample(value, node, rank);
            return new Spread(only, only, value);
        }

        Spread plus(Spread other) {
            return new Spread(
                    other.min.value < min.value ? other.min : min,
                    other.max.value > max.value ? other.max : max,
                    total + other.total);
        }
    }

    /** The usage of these tasks and the other's together. */
    public Usage plus(Usage other) {
        if (tasks == 0) return other;
        if (other.tasks == 0) return this;
        return new Usage(
                tasks + other.tasks,
                userCpu.plus(other.userCpu),
                systemCpu.plus(other.systemCpu),
                cpuMillis.plus(other.cpuMillis),
                residentBytes.plus(other.residentBytes),
                virtualBytes.plus(other.virtualBytes),
                majorFaults.plus(other.majorFaults),
                readBytes.plus(other.readBytes),
                writtenBytes.plus(other.writtenBytes),
                fabric == null ? other.fabric : fabric.plus(other.fabric));
    }

    public Usage withFabric(Fabric counted) {
        return new Usage(
                tasks,
                userCpu,
                systemCpu,
                cpuMillis,
                residentBytes,
                virtualBytes,
                majorFaults,
                readBytes,
                writtenBytes,
                counted);
    }

    public Duration totalCpu() {
        return userCpu.plus(systemCpu);
    }
}
