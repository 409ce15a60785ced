package sluice.api.mpi;

/**
 * Joins one node of a step to the step's coordinator, apart from the tasks' output, which may be stalled. One thread reads,
 * and any may call the rest.
 *
 * <p>The coordinator keeps nothing durable. A new channel starts with all that the node still has to say: the fences that it
 * waits in, its last two contributions to each series of fences, its open questions, any failure, and its ended ranks. So
 * whatever is sent to a node may come twice.
 */
public interface MpiChannel extends AutoCloseable {
    /** For a step that is over on the node, or is offered no interface. */
    MpiChannel ENDED = new MpiChannel() {
        @Override
        public FromNode read() {
            return new FromNode.End();
        }

        @Override
        public void send(ToNode message) {}

        @Override
        public void close() {}
    };

    /** Blocks until there is something; after {@link FromNode.End}, or once closed, it is End again. */
    FromNode read();

    /** Returns once the message would survive the death of the node's daemon, or the step is over there. */
    void send(ToNode message);

    /** Leaves the step running. */
    @Override
    void close();
}
