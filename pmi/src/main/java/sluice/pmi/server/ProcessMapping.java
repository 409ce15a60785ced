package sluice.pmi.server;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The value of PMI_process_mapping, from which a library learns which ranks share a node. */
final class ProcessMapping {
    static final String KEY = "PMI_process_mapping";

    private ProcessMapping() {}

    /** So many ranks in a row on each of so many nodes in a row. */
    private record Block(int firstNode, int nodes, int ranksEach) {}

    /**
     * Readers start again at the first block when they run out, so a layout that is too long is cut to its period. Null if
     * even that is too long; the libraries then compare host names.
     */
    static @Nullable String of(List<Integer> nodeOfRank) {
        String whole = format(nodeOfRank);
        if (whole.length() < Limits.MAX_VALUE_BYTES) return whole;
        String repeating = format(nodeOfRank.subList(0, period(nodeOfRank)));
        return repeating.length() < Limits.MAX_VALUE_BYTES ? repeating : null;
    }

    private static String format(List<Integer> nodeOfRank) {
        List<Block> blocks = new ArrayList<>();
        for (int start = 0, end = 0; start < nodeOfRank.size(); start = end) {
            int node = nodeOfRank.get(start);
            while (end < nodeOfRank.size() && nodeOfRank.get(end) == node) end++;
            Block last = blocks.isEmpty() ? null : blocks.getLast();
            if (last != null && last.firstNode() + last.nodes() == node && last.ranksEach() == end - start) {
                blocks.set(blocks.size() - 1, new Block(last.firstNode(), last.nodes() + 1, last.ranksEach()));
            } else {
                blocks.add(new Block(node, 1, end - start));
            }
        }
        return blocks.stream()
                .map(block -> "(" + block.firstNode() + "," + block.nodes() + "," + block.ranksEach() + ")")
                .collect(Collectors.joining(",", "(vector,", ")"));
    }

    /** The length less that of the longest border, found as Knuth, Morris and Pratt do. */
    private static int period(List<Integer> items) {
        int[] border = new int[items.size()];
        for (int i = 1, matched = 0; i < items.size(); i++) {
            while (matched > 0 && !items.get(i).equals(items.get(matched))) matched = border[matched - 1];
            if (items.get(i).equals(items.get(matched))) matched++;
            border[i] = matched;
        }
        return items.size() - border[items.size() - 1];
    }
}
