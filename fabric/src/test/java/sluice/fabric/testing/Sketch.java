package sluice.fabric.testing;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.netfile.NetFile;

/** Builds a fabric from cables between named devices. A name that starts with n is an adapter's, and is its description. */
public final class Sketch {
    private final Map<String, List<String>> lines = new LinkedHashMap<>();

    /** Leaves with their hosts on the lowest ports, each cabled once to every spine. */
    public static Sketch fatTree(int leaves, int spines, int hostsPerLeaf) {
        var sketch = new Sketch();
        for (int leaf = 1, host = 1; leaf <= leaves; leaf++) {
            for (int i = 0; i < hostsPerLeaf; i++) sketch.cable("n" + host++, "leaf" + leaf);
            for (int spine = 1; spine <= spines; spine++) sketch.cable("leaf" + leaf, "spine" + spine);
        }
        return sketch;
    }

    public Sketch cable(String one, String other) {
        return cable(one, other, "4xHDR");
    }

    /** It takes the next port of each. */
    public Sketch cable(String one, String other, String rate) {
        List<String> near = lines.computeIfAbsent(one, _ -> new ArrayList<>());
        List<String> far = lines.computeIfAbsent(other, _ -> new ArrayList<>());
        String line = "[%d] \"%s\"[%d] # %s\n";
        near.add(line.formatted(near.size() + 1, other, far.size() + 1, rate));
        far.add(line.formatted(far.size() + 1, one, near.size(), rate));
        return this;
    }

    public Fabric fabric() {
        var text = new StringBuilder();
        lines.forEach((name, cables) -> text.append("%s %d \"%s\"\n%s"
                .formatted(name.startsWith("n") ? "Ca" : "Switch", cables.size(), name, String.join("", cables))));
        return NetFile.parse(text.toString()).fabric();
    }

    public static Device device(Fabric fabric, String name) {
        return fabric.devices().stream()
                .filter(device -> device.description().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
