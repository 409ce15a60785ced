package sluice.model.resource;

import java.util.List;

/** What a job was given. Its script runs on the first node. */
public record Allocation(String partition, List<NodeShare> shares) {
    public List<String> nodeNames() {
        return shares.stream().map(NodeShare::node).toList();
    }

    public Totals totals() {
        return Totals.of(shares);
    }
}
