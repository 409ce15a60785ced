package sluice.model.command;

import java.util.List;
import sluice.model.blob.BlobId;
import sluice.model.dependency.Condition;

/**
 * One batch job of a {@link Command.SubmitGraph}.
 *
 * @param key what the graph's other jobs call it
 * @param links all must hold, as must the component's own dependency on jobs outside the graph
 */
public record GraphJob(String key, Command.Component component, BlobId script, BlobId environment, List<Link> links) {
    public static final int MAX_IN_GRAPH = 10_000;
    public static final int MAX_LINKS_IN_GRAPH = 100_000;

    /** A condition on the job with the key {@code parent}. */
    public record Link(Condition.Type type, String parent) {}

    public GraphJob withComponent(Command.Component other) {
        return new GraphJob(key, other, script, environment, links);
    }
}
