package sluice.cli.table;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** The chosen columns with their widths. Widths count bytes, as Slurm's do, and a longer value is cut. */
public record Layout<T>(List<Field<T>> fields) {
    private static final String NOT_SET = "(null)";
    private static final int PIECE_BYTES = 32 * 1024;

    /** A width of 0 takes what the value needs. A field without a column is its suffix alone. */
    public record Field<T>(@Nullable Column<T> column, int width, boolean right, String suffix) {
        static <T> Field<T> literal(String text) {
            return new Field<>(null, 0, false, text);
        }
    }

    public Layout {
        fields = List.copyOf(fields);
        if (fields.stream().mapToLong(Field::width).sum() > Columns.MAX_ROW_WIDTH) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The widths in a format may add up to at most " + Columns.MAX_ROW_WIDTH + ".",
                    "Leave a width out to get the whole value.");
        }
    }

    public List<Column<T>> columns() {
        var columns = new ArrayList<Column<T>>();
        for (Field<T> field : fields) {
            Column<T> column = field.column();
            if (column != null) columns.add(column);
        }
        return columns;
    }

    public String header() {
        var lines = new Lines();
        for (Field<T> field : fields) {
            Column<T> column = field.column();
            if (column != null) fit(column.header(), field, (char) 0, lines);
            lines.append(field.suffix());
        }
        lines.append("\n");
        return Text.decode(lines.take());
    }

    public String line(T row) {
        var lines = new Lines();
        appendLine(row, lines);
        return Text.decode(lines.take());
    }

    /** Prints a line a row, some hundreds at a time. */
    void print(Stream<T> rows, Consumer<byte[]> out) {
        var lines = new Lines();
        rows.forEachOrdered(row -> {
            appendLine(row, lines);
            if (lines.sizeBytes() >= PIECE_BYTES) out.accept(lines.take());
        });
        out.accept(lines.take());
    }

    private void appendLine(T row, Lines lines) {
        for (int i = 0; i < fields.size(); i++) {
            Field<T> field = fields.get(i);
            Column<T> column = field.column();
            if (column != null) fit(orNotSet(column.cell().apply(row), field.width()), field, column.mark(), lines);
            lines.append(field.suffix());
        }
        lines.append("\n");
    }

    /** C's printf, and so Slurm, prints the word for a missing value whole or not at all. */
    private static String orNotSet(@Nullable String value, int width) {
        if (value != null) return value;
        return width == 0 || width >= NOT_SET.length() ? NOT_SET : "";
    }

    private static void fit(String value, Field<?> field, char mark, Lines lines) {
        int start = lines.sizeBytes();
        lines.append(value);
        if (field.width() > 0) lines.fit(start, field.width(), field.right(), mark);
    }
}
