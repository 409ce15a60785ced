package sluice.model.command;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.model.blob.BlobId;
import sluice.model.dependency.Condition;
import sluice.model.job.Origin;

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

    /** Tells a retry, which may come with other variables, from another graph. It is the same in every JVM. */
    public static int fingerprint(List<GraphJob> graph) {
        return graph.stream().map(GraphJob::essentials).toList().hashCode();
    }

    private List<?> essentials() {
        Origin origin = component.spec().origin();
        Set<String> parents =
                links.stream().map(link -> link.type() + link.parent()).collect(Collectors.toSet());
        return List.of(key, script.hash(), origin.directory(), origin.commandLine(), parents);
    }

    public GraphJob withComponent(Command.Component other) {
        return new GraphJob(key, other, script, environment, links);
    }
}
