package sluice.model.job;

public enum Hold {
    NONE,
    USER,
    /** Only an administrator may release it. */
    ADMIN,
    REQUEUE,
    /** The reservation that it named has ended or was deleted. */
    RESERVATION_GONE
}
