package sluice.cli.table;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.JsonOption;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerGone;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.PacedOutput;
import sluice.cli.terminal.Terminal;
import sluice.model.size.SizeStyle;
import sluice.model.text.Digits;
import sluice.model.time.TimeStyle;

/** The options that squeue and sinfo share, and the frame around their rows: cluster, date, header and repetition. */
public final class Listing {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.US);

    private @Nullable String letters;
    private @Nullable String names;
    private @Nullable String sort;
    private @Nullable String clusters;
    private boolean header = true;
    private boolean detailed;
    private boolean verbose;
    private boolean json;
    private boolean hiddenToo;
    private SizeStyle sizes = SizeStyle.EXACT;
    private long iterateSeconds;

    /** {@code prefix} starts the names of the command's variables, as in SQUEUE_SORT. */
    public static List<Option<Listing>> options(String prefix, Columns<?> columns) {
        return List.of(
                Option.<Listing>flag('a', "all", "include hidden partitions", l -> l.hiddenToo = true)
                        .variable(prefix + "_ALL"),
                Option.flag(
                        Option.NO_LETTER, "hide", "leave hidden partitions out, as is usual", l -> l.hiddenToo = false),
                Option.<Listing>value('M', "clusters", "NAMES", "this cluster's name, or all", (l, v) -> l.clusters = v)
                        .alias("cluster")
                        .variable("SLURM_CLUSTERS"),
                Option.<Listing>value('o', "format", "FORMAT", "columns as %[.][width]letter", (l, v) -> l.letters = v)
                        .variable(prefix + "_FORMAT"),
                Option.<Listing>value(
                                'O',
                                "Format",
                                "FIELDS",
                                "columns as name[:[.][width][suffix]],...",
                                (l, v) -> l.names = v)
                        .variable(prefix + "_FORMAT2"),
                Option.flag(Option.NO_LETTER, "helpformat", "list the letters of -o", _ -> {
                    throw Exit.printing(columns.describeLetters());
                }),
                Option.flag(Option.NO_LETTER, "helpFormat", "list the names of -O", _ -> {
                    throw Exit.printing(columns.describeNames());
                }),
                Option.value('i', "iterate", "SECONDS", "list again and again, this far apart", Listing::iterate),
                JsonOption.of(l -> l.json = true),
                Option.flag('l', "long", "more columns, under the date", l -> l.detailed = true),
                Option.flag(Option.NO_LETTER, "noconvert", "keep sizes in MiB", l -> l.sizes = SizeStyle.UNCONVERTED),
                Option.flag('h', "noheader", "print no header", l -> l.header = false),
                Option.<Listing>value(
                                'S',
                                "sort",
                                "KEYS",
                                "sort by these letters; - before one reverses it",
                                (l, v) -> l.sort = v)
                        .variable(prefix + "_SORT"),
                Option.flag('v', "verbose", "print the date above the header", l -> l.verbose = true),
                Option.<Listing>harmless(Option.NO_LETTER, "federation", Option.Argument.NONE, "there is no federation")
                        .variable(prefix + "_FEDERATION"),
                Option.<Listing>harmless(Option.NO_LETTER, "local", Option.Argument.NONE, "everything is local")
                        .variable(prefix + "_LOCAL"),
                Option.unsupported(
                        Option.NO_LETTER, "yaml", Option.Argument.OPTIONAL, "use --json, which YAML parsers read too"));
    }

    private void iterate(String seconds) {
        iterateSeconds = Digits.value(seconds);
        if (iterateSeconds <= 0) {
            throw Exit.error(1, "--iterate=" + seconds + "\n").explained("Give a whole number of seconds, 1 or more.");
        }
    }

    /** Applies the variables and then the arguments, whose -o or -O replaces the variables' either. Returns the operands. */
    public <S> List<String> parse(Context context, OptionTable<S> table, S settings) {
        Invocation invocation = context.invocation();
        OptionTable.Scanned<S> scanned = table.scan(invocation.arguments(), OptionTable.Operands.ANYWHERE);
        table.fromVariables(invocation.environment()).forEach(given -> given.applyTo(settings));
        Set<Character> formats = scanned.options().stream()
                .map(given -> given.option().letter())
                .filter(letter -> letter == 'o' || letter == 'O')
                .collect(Collectors.toSet());
        if (formats.size() > 1) throw Exit.error(1, "-O (--Format) is incompatible with -o (--format)");
        if (formats.contains('O')) letters = null;
        scanned.options().forEach(given -> given.applyTo(settings));
        if (clusters != null) ClusterNames.check(context, clusters);
        return scanned.operands();
    }

    public boolean detailed() {
        return detailed;
    }

    public boolean header() {
        return header;
    }

    public boolean json() {
        return json;
    }

    public SizeStyle sizes() {
        return sizes;
    }

    public boolean hiddenToo() {
        return hiddenToo;
    }

    public Optional<String> sort() {
        return Optional.ofNullable(sort);
    }

    /** The caller's choice of columns, else {@code usual}. Each of the two is told of the columns that do not exist. */
    public <T> Layout<T> layout(
            Columns<T> columns, String usual, Consumer<String> unknownLetter, Consumer<String> unknownName) {
        if (letters == null && names != null) return columns.byNames(names, unknownName);
        return columns.byLetters(letters == null ? usual : letters, unknownLetter);
    }

    /** Prints the listing once, or with --iterate until the caller goes. */
    public <T> void print(Context context, Layout<T> layout, Supplier<Stream<T>> rows) {
        repeat(context, () -> {
            Stream<T> all = rows.get();
            layout.print(all, begin(context, layout)::write);
        });
    }

    /** The same, for rows that are all in memory: a reader that stalls then keeps only their packed text alive. */
    public <T> void printPacked(Context context, Layout<T> layout, Supplier<Stream<T>> rows) {
        repeat(context, () -> {
            var text = new PackedText();
            layout.print(rows.get(), text::add);
            text.drainTo(begin(context, layout)::write);
        });
    }

    /** Runs {@code report} once, or with --iterate until the caller goes. */
    public void repeat(Context context, Runnable report) {
        if (iterateSeconds == 0) {
            report.run();
            return;
        }
        Terminal terminal = context.terminal();
        var gone = new CountDownLatch(1);
        terminal.listen(event -> {
            if (event instanceof CallerEvent.Gone) gone.countDown();
        });
        // One more listing does no harm, so the caller may wait out a restart of the daemon.
        terminal.remember("iterating", "yes");
        try {
            do {
                report.run();
                terminal.out("\n");
                terminal.flush();
            } while (!gone.await(iterateSeconds, TimeUnit.SECONDS));
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new ClusterStopping();
        }
        throw new CallerGone();
    }

    private PacedOutput begin(Context context, Layout<?> layout) {
        var out = new PacedOutput(context.terminal());
        if (header) {
            if (detailed || verbose || iterateSeconds > 0) {
                ZoneId zone = TimeStyle.of(context.invocation().environment()).zone();
                out.print(DATE.format(context.clock().instant().atZone(zone)) + "\n");
            }
            if (clusters != null)
                out.print("CLUSTER: " + context.cluster().config().name() + "\n");
            out.print(layout.header());
        }
        return out;
    }
}
