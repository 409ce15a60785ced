package sluice.api.mpi;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Bytes;

/** What a step's coordinator sends to a node. It passes on questions and answers without reading them. */
public sealed interface ToNode {
    Protocol protocol();

    /** The result of a fence: every contribution, the node's own too, in the order of the nodes. */
    record Gathered(Fence fence, List<Bytes> contributions) implements ToNode {
        @Override
        public Protocol protocol() {
            return fence.protocol();
        }
    }

    /**
     * From the node of rank {@code asker} to that of rank {@code asked}, such as a name to look up.
     *
     * @param id tells it from the asker's other questions
     */
    record Question(Protocol protocol, int asker, int asked, int id, Bytes content) implements ToNode, FromNode {
        public Answer answer(@Nullable Bytes reply) {
            return new Answer(protocol, asker, id, reply);
        }
    }

    /** {@code content} is null if the step was over on the node that was asked. */
    record Answer(
            Protocol protocol, int asker, int id, @Nullable Bytes content) implements ToNode, FromNode {}
}
