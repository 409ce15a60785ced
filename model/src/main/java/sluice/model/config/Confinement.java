package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * What a job is held to. The four constraints of cgroup.conf are set only where TaskPlugin names task/cgroup.
 *
 * @param cgroups TaskPlugin names task/cgroup
 * @param affinity TaskPlugin names task/affinity
 * @param overMemoryKill a step whose sampled memory is over its limit is killed
 * @param allowedRamPercent the hard limit, as a share of the memory that was allocated
 * @param allowedSwapPercent the swap on top of that, likewise
 * @param minRamMiB no limit is set lower
 */
@RecordBuilder
public record Confinement(
        boolean cgroups,
        boolean affinity,
        boolean cores,
        boolean memory,
        boolean swap,
        boolean devices,
        boolean overMemoryKill,
        double allowedRamPercent,
        double allowedSwapPercent,
        long minRamMiB)
        implements ConfinementBuilder.With {
    /** With a slurm.conf that asks for nothing. */
    public static final Confinement NONE = new Confinement(false, false, false, false, false, false, false, 100, 0, 30);

    /** Without a slurm.conf. */
    public static final Confinement ALL = new Confinement(true, true, true, true, true, true, true, 100, 0, 30);
}
