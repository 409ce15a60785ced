package sluice.fabric.health;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.fabric.Link;
import sluice.model.hostlist.HostList;
import sluice.model.text.Excerpt;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Faults as lines for people, and as JSON. */
public final class FaultReport {
    private FaultReport() {}

    /** Ports of one switch whose other ends are unknown share a line. */
    public static String text(List<Fault> faults) {
        record Line(Fault.Kind kind, String device, String guid, Link.@Nullable End peer, String detail) {}
        var lines = new LinkedHashMap<Line, List<String>>();
        for (Fault fault : faults) {
            var line = new Line(fault.kind(), name(fault.port()), fault.port().guid(), fault.peer(), fault.detail());
            lines.computeIfAbsent(line, _ -> new ArrayList<>())
                    .add(Integer.toString(fault.port().port()));
        }
        var text = new StringBuilder();
        lines.forEach((line, ports) -> {
            String folded = ports.size() == 1 ? "[" + ports.getFirst() + "]" : HostList.fold(ports);
            Link.End peer = line.peer();
            String far = peer == null ? "" : " - " + name(peer) + "[" + peer.port() + "]";
            text.append("%-9s%s%s%s: %s\n".formatted(line.kind(), line.device(), folded, far, line.detail()));
        });
        return text.toString();
    }

    public static String json(Inspection inspection, List<String> warnings) {
        ObjectNode report = JsonNodeFactory.instance.objectNode().put("links", inspection.linkCount());
        ArrayNode listed = report.putArray("faults");
        for (Fault fault : inspection.faults()) {
            ObjectNode item =
                    listed.addObject().put("kind", fault.kind().toString()).put("detail", fault.detail());
            put(item, "port", fault.port());
            put(item, "peer", fault.peer());
            ObjectNode counters = item.putObject("counters");
            fault.counters().forEach((counter, count) -> counters.put(counter.toString(), count));
        }
        ArrayNode empty = report.putArray("empty");
        inspection.emptyPorts().forEach(each -> describe(empty.addObject(), each.port()));
        warnings.forEach(report.putArray("warnings")::add);
        return report.toPrettyString();
    }

    private static void put(ObjectNode item, String key, Link.@Nullable End end) {
        if (end == null) item.putNull(key);
        else describe(item.putObject(key), end);
    }

    private static void describe(ObjectNode object, Link.End end) {
        object.put("name", end.name()).put("guid", end.guid()).put("port", end.port());
    }

    /** A description that is no name may be that of a hundred adapters. */
    private static String name(Link.End end) {
        return end.name().matches("[\\w.-]+") ? end.name() : Excerpt.of(end.name()) + " " + end.guid();
    }
}
