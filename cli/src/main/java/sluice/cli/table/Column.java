package sluice.cli.table;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Text;

/**
 * One column. The row feeds -o, -O, the header, sorting and the help on formats.
 *
 * @param letter {@link #NO_LETTER} if only -O can ask for it
 * @param names what -O calls it, the usual spelling first
 * @param cell null stands for a value that is not set
 * @param order null to sort by the cell's text
 * @param mark a last character of the cell that survives when the cell is cut; 0 for none
 */
public record Column<T>(
        char letter,
        List<String> names,
        String header,
        Function<T, @Nullable String> cell,
        @Nullable Comparator<T> order,
        char mark) {
    public static final char NO_LETTER = 0;

    /** {@code names} are separated by spaces. */
    public static <T> Column<T> text(char letter, String names, String header, Function<T, @Nullable String> cell) {
        return new Column<>(letter, Text.split(names, ' '), header, cell, null, (char) 0);
    }

    public static <T> Column<T> text(String names, String header, Function<T, @Nullable String> cell) {
        return text(NO_LETTER, names, header, cell);
    }

    public static <T> Column<T> number(char letter, String names, String header, ToLongFunction<T> value) {
        return Column.<T>text(letter, names, header, row -> Long.toString(value.applyAsLong(row)))
                .sortedBy(value);
    }

    public static <T> Column<T> number(String names, String header, ToLongFunction<T> value) {
        return number(NO_LETTER, names, header, value);
    }

    /** A column about something that Sluice lacks, which always shows what Slurm shows when that is not in use. */
    public static <T> Column<T> unset(char letter, String names, String header, @Nullable String shown) {
        return text(letter, names, header, _ -> shown);
    }

    public static <T> Column<T> unset(String names, String header, @Nullable String shown) {
        return unset(NO_LETTER, names, header, shown);
    }

    public Column<T> sortedBy(ToLongFunction<T> key) {
        return sortedAs(Comparator.comparingLong(key));
    }

    public Column<T> sortedAs(Comparator<T> ascending) {
        return new Column<>(letter, names, header, cell, ascending, mark);
    }

    public Column<T> keeping(char lastCharacter) {
        return new Column<>(letter, names, header, cell, order, lastCharacter);
    }

    public Comparator<T> ascending() {
        return order != null ? order : Comparator.comparing(row -> Objects.requireNonNullElse(cell.apply(row), ""));
    }
}
