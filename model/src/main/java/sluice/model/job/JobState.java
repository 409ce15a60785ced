package sluice.model.job;

import java.util.Arrays;
import java.util.Optional;

/** Slurm's state words. Some never occur here, but users may filter by them. */
public enum JobState {
    PENDING("PD"),
    RUNNING("R"),
    SUSPENDED("S"),
    COMPLETED("CD"),
    CANCELLED("CA"),
    FAILED("F"),
    TIMEOUT("TO"),
    NODE_FAIL("NF"),
    PREEMPTED("PR"),
    BOOT_FAIL("BF"),
    DEADLINE("DL"),
    OUT_OF_MEMORY("OOM"),
    COMPLETING("CG"),
    CONFIGURING("CF"),
    RESIZING("RS"),
    RESV_DEL_HOLD("RD"),
    REQUEUED("RQ"),
    REQUEUE_FED("RF"),
    REQUEUE_HOLD("RH"),
    REVOKED("RV"),
    SIGNALING("SI"),
    SPECIAL_EXIT("SE"),
    STAGE_OUT("SO"),
    STOPPED("ST");

    private final String compact;

    JobState(String compact) {
        this.compact = compact;
    }

    public String compact() {
        return compact;
    }

    /** By its long or its compact name, in any case. */
    public static Optional<JobState> named(String name) {
        return Arrays.stream(values())
                .filter(state -> state.name().equalsIgnoreCase(name) || state.compact.equalsIgnoreCase(name))
                .findFirst();
    }
}
