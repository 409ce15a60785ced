package sluice.fabric.manage;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;

/**
 * Gives each end port one LID, and remembers it while the port is away. Connections break when a LID changes, so claims count in this
 * order: a port that has its remembered LID; an active port, if another manager may have numbered it; a remembered LID; whatever else a
 * port has, if it is nobody's. The rest get the lowest free ones, and those of absent ports only when there are no others.
 */
final class Lids {
    static final int MAX = Fabric.MAX_DEVICES;

    private final Optional<LidFile> file;
    private Map<Guid, Integer> remembered;

    Lids(Optional<LidFile> file) {
        this.file = file;
        remembered = file.map(LidFile::read).orElse(Map.of());
    }

    /** The switches' tables end at {@code highest}. A port for which no LID is left gets no entry. */
    Map<Port.End, Integer> assign(List<Port> ports, int highest, boolean newlyMaster) {
        var draft = new Draft(ports, highest);
        var reserved = new BitSet();
        remembered.values().forEach(reserved::set);
        draft.grant(port -> port.lid() == rememberedFor(port) ? port.lid() : 0);
        if (newlyMaster) draft.grant(port -> port.status().state() == PortState.ACTIVE ? port.lid() : 0);
        draft.grant(this::rememberedFor);
        draft.grant(port -> reserved.get(port.lid()) ? 0 : port.lid());
        reserved.or(draft.taken);
        draft.grant(_ -> {
            int free = reserved.nextClearBit(1);
            reserved.set(free);
            return free <= highest ? free : draft.taken.nextClearBit(1);
        });
        remember(draft);
        return draft.granted;
    }

    private int rememberedFor(Port port) {
        return remembered.getOrDefault(port.guid(), 0);
    }

    private void remember(Draft draft) {
        var next = new HashMap<>(remembered);
        next.values().removeIf(draft.taken::get);
        for (Port port : draft.ports) {
            Integer lid = draft.granted.get(port.end());
            if (lid != null) next.put(port.guid(), lid);
        }
        if (!next.equals(remembered)) file.ifPresent(saved -> saved.write(next));
        remembered = next;
    }

    private static final class Draft {
        final List<Port> ports;
        final int highest;
        final Map<Port.End, Integer> granted = new HashMap<>();
        final BitSet taken = new BitSet();

        Draft(List<Port> ports, int highest) {
            this.ports = ports;
            this.highest = highest;
        }

        /** Gives each port that has no LID yet the one that it claims, if that is valid and free. */
        void grant(ToIntFunction<Port> claim) {
            for (Port port : ports) {
                if (granted.containsKey(port.end())) continue;
                int lid = claim.applyAsInt(port);
                if (lid < 1 || lid > highest || taken.get(lid)) continue;
                taken.set(lid);
                granted.put(port.end(), lid);
            }
        }
    }
}
