package sluice.fabric.names;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** The names of a fabric's hosts and switches: as a map gives them by GUID, and otherwise as they describe themselves. */
public final class Names {
    public static final Names UNMAPPED = new Names(Map.of());

    private static final Pattern ENTRY = Pattern.compile("(\\S+)\\s+(?:\"([^\"]*)\"|([^\\s\"#][^#]*+))\\s*+(?:#.*)?");

    private final Map<Guid, String> mapped;

    private Names(Map<Guid, String> mapped) {
        this.mapped = mapped;
    }

    /** Reads lines of {@code GUID NAME}, or {@code GUID "NAME and more"} as in the node name map of infiniband-diags. */
    public static Names parse(String map) {
        var mapped = new HashMap<Guid, String>();
        int number = 0;
        for (Iterator<String> lines = map.lines().iterator(); lines.hasNext(); ) {
            number++;
            String line = lines.next().strip();
            if (line.isEmpty() || line.startsWith("#")) continue;
            Matcher entry = ENTRY.matcher(line);
            Guid guid = entry.matches() ? Guid.parse(entry.group(1)).orElse(null) : null;
            if (guid == null) throw bad("Line " + number + ", " + Excerpt.of(line) + ", is not a GUID and a name.");
            String name =
                    Objects.requireNonNullElse(entry.group(2), entry.group(3)).strip();
            String earlier = mapped.put(guid, name);
            if (earlier != null && !earlier.equals(name))
                throw bad("Line " + number + " gives " + guid + " a second name.");
        }
        return new Names(mapped);
    }

    /** The host behind an adapter's port. The port's GUID counts before the adapter's, and of a mapped text the first word. */
    public Optional<String> host(Device adapter, Port port) {
        String text = mapped.getOrDefault(port.guid(), mapped.get(adapter.guid()));
        if (text == null) return Descriptions.host(adapter.description());
        return Optional.of(text.split("\\s", 2)[0]).filter(Descriptions::isHostName);
    }

    public boolean isMapped(Device adapter, Port port) {
        return mapped.containsKey(port.guid()) || mapped.containsKey(adapter.guid());
    }

    /** A switch's name, fit for topology.conf. Another switch may have the same. */
    public String label(Device chip) {
        String text = mapped.getOrDefault(
                chip.guid(), mapped.getOrDefault(chip.port(0).guid(), chip.description()));
        return Descriptions.switchLabel(text).orElse("switch-" + chip.guid().digits());
    }

    /** Whether the adapter is a part of the switch that it is cabled to, such as an aggregation node for SHARP, and so no host. */
    public boolean isInside(Device adapter, Port port, Device chip) {
        if (adapter.description().contains("Aggregation Node")) return true;
        return adapter.systemGuid().equals(chip.systemGuid())
                && !chip.systemGuid().equals(Guid.UNKNOWN)
                && port.end().equals(chip.port(chip.portCount()).peer())
                && host(adapter, port).isEmpty();
    }

    private static Refused bad(String cause) {
        return new Refused(Code.BAD_VALUE, cause, "Write one line for each GUID, such as: 0x0002c90300a1b2c4 node1");
    }
}
