package sluice.app.fabric;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import sluice.app.home.Home;
import sluice.model.config.NodeConfig;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.HostKeys;
import sluice.model.fabric.Link;
import sluice.model.hostlist.HostList;
import sluice.model.text.Excerpt;

/** How the watching of the fabric goes, for the log and {@code sluice status}, which finds it in the home. */
public record FeedStatus(String summary, Optional<String> trouble) {
    static final FeedStatus STARTING = new FeedStatus("waiting for the first sweep", Optional.empty());
    static final FeedStatus STANDING_BY = new FeedStatus("watched once this controller leads", Optional.empty());

    static FeedStatus of(FabricView view, List<NodeConfig> nodes) {
        var hosts = new HashMap<String, Link>();
        for (Link link : view.links())
            if (link.kind() == Link.Kind.HOST) hosts.put(HostKeys.of(link.far().name()), link);
        List<String> absent = nodes.stream()
                .filter(node -> HostKeys.find(node, hosts::get) == null)
                .map(NodeConfig::name)
                .toList();
        long dead =
                view.links().stream().filter(link -> !link.state().isAlive()).count();
        String summary = "%d of %d nodes found; links: %d up, %d dead"
                .formatted(
                        nodes.size() - absent.size(), nodes.size(), view.links().size() - dead, dead);
        if (view.trouble() != null || absent.isEmpty())
            return new FeedStatus(summary, Optional.ofNullable(view.trouble()));
        return new FeedStatus(
                summary,
                Optional.of(
                        "The fabric has no host " + Excerpt.of(HostList.foldSorted(absent))
                                + ". `sluice fabric topology` lists the adapters that have no name; name them with --fabric-hosts MAP."));
    }

    /** Empty unless the fabric is watched, and the caller may look. */
    public static Optional<String> readFrom(Home home) throws IOException {
        return home.isOurs() && WatchSetting.of(home).on() ? Home.readLine(file(home)) : Optional.empty();
    }

    void noteIn(Home home) {
        try {
            Home.replaceLine(file(home), toString());
        } catch (IOException _) {
            // A full disk must not stop the watching, and the log has it too.
        }
    }

    @Override
    public String toString() {
        return summary + trouble.map(sentence -> ". " + sentence).orElse("");
    }

    private static Path file(Home home) {
        return home.scratch().resolve("fabric-status");
    }
}
