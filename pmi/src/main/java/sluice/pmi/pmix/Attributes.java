package sluice.pmi.pmix;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Builds an array of pmix_info_t with the library's help, or reads one. */
final class Attributes implements AutoCloseable {
    private static final int BOOL = 1;
    private static final int STRING = 3;
    private static final int UINT32 = 14;
    private static final int RANK = 40;
    private static final int REGEX = 49;

    // Of a pmix_data_array_t.
    private static final int ARRAY_BYTES = 24;
    private static final int SIZE_OFFSET = 8;
    private static final int ELEMENTS_OFFSET = 16;

    // Of a pmix_info_t, which starts with its key.
    private static final int INFO_BYTES = 552;
    private static final int TYPE_OFFSET = 520;
    private static final int VALUE_OFFSET = 528;

    private final Library library;
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment array = arena.allocate(ARRAY_BYTES, Long.BYTES);
    private final long list;

    Attributes(Library library) {
        this.library = library;
        list = library.call("PMIx_Info_list_start");
    }

    /** The addresses of the strings that an array of the library's has under any of these keys. */
    static List<Long> strings(long infos, long count, Set<String> keys) {
        List<Long> found = new ArrayList<>();
        for (long info = infos; info < infos + count * INFO_BYTES; info += INFO_BYTES) {
            if (keys.contains(Native.stringAt(info)) && Native.shortAt(info + TYPE_OFFSET) == STRING) {
                found.add(Native.wordAt(info + VALUE_OFFSET));
            }
        }
        return found;
    }

    void flag(String key) {
        add(key, arena.allocateFrom(ValueLayout.JAVA_BYTE, (byte) 1).address(), BOOL);
    }

    void text(String key, String value) {
        add(key, arena.allocateFrom(value).address(), STRING);
    }

    void number(String key, int value) {
        add(key, arena.allocateFrom(ValueLayout.JAVA_INT, value).address(), UINT32);
    }

    void rank(String key, int value) {
        add(key, arena.allocateFrom(ValueLayout.JAVA_INT, value).address(), RANK);
    }

    /** A list, in the short form that the library's function {@code generator} gives it. */
    void map(String key, String generator, String value) {
        MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
        library.check(generator, arena.allocateFrom(value).address(), result.address());
        long shortened = result.get(ValueLayout.JAVA_LONG, 0);
        add(key, shortened, REGEX);
        Native.call(Library.FREE, shortened);
    }

    /** The array's address. Nothing can be added after this, and only now is there a {@link #count}. */
    long finish() {
        library.check("PMIx_Info_list_convert", list, array.address());
        return array.get(ValueLayout.JAVA_LONG, ELEMENTS_OFFSET);
    }

    long count() {
        return array.get(ValueLayout.JAVA_LONG, SIZE_OFFSET);
    }

    @Override
    public void close() {
        library.call("PMIx_Info_list_release", list);
        // Before version 4.2 this is a macro, and the little that is lost goes with the host.
        if (library.has("PMIx_Data_array_destruct")) library.call("PMIx_Data_array_destruct", array.address());
        arena.close();
    }

    private void add(String key, long value, int type) {
        library.check("PMIx_Info_list_add", list, arena.allocateFrom(key).address(), value, type);
    }
}
