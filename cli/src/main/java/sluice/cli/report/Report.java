package sluice.cli.report;

import java.util.List;
import java.util.function.Function;
import sluice.cli.terminal.PacedOutput;
import sluice.cli.terminal.Terminal;
import sluice.model.text.Text;

/** Prints a table a row at a time. Whatever its length, the daemon holds only one piece of it. */
public final class Report<R> {
    private final PacedOutput output;
    private final Layout layout;
    private final List<Field<R>> fields;

    /** Prints the heading, if there is to be one. */
    public Report(Terminal terminal, Layout layout, List<Field<R>> fields) {
        this.output = new PacedOutput(terminal);
        this.layout = layout;
        this.fields = fields;
        if (!layout.headed) return;
        print(field -> fit(field.heading(), field.width(), Field.Overflow.CUT));
        if (!layout.parsable)
            print(field -> "-".repeat(field.width() == 0 ? field.heading().length() : Math.abs(field.width())));
    }

    public void add(R row) {
        print(field -> fit(field.cell().apply(row), field.width(), field.overflow()));
    }

    private void print(Function<Field<R>, String> cell) {
        var line = new StringBuilder();
        String separator = layout.parsable ? layout.delimiter : " ";
        for (Field<R> field : fields) line.append(cell.apply(field)).append(separator);
        if (layout.parsable && !layout.endsWithDelimiter && !fields.isEmpty()) {
            line.setLength(line.length() - separator.length());
        }
        output.print(line.append('\n').toString());
    }

    private String fit(String value, int signedWidth, Field.Overflow overflow) {
        if (layout.parsable || signedWidth == 0) return value;
        int width = Math.abs(signedWidth);
        byte[] bytes = Text.encode(value);
        if (bytes.length <= width) {
            String padding = " ".repeat(width - bytes.length);
            return signedWidth < 0 ? value + padding : padding + value;
        }
        return switch (overflow) {
            case MARKED -> Text.decode(bytes, 0, width - 1) + "+";
            case CUT -> Text.decode(bytes, 0, width);
            case KEPT -> value;
        };
    }
}
