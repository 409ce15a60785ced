package sluice.cli.table;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** The chosen columns with their widths. Widths count bytes, as Slurm's do, and a longer value is cut. */
public record Layout<T>(List<Field<T>> fields) {
    private static final String NOT_SET = "(null)";
    private static final int USUAL_LINE_CHARS = 128;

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
        var line = new StringBuilder();
        for (Field<T> field : fields) {
            Column<T> column = field.column();
            if (column != null) fit(column.header(), field, (char) 0, line);
            line.append(field.suffix());
        }
        return line.append('\n').toString();
    }

    public String line(T row) {
        var line = new StringBuilder(USUAL_LINE_CHARS);
        for (Field<T> field : fields) {
            Column<T> column = field.column();
            if (column != null) fit(orNotSet(column.cell().apply(row), field.width()), field, column.mark(), line);
            line.append(field.suffix());
        }
        return line.append('\n').toString();
    }

    /** C's printf, and so Slurm, prints the word for a missing value whole or not at all. */
    private static String orNotSet(@Nullable String value, int width) {
        if (value != null) return value;
        return width == 0 || width >= NOT_SET.length() ? NOT_SET : "";
    }

    private static void fit(String value, Field<?> field, char mark, StringBuilder line) {
        int width = field.width();
        int padding = width == 0 ? 0 : width - byteLength(value);
        if (padding < 0) {
            boolean marked = mark != 0 && value.charAt(value.length() - 1) == mark;
            line.append(Text.decode(Text.encode(value), 0, marked ? width - 1 : width));
            if (marked) line.append(mark);
        } else if (field.right()) {
            line.repeat(' ', padding).append(value);
        } else {
            line.append(value).repeat(' ', padding);
        }
    }

    private static int byteLength(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) > Byte.MAX_VALUE) return Text.encode(value).length;
        }
        return value.length();
    }
}
