package sluice.fabric.health;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.fabric.chart.Standard;
import sluice.fabric.chart.Wiring;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.graph.Rate;
import sluice.fabric.names.Names;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;
import sluice.model.hostlist.HostList;

/** Finds the faults of a fabric's links. Each check adds to {@link #faults}. */
public final class Inspection {
    private final Fabric fabric;
    private final Names names;
    private final FabricView chart;
    private final List<Fault> faults = new ArrayList<>();
    private final List<Fault> emptyPorts = new ArrayList<>();

    public Inspection(Fabric fabric, Names names) {
        this.fabric = fabric;
        this.names = names;
        chart = Wiring.of(fabric, names).chart();
    }

    public int linkCount() {
        return chart.links().size();
    }

    /** The gravest first. */
    public List<Fault> faults() {
        return sorted(faults);
    }

    public List<Fault> emptyPorts() {
        return sorted(emptyPorts);
    }

    private static List<Fault> sorted(List<Fault> faults) {
        return faults.stream()
                .sorted(Comparator.comparing(Fault::kind)
                        .thenComparing(fault -> fault.port().name(), HostList.ORDER)
                        .thenComparingInt(fault -> fault.port().port()))
                .toList();
    }

    /** Holds each link to what its ports and its neighbours can do. */
    public void checkRates() {
        var standard = new Standard(fabric);
        for (Link link : chart.links()) checkRate(link, standard.of(port(link.near())));
    }

    /** Holds the fabric to an earlier one: each cable of that must be there, and be as fast. */
    public void checkAgainst(Fabric expected) {
        var now = new HashMap<Port.End, Link.End>();
        for (Link link : chart.links()) {
            now.put(port(link.near()).end(), link.far());
            now.put(port(link.far()).end(), link.near());
        }
        for (Link link : Wiring.of(expected, names).chart().links()) {
            Optional<Port> near = find(fabric, link.near());
            Optional<Port> far = find(fabric, link.far());
            Link.End found = near.map(port -> now.get(port.end())).orElse(null);
            if (found != null
                    && found.guid().equals(link.far().guid())
                    && found.port() == link.far().port()) {
                checkRate(
                        link,
                        Standard.actual(expected, find(expected, link.near()).orElseThrow()));
            } else if (found != null) {
                add(Fault.Kind.MOVED, link, "it now leads to " + found + " (" + found.guid() + ")");
            } else if (near.filter(port -> port.status().state().hasLink()).isEmpty()) {
                add(
                        Fault.Kind.DOWN,
                        link,
                        near.or(() -> far).map(Inspection::whyDown).orElse("neither end can be reached"));
            }
        }
    }

    /** For want of an earlier fabric: a port without a link is down, unless it is known to be empty. */
    public void checkUnlinkedPorts(Predicate<Port.End> wasRead, Set<Port.End> empty) {
        forEachUncabledPort((port, end) -> {
            if (!wasRead.test(port.end()) || port.status().state().hasLink()) return;
            if (empty.contains(port.end()))
                emptyPorts.add(new Fault(Fault.Kind.EMPTY, end, null, "no link, and no sign of an earlier one"));
            else faults.add(new Fault(Fault.Kind.DOWN, end, null, whyDown(port)));
        });
    }

    public void checkStates(Predicate<Port.End> wasRead) {
        forEachUncabledPort((port, end) -> {
            if (!wasRead.test(port.end()))
                faults.add(new Fault(Fault.Kind.SILENT, end, null, "the switch did not tell its state"));
            else if (port.status().state().hasLink())
                faults.add(new Fault(Fault.Kind.SILENT, end, null, "the other end does not answer"));
        });
        if (!isManaged()) return;
        for (Link link : chart.links())
            if (!isActive(link)) add(Fault.Kind.INACTIVE, link, "it waits for the subnet manager");
    }

    public void checkErrors(ErrorCounts counts) {
        for (Link link : chart.links()) {
            checkErrors(link.near(), link.far(), counts.of(port(link.near())));
            checkErrors(link.far(), link.near(), counts.of(port(link.far())));
        }
    }

    public boolean isManaged() {
        return chart.links().stream().anyMatch(this::isActive);
    }

    private void checkErrors(Link.End end, Link.End peer, Map<Counter, Long> counts) {
        if (counts.isEmpty()) return;
        String detail = counts.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
        faults.add(new Fault(Fault.Kind.ERRORS, end, peer, detail, counts));
    }

    private void checkRate(Link link, Rate wanted) {
        Rate rate = Standard.actual(fabric, port(link.near()));
        String detail = rate + ", not " + wanted;
        if (Standard.isNarrow(rate, wanted)) add(Fault.Kind.NARROW, link, detail);
        if (Standard.isSlow(rate, wanted)) add(Fault.Kind.SLOW, link, detail);
    }

    private void forEachUncabledPort(BiConsumer<Port, Link.End> action) {
        for (FabricView.Switch each : chart.switches()) {
            for (Port port :
                    Guid.parse(each.guid()).flatMap(fabric::find).orElseThrow().ports()) {
                if (port.number() > 0 && port.peer() == null)
                    action.accept(port, new Link.End(each.guid(), port.number(), each.name()));
            }
        }
    }

    private boolean isActive(Link link) {
        return Stream.of(link.near(), link.far())
                .allMatch(end -> port(end).status().state() == PortState.ACTIVE);
    }

    private void add(Fault.Kind kind, Link link, String detail) {
        faults.add(new Fault(kind, link.near(), link.far(), detail));
    }

    private Port port(Link.End end) {
        return find(fabric, end).orElseThrow();
    }

    private static Optional<Port> find(Fabric in, Link.End end) {
        return Guid.parse(end.guid()).flatMap(in::find).flatMap(device -> device.findPort(end.port()));
    }

    private static String whyDown(Port port) {
        return port.status().state() == PortState.DISABLED ? "disabled" : "no link";
    }
}
