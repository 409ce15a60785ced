package sluice.cli.report;

import java.util.function.Function;

/**
 * One column of a report.
 *
 * @param name what a format list calls it
 * @param width in bytes, as Slurm counts; negative to align left, and 0 for no padding or cutting
 */
public record Field<R>(String name, String heading, int width, Overflow overflow, Function<R, String> cell) {
    /** What becomes of a value that is wider than its column. */
    public enum Overflow {
        /** It is cut, and ends in a plus sign. */
        MARKED,
        CUT,
        /** It pushes the rest of the row along, since part of a number would mislead. */
        KEPT
    }

    public static <R> Field<R> text(String name, int width, Function<R, String> cell) {
        return new Field<>(name, name, width, Overflow.MARKED, cell);
    }

    public static <R> Field<R> number(String name, int width, Function<R, String> cell) {
        return new Field<>(name, name, width, Overflow.KEPT, cell);
    }

    public static <R> Field<R> date(String name, int width, Function<R, String> cell) {
        return new Field<>(name, name, width, Overflow.CUT, cell);
    }

    /** A field that nothing here ever sets. */
    public static <R> Field<R> blank(String name, int width) {
        return text(name, width, _ -> "");
    }

    public Field<R> headed(String newHeading) {
        return new Field<>(name, newHeading, width, overflow, cell);
    }

    public Field<R> sized(int newWidth) {
        return new Field<>(name, heading, newWidth, overflow, cell);
    }

    /** The same field for rows that hold one of these. */
    public <T> Field<T> within(Function<T, R> part) {
        return new Field<>(name, heading, width, overflow, part.andThen(cell));
    }
}
