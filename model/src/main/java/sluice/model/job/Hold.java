package sluice.model.job;

public enum Hold {
    NONE,
    USER,
    /** Only an administrator may release it. */
    ADMIN,
    REQUEUE
}
