package sluice.cli.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import sluice.model.size.SizeStyle;
import sluice.model.size.SizeUnit;
import sluice.model.step.Usage;
import sluice.model.step.Usage.Spread;
import sluice.model.time.Durations;

/** The measured fields, which sacct and sstat share. They are blank where nothing was measured. */
public final class UsageFields {
    private static final int MIB = 1 << 20;
    private static final String FABRIC = "ic/ofed";

    /** What was measured of one step, and the units to show it in. */
    public record Measured(Usage usage, SizeStyle sizes) {}

    private enum Quantity {
        CPU("cpu", Usage::cpuMillis),
        READ("fs/disk", Usage::readBytes),
        WRITTEN("fs/disk", Usage::writtenBytes),
        RECEIVED(FABRIC, usage -> Objects.requireNonNull(usage.fabric()).receivedBytes()),
        SENT(FABRIC, usage -> Objects.requireNonNull(usage.fabric()).sentBytes()),
        RESIDENT("mem", Usage::residentBytes),
        PAGES("pages", Usage::majorFaults),
        VIRTUAL("vmem", Usage::virtualBytes);

        private final String tres;

        @SuppressWarnings("ImmutableEnumChecker") // An accessor has no state.
        private final Function<Usage, Spread> spread;

        Quantity(String tres, Function<Usage, Spread> spread) {
            this.tres = tres;
            this.spread = spread;
        }
    }

    /** What is told of a quantity's values over the tasks. */
    private enum Statistic {
        AVE("Ave"),
        MAX("Max"),
        MAX_NODE("MaxNode"),
        MAX_TASK("MaxTask"),
        MIN("Min"),
        MIN_NODE("MinNode"),
        MIN_TASK("MinTask"),
        TOT("Tot");

        private final String word;

        Statistic(String word) {
            this.word = word;
        }

        String of(Quantity quantity, Usage usage, LongFunction<String> amount) {
            Spread spread = quantity.spread.apply(usage);
            return switch (this) {
                case AVE -> amount.apply(spread.total() / usage.tasks());
                case MAX -> amount.apply(spread.max().value());
                case MAX_NODE -> spread.max().node();
                case MAX_TASK -> Integer.toString(spread.max().rank());
                case MIN -> amount.apply(spread.min().value());
                case MIN_NODE -> spread.min().node();
                case MIN_TASK -> Integer.toString(spread.min().rank());
                case TOT -> amount.apply(spread.total());
            };
        }

        boolean namesPlace() {
            return word.endsWith("Node") || word.endsWith("Task");
        }
    }

    private final boolean diskInMiB;
    private final List<Field<Measured>> fields = new ArrayList<>();

    private UsageFields(boolean diskInMiB) {
        this.diskInMiB = diskInMiB;
        int diskWidth = diskInMiB ? 14 : 12;
        addFamily("CPU", Quantity.CPU, Statistic.MIN, 10, 10, 10, 10);
        addFamily("DiskRead", Quantity.READ, Statistic.MAX, diskWidth, 12, 15, 15);
        addFamily("DiskWrite", Quantity.WRITTEN, Statistic.MAX, diskWidth, 12, 16, 16);
        addFamily("Pages", Quantity.PAGES, Statistic.MAX, 10, 8, 12, 14);
        addFamily("RSS", Quantity.RESIDENT, Statistic.MAX, 10, 10, 10, 10);
        addFamily("VMSize", Quantity.VIRTUAL, Statistic.MAX, 10, 10, 14, 14);
        addTres(
                "TRESUsageIn",
                List.of(
                        Quantity.CPU,
                        Quantity.READ,
                        Quantity.RECEIVED,
                        Quantity.RESIDENT,
                        Quantity.PAGES,
                        Quantity.VIRTUAL));
        addTres("TRESUsageOut", List.of(Quantity.WRITTEN, Quantity.SENT));
    }

    /** sacct's, which gives disk traffic in MiB. */
    public static List<Field<Measured>> ofEndedSteps() {
        return List.copyOf(new UsageFields(true).fields);
    }

    /** sstat's, which gives it in bytes. */
    public static List<Field<Measured>> ofRunningSteps() {
        return List.copyOf(new UsageFields(false).fields);
    }

    /** Such as AveRSS, MaxRSS, MaxRSSNode and MaxRSSTask. */
    private void addFamily(
            String noun, Quantity quantity, Statistic extreme, int aveWidth, int width, int nodeWidth, int taskWidth) {
        boolean least = extreme == Statistic.MIN;
        String name = extreme.word + noun;
        addSingle("Ave" + noun, aveWidth, quantity, Statistic.AVE);
        addSingle(name, width, quantity, extreme);
        addSingle(name + "Node", nodeWidth, quantity, least ? Statistic.MIN_NODE : Statistic.MAX_NODE);
        addSingle(name + "Task", taskWidth, quantity, least ? Statistic.MIN_TASK : Statistic.MAX_TASK);
    }

    private void addSingle(String name, int width, Quantity quantity, Statistic statistic) {
        boolean inMiB = diskInMiB && (quantity == Quantity.READ || quantity == Quantity.WRITTEN);
        add(
                name,
                width,
                step -> statistic.of(
                        quantity,
                        step.usage(),
                        value -> inMiB ? mebibytes(value, step.sizes()) : amount(quantity, value, step.sizes())));
    }

    private void addTres(String prefix, List<Quantity> quantities) {
        for (Statistic statistic : Statistic.values()) {
            String name = prefix + statistic.word;
            add(name, name.length(), step -> tresList(quantities, statistic, step));
        }
    }

    private void add(String name, int width, Function<Measured, String> cell) {
        fields.add(Field.text(name, width, step -> step.usage().tasks() == 0 ? "" : cell.apply(step)));
    }

    private static String tresList(List<Quantity> quantities, Statistic statistic, Measured step) {
        var items = new ArrayList<String>();
        for (Quantity quantity : quantities) {
            if (quantity.tres.equals(FABRIC) && step.usage().fabric() == null) continue;
            items.add(quantity.tres + "="
                    + statistic.of(quantity, step.usage(), value -> amount(quantity, value, step.sizes())));
        }
        if (!statistic.namesPlace()) items.add("energy=0");
        return items.stream().sorted().collect(Collectors.joining(","));
    }

    private static String amount(Quantity quantity, long value, SizeStyle sizes) {
        return quantity == Quantity.CPU ? Durations.padded(Duration.ofMillis(value)) : sizes.formatBytes(value);
    }

    private static String mebibytes(long bytes, SizeStyle sizes) {
        double mib = (double) bytes / MIB;
        return bytes == 0 || bytes > MIB ? sizes.format(mib, SizeUnit.MIB) : String.format(Locale.ROOT, "%.2fM", mib);
    }
}
