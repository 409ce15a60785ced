package sluice.model.step;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sluice.model.array.IndexSet;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/**
 * What --cpu-bind says.
 *
 * @param lists of a map or a mask: the CPUs or the memory domains of a node's tasks, which take them in turn
 */
public record CpuBinding(Kind kind, boolean verbose, List<IndexSet> lists) {
    public static final CpuBinding UNSAID = new CpuBinding(Kind.UNSAID, false, List.of());

    /** Linux has at most so many CPUs. */
    private static final int MAX_CPUS = 8192;

    /** In all the lists together. */
    private static final int MAX_IDS = 65_536;

    private static final int HEXADECIMAL = 16;
    private static final Pattern LISTED = Pattern.compile("(map|mask)_?(cpu|ldom)[:=](.*)");
    private static final Pattern ITEM = Pattern.compile("(0x)?([0-9a-f]{1,2048})(?:\\*(\\d{1,9}))?");

    public enum Kind {
        UNSAID,
        NONE,
        RANK,
        THREADS,
        CORES,
        SOCKETS,
        LDOMS,
        RANK_LDOM,
        MAP_CPU,
        MASK_CPU,
        MAP_LDOM,
        MASK_LDOM;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean listsCpus() {
            return this == MAP_CPU || this == MASK_CPU;
        }

        public boolean listsDomains() {
            return this == MAP_LDOM || this == MASK_LDOM;
        }
    }

    public static CpuBinding parse(String text) {
        Kind kind = Kind.UNSAID;
        boolean verbose = false;
        List<IndexSet> lists = new ArrayList<>();
        for (String written : Text.split(text, ',')) {
            String word = written.toLowerCase(Locale.ROOT);
            Matcher listed = LISTED.matcher(word);
            if (listed.matches()) {
                kind = Kind.valueOf((listed.group(1) + "_" + listed.group(2)).toUpperCase(Locale.ROOT));
                lists.clear();
                add(lists, kind, listed.group(3), written);
            } else if (!lists.isEmpty() && ITEM.matcher(word).matches()) {
                add(lists, kind, word, written);
            } else if (word.matches("q|quiet|v|verbose")) {
                verbose = word.startsWith("v");
            } else {
                kind = automatic(word, written);
                lists.clear();
            }
        }
        return new CpuBinding(kind, verbose, List.copyOf(lists));
    }

    private static Kind automatic(String word, String written) {
        return switch (word) {
            case "no", "none", "board", "boards" -> Kind.NONE;
            case "rank" -> Kind.RANK;
            case "rank_ldom" -> Kind.RANK_LDOM;
            case "thread", "threads" -> Kind.THREADS;
            case "core", "cores" -> Kind.CORES;
            case "socket", "sockets" -> Kind.SOCKETS;
            case "ldom", "ldoms" -> Kind.LDOMS;
            default -> throw unrecognized(written);
        };
    }

    private static void add(List<IndexSet> lists, Kind kind, String text, String written) {
        Matcher item = ITEM.matcher(text);
        if (!item.matches()) throw unrecognized(written);
        boolean mask = kind == Kind.MASK_CPU || kind == Kind.MASK_LDOM;
        boolean hexadecimal = mask || item.group(1) != null;
        if (!hexadecimal && !item.group(2).matches("\\d+")) throw unrecognized(written);
        var value = new BigInteger(item.group(2), hexadecimal ? HEXADECIMAL : 10);
        int times = item.group(3) == null ? 1 : Integer.parseInt(item.group(3));
        boolean usable = mask ? value.signum() > 0 : value.compareTo(BigInteger.valueOf(MAX_CPUS)) < 0;
        if (!usable || times == 0) throw unrecognized(written);
        IndexSet ids = mask
                ? IndexSet.of(IntStream.range(0, value.bitLength())
                        .filter(value::testBit)
                        .toArray())
                : IndexSet.of(value.intValue());
        if ((long) times * ids.size() + lists.stream().mapToLong(IndexSet::size).sum() > MAX_IDS)
            throw unrecognized(written);
        lists.addAll(Collections.nCopies(times, ids));
    }

    private static Refused unrecognized(String word) {
        return new Refused(
                Code.BAD_VALUE,
                "unrecognized --cpu-bind argument " + Excerpt.of(word).replaceAll("^'|'$", "\""),
                "See --cpu-bind=help.");
    }
}
