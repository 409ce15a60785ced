package sluice.node.confine;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sluice.model.text.Bytes;

/** A device as the kernel knows it, and the two ways to close it to a cgroup. */
record DeviceNumber(boolean block, int major, int minor) {
    private static final int TYPE_BITS = 0xF000;
    private static final int CHARACTER_TYPE = 0x2000;
    private static final int BLOCK_TYPE = 0x6000;

    // Instructions of BPF.
    private static final int INSTRUCTION_BYTES = 8;
    private static final int LOAD_WORD = 0x61;
    private static final int AND = 0x57;
    private static final int SET = 0xb7;
    private static final int SKIP_UNLESS_EQUAL = 0x55;
    private static final int EXIT = 0x95;

    // Its registers, as the filter uses them.
    private static final int VERDICT = 0;
    private static final int REQUEST = 1;
    private static final int TYPE = 2;
    private static final int MAJOR = 3;
    private static final int MINOR = 4;

    /** Empty if there is no such file, or it is no device. */
    static Optional<DeviceNumber> of(Path file) {
        try {
            int type = (Integer) Files.getAttribute(file, "unix:mode") & TYPE_BITS;
            long device = (Long) Files.getAttribute(file, "unix:rdev");
            if (type != CHARACTER_TYPE && type != BLOCK_TYPE) return Optional.empty();
            int minor = (int) ((device & 0xff) | ((device >> 12) & 0xfff00));
            return Optional.of(new DeviceNumber(type == BLOCK_TYPE, (int) ((device >> 8) & 0xfff), minor));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** For devices.deny under v1. */
    String rule() {
        return (block ? "b " : "c ") + major + ":" + minor + " rwm";
    }

    /** For v2: a program that allows every device but these. Its request has three words: type and access, major, minor. */
    static Bytes filter(List<DeviceNumber> closed) {
        ByteBuffer program =
                ByteBuffer.allocate((6 + 5 * closed.size()) * INSTRUCTION_BYTES).order(ByteOrder.nativeOrder());
        put(program, LOAD_WORD, TYPE, REQUEST, 0, 0);
        put(program, AND, TYPE, 0, 0, 0xffff);
        put(program, LOAD_WORD, MAJOR, REQUEST, Integer.BYTES, 0);
        put(program, LOAD_WORD, MINOR, REQUEST, 2 * Integer.BYTES, 0);
        for (DeviceNumber device : closed) {
            put(program, SKIP_UNLESS_EQUAL, TYPE, 0, 4, device.block ? 1 : 2);
            put(program, SKIP_UNLESS_EQUAL, MAJOR, 0, 3, device.major);
            put(program, SKIP_UNLESS_EQUAL, MINOR, 0, 2, device.minor);
            answer(program, false);
        }
        answer(program, true);
        return new Bytes(program.array());
    }

    private static void answer(ByteBuffer program, boolean allowed) {
        put(program, SET, VERDICT, 0, 0, allowed ? 1 : 0);
        put(program, EXIT, 0, 0, 0, 0);
    }

    private static void put(ByteBuffer program, int operation, int target, int source, int offset, int value) {
        int registers = program.order() == ByteOrder.LITTLE_ENDIAN ? source << 4 | target : target << 4 | source;
        program.put((byte) operation)
                .put((byte) registers)
                .putShort((short) offset)
                .putInt(value);
    }
}
