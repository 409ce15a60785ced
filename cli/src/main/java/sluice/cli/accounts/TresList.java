package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sluice.model.account.Directory;
import sluice.model.config.ClusterConfig;

/** The trackable resources of a cluster, with Slurm's numbers for its own. */
public final class TresList {
    private static final List<String> FIXED =
            List.of("cpu", "mem", "energy", "node", "billing", "fs/disk", "vmem", "pages");
    private static final int FIRST_OTHER_ID = 1001;

    public record Item(int id, String key) {
        String type() {
            return key.split("/", 2)[0];
        }

        String name() {
            return key.contains("/") ? key.substring(key.indexOf('/') + 1) : "";
        }
    }

    private TresList() {}

    public static List<Item> of(ClusterConfig config) {
        var items = new ArrayList<Item>();
        FIXED.forEach(key -> items.add(new Item(items.size() + 1, key)));
        Stream.concat(
                        config.gresTypes().stream().map(name -> "gres/" + name),
                        config.licences().stream().map(licence -> "license/" + licence.name()))
                .forEach(key ->
                        items.add(new Item(FIRST_OTHER_ID + items.size() - FIXED.size(), Directory.canonical(key))));
        return items;
    }
}
