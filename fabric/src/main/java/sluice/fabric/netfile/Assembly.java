package sluice.fabric.netfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.PortState;
import sluice.fabric.graph.PortStatus;
import sluice.fabric.graph.Rate;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** Makes a fabric of stanzas. A device whose own stanza is missing is made from what its neighbours say of it. */
final class Assembly {
    private static final Pattern DISCOVERED_NAME = Pattern.compile("([SHR])-(\\p{XDigit}{16})");

    /** A net file need not give GUIDs. Those made up for it are in the locally administered range. */
    private static final long MADE_UP_GUIDS = 0x0200_0000_0000_0000L;

    private record Known(int index, Stanza stanza, Guid guid) {}

    private final List<Stanza> stanzas;
    private final Faults faults;
    private final FabricBuilder builder = new FabricBuilder();
    private final Map<String, Known> byName = new HashMap<>();

    Assembly(List<Stanza> stanzas, Faults faults) {
        this.stanzas = stanzas;
        this.faults = faults;
    }

    NetFile assemble() {
        List<Known> described = new ArrayList<>();
        for (Stanza stanza : stanzas) attempt(stanza.line(), () -> described.add(add(stanza)));
        if (described.isEmpty()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "It describes no switch or adapter.",
                    "Save the output of plain ibnetdiscover, without -p or -l.");
        }
        addMentioned(described);
        for (Known near : described) {
            for (Stanza.Cable cable : near.stanza().cables()) attempt(cable.line(), () -> connect(near, cable));
        }
        return new NetFile(builder.build(), faults.sentences, !faults.lostCables);
    }

    private void attempt(int line, Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException impossible) {
            faults.leftOut(line, String.valueOf(impossible.getMessage()));
        }
    }

    private Known add(Stanza stanza) {
        if (byName.containsKey(stanza.name()))
            throw new IllegalArgumentException(Excerpt.of(stanza.name()) + " is described twice");
        Matcher discovered = DISCOVERED_NAME.matcher(stanza.name());
        Guid guid = discovered.matches() ? Guid.parse(discovered.group(2)).orElseThrow() : stanza.guid();
        if (guid == null) guid = new Guid(MADE_UP_GUIDS + ((long) byName.size() << 8));
        int index = builder.add(stanza.kind(), guid, stanza.portCount());
        String unremarked = discovered.matches() ? "" : stanza.name();
        builder.describe(index, Objects.requireNonNullElse(stanza.remark().description(), unremarked));
        if (stanza.systemGuid() != null) builder.system(index, stanza.systemGuid());
        if (stanza.kind() == Device.Kind.SWITCH) {
            if (stanza.portGuid() != null) builder.portGuid(index, 0, stanza.portGuid());
            builder.status(index, 0, active(stanza.remark().describedLid(), Rate.UNKNOWN));
        }
        var known = new Known(index, stanza, guid);
        byName.put(stanza.name(), known);
        return known;
    }

    private void addMentioned(List<Known> described) {
        var highestMention = new LinkedHashMap<String, Stanza.Cable>();
        for (Known known : described) {
            for (Stanza.Cable cable : known.stanza().cables()) {
                if (!byName.containsKey(cable.peer()))
                    highestMention.merge(cable.peer(), cable, (a, b) -> a.peerPort() >= b.peerPort() ? a : b);
            }
        }
        if (highestMention.isEmpty()) return;
        faults.note("It seems cut short: cables lead to %d device%s that it does not describe, such as %s."
                .formatted(
                        highestMention.size(),
                        highestMention.size() == 1 ? "" : "s",
                        Excerpt.of(highestMention.firstEntry().getKey())));
        highestMention.values().forEach(cable -> attempt(cable.line(), () -> addFarEndOf(cable)));
    }

    private void addFarEndOf(Stanza.Cable cable) {
        Matcher name = DISCOVERED_NAME.matcher(cable.peer());
        if (!name.matches()) return; // Nothing tells its kind.
        Device.Kind kind = switch (name.group(1)) {
            case "S" -> Device.Kind.SWITCH;
            case "R" -> Device.Kind.ROUTER;
            default -> Device.Kind.ADAPTER;
        };
        if (kind == Device.Kind.SWITCH) faults.lostCables = true;
        add(new Stanza(
                cable.line(), kind, cable.peer(), cable.peerPort(), null, null, null, cable.remark(), List.of()));
    }

    private void connect(Known near, Stanza.Cable cable) {
        Known far = byName.get(cable.peer());
        if (far == null) throw new IllegalArgumentException("there is no device " + Excerpt.of(cable.peer()));
        boolean isNew = builder.peerOf(near.index(), cable.port()).isEmpty();
        builder.cable(near.index(), cable.port(), far.index(), cable.peerPort());
        Remark remark = cable.remark();
        // A port's own line knows best, unless it was cut before its rate.
        if (isNew || !remark.rate().equals(Rate.UNKNOWN))
            describePort(near, cable.port(), cable.portGuid(), remark.ownLid(), remark.rate());
        if (isNew) describePort(far, cable.peerPort(), cable.peerPortGuid(), remark.describedLid(), remark.rate());
    }

    private void describePort(Known device, int port, @Nullable Guid guid, Remark.Lid lid, Rate rate) {
        boolean onSwitch = device.stanza().kind() == Device.Kind.SWITCH;
        builder.status(device.index(), port, active(onSwitch ? Remark.Lid.NONE : lid, rate));
        // Where the file gives none, ibsim numbers an adapter's ports from its GUID.
        if (!onSwitch)
            builder.portGuid(
                    device.index(),
                    port,
                    guid != null ? guid : new Guid(device.guid().value() + port));
    }

    private static PortStatus active(Remark.Lid lid, Rate rate) {
        return new PortStatus(PortState.ACTIVE, lid.base(), lid.lmc(), rate, Rate.UNKNOWN, 0);
    }
}
