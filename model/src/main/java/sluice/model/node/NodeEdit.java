package sluice.model.node;

import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.event.Entry;

/** What {@code scontrol update} has laid over one node's description. Null leaves a thing as it is described. */
public record NodeEdit(
        String name,
        @Nullable List<String> features,
        @Nullable Integer weight) implements Entry {
    @Override
    public String key() {
        return name;
    }

    public NodeEdit over(@Nullable NodeEdit older) {
        if (older == null) return this;
        return new NodeEdit(name, features == null ? older.features : features, weight == null ? older.weight : weight);
    }

    public NodeConfig applyTo(NodeConfig node) {
        NodeConfig weighed = weight == null ? node : node.withWeight(weight);
        return features == null ? weighed : weighed.withFeatures(new LinkedHashSet<>(features));
    }
}
