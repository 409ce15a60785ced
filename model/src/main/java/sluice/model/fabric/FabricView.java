package sluice.model.fabric;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.event.Entry;

/**
 * The fabric as its watcher knows it, with the links that were once seen and are now dead.
 *
 * @param tree the switches that placement needs, each after its children
 * @param trouble why this may be out of date, as a sentence
 */
public record FabricView(
        List<Switch> switches,
        List<Link> links,
        List<Branch> tree,
        @Nullable String trouble) implements Entry {
    public static final String KEY = "fabric";
    public static final FabricView EMPTY = new FabricView(List.of(), List.of(), List.of(), null);

    /**
     * One switch chip.
     *
     * @param name unique, and fit for topology.conf
     * @param level 0 for a leaf, and otherwise its distance from one
     */
    public record Switch(String guid, String name, int level, boolean reachable) {}

    /** A line of topology.conf. It has hosts or children, never both, and need not be a real switch. */
    public record Branch(String name, List<String> hosts, List<String> children) {}

    public FabricView {
        switches = List.copyOf(switches);
        links = List.copyOf(links);
        tree = List.copyOf(tree);
    }

    @Override
    public String key() {
        return KEY;
    }

    public FabricView withTrouble(@Nullable String sentence) {
        return new FabricView(switches, links, tree, sentence);
    }
}
