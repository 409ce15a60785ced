package sluice.pmi.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.pmi.Layout;

/** What the ranks of one node share, whichever version each speaks. */
record World(
        Layout layout,
        Effects effects,
        KeySpace keys,
        NodeAttributes nodeAttributes,
        Names names,
        Map<String, String> jobAttributes) {
    static World of(Layout layout, Effects effects) {
        List<Integer> local = layout.localRanks();
        Map<String, String> attributes =
                new HashMap<>(Map.of("universeSize", Integer.toString(layout.size()), "hasNameServ", "1"));
        String mapping = ProcessMapping.of(layout.nodeOfRank());
        if (mapping != null) attributes.put(ProcessMapping.KEY, mapping);
        return new World(
                layout,
                effects,
                new KeySpace(effects, local.size(), local.size() == layout.size()),
                new NodeAttributes(),
                new Names(effects, local.contains(PmiServer.NAME_KEEPER)),
                attributes);
    }
}
