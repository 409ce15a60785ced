package sluice.cli.report;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import sluice.cli.command.Option;

/** How a report is laid out, as its options say. */
public final class Layout {
    boolean headed = true;
    boolean parsable;
    boolean endsWithDelimiter;
    String delimiter = "|";

    /** -n, -p and -P, for a command whose settings hold a layout, after its {@code own} options. */
    public static <S> List<Option<S>> optionsAfter(List<Option<S>> own, Function<S, Layout> part) {
        Stream<Option<Layout>> shared = Stream.of(
                Option.flag('n', "noheader", "leave out the heading", layout -> layout.headed = false),
                Option.flag('p', "parsable", "end every value with |, and pad none", layout -> layout.delimit(true)),
                Option.flag('P', "parsable2", "put | between values, and pad none", layout -> layout.delimit(false)));
        return Stream.concat(own.stream(), shared.map(option -> option.within(part)))
                .toList();
    }

    private void delimit(boolean afterLast) {
        parsable = true;
        endsWithDelimiter = afterLast;
    }

    public boolean headed() {
        return headed;
    }

    public void useDelimiter(String text) {
        delimiter = text;
    }
}
