package sluice.model.node;

/** What the controller has found out for itself. Unlike a {@link NodeReport}, none can come from another machine. */
public sealed interface Observation {
    /** The node's connection has closed. */
    record Disconnected(String node) implements Observation {}

    /** The node has missed its heartbeats. */
    record Silent(String node) implements Observation {}

    /** The node has been silent for SlurmdTimeout. */
    record Dead(String node) implements Observation {}
}
