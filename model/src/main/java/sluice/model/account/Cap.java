package sluice.model.account;

/**
 * One limit with its value: jobs, minutes, or a count of one trackable resource, with memory in MiB.
 *
 * @param tres a key such as {@code cpu} or {@code gres/gpu:a100}; empty unless the limit is per TRES
 */
public record Cap(Limit limit, String tres, long value) {}
