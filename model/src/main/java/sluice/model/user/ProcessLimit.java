package sluice.model.user;

/**
 * A soft resource limit.
 *
 * @param resource Linux's number for it, such as 7 for RLIMIT_NOFILE
 * @param value -1 for no limit
 */
public record ProcessLimit(int resource, long value) {}
