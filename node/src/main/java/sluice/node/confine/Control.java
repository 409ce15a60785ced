package sluice.node.confine;

import java.util.Locale;

/** What a cgroup can do to a step. A machine may offer each under a different version of cgroups, or not at all. */
public enum Control {
    MEMORY,
    CPUSET,
    DEVICES,
    /** Freezing, and under v2 killing too. */
    FREEZER;

    /** The kernel's name for the controller. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Under v2 the other two are part of every cgroup. */
    boolean needsEnabling() {
        return this == MEMORY || this == CPUSET;
    }
}
