package sluice.model.event;

/**
 * A durable named thing, such as an account or a reservation. Its class is listed in {@link Entries#KINDS}, and its
 * simple name is part of the storage format.
 */
public interface Entry {
    /** Unique among the entries of its class. */
    String key();
}
