package sluice.fabric.netfile;

import java.util.List;
import sluice.fabric.graph.Fabric;

/**
 * A saved fabric. Such a file lists only the ports that have a link, and not what they could do. A damaged one yields what it
 * still holds, and says what is amiss.
 *
 * @param faults what is amiss, in sentences; at most {@link #MAX_FAULTS}
 * @param complete whether no cable can have been lost to those faults
 */
public record NetFile(Fabric fabric, List<String> faults, boolean complete) {
    public static final int MAX_FAULTS = 20;

    public NetFile {
        faults = List.copyOf(faults);
    }

    /** Refuses only a text that has no device in it. */
    public static NetFile parse(String text) {
        var faults = new Faults();
        return new Assembly(new StanzaReader(faults).read(text), faults).assemble();
    }
}
