package sluice.node.protocol;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import sluice.model.fields.FieldWriter;
import sluice.model.text.Bytes;
import sluice.node.hardware.FabricPorts;

/**
 * The part of a {@link Spec} that holds a step to its share of the node, and measures it. A path that is absent is empty.
 *
 * @param unkillableAfter when to give up on processes that outlive SIGKILL
 * @param sparesDetached a task that ends by itself takes only its process group with it
 * @param bindings by local id; none for tasks that run wherever the daemon may
 */
public record Cell(
        Duration unkillableAfter,
        boolean sparesDetached,
        Groups groups,
        List<Binding> bindings,
        Memory memory,
        FabricPorts ports) {

    /** For a program of the site's, which may start daemons. */
    public static Cell open(Duration unkillableAfter) {
        return new Cell(unkillableAfter, true, Groups.NONE, List.of(), Memory.UNLIMITED, FabricPorts.NONE);
    }

    /**
     * The step's cgroups.
     *
     * @param entrances the files by which a process moves itself into them
     * @param folders to be removed at the end, in this order
     * @param killer the file that kills all in them
     * @param deviceFilter a BPF program for {@code filteredFolder}, or nothing
     */
    public record Groups(
            List<String> entrances,
            List<String> folders,
            Freezer freezer,
            String killer,
            String filteredFolder,
            Bytes deviceFilter) {
        public static final Groups NONE = new Groups(List.of(), List.of(), Freezer.NONE, "", "", Bytes.EMPTY);
    }

    /** A file, and the words that it takes. */
    public record Freezer(String file, String frozen, String thawed) {
        public static final Freezer NONE = new Freezer("", "", "");
    }

    /** A task's CPUs, if it is bound to any, and a line for its standard error, if it is to say so. */
    public record Binding(List<Integer> cpus, String announcement) {}

    /**
     * How the supervisor learns that the step has run out of memory, and what it then says.
     *
     * @param eventsFile counts the kernel's kills
     * @param sampledLimitBytes 0 unless the supervisor itself is to kill
     */
    public record Memory(String eventsFile, String peakFile, long sampledLimitBytes, Notes notes) {
        public static final Memory UNLIMITED = new Memory("", "", 0, new Notes("", "", "", ""));
    }

    /** With slots for the count of kills, the sampled bytes, and the peak in MiB. */
    public record Notes(String oneKill, String kills, String sampled, String peak) {}

    void put(FieldWriter out) {
        out.u64(unkillableAfter.toMillis()).flag(sparesDetached);
        out.texts(groups.entrances()).texts(groups.folders());
        out.text(groups.freezer().file())
                .text(groups.freezer().frozen())
                .text(groups.freezer().thawed());
        out.text(groups.killer()).text(groups.filteredFolder());
        out.bytes(groups.deviceFilter().array(), 0, groups.deviceFilter().length());
        out.u32(bindings.size());
        for (Binding binding : bindings) {
            byte[] mask = mask(binding.cpus());
            out.bytes(mask, 0, mask.length).text(binding.announcement());
        }
        Notes notes = memory.notes();
        out.text(memory.eventsFile()).text(memory.peakFile()).u64(memory.sampledLimitBytes());
        out.text(notes.oneKill()).text(notes.kills()).text(notes.sampled()).text(notes.peak());
        out.texts(ports.received()).texts(ports.sent());
    }

    /** As sched_setaffinity takes it. */
    private static byte[] mask(List<Integer> cpus) {
        var bits = new BitSet();
        cpus.forEach(bits::set);
        long[] words = bits.toLongArray();
        ByteBuffer mask = ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.nativeOrder());
        mask.asLongBuffer().put(words);
        return mask.array();
    }
}
