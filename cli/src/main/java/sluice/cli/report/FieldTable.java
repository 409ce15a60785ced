package sluice.cli.report;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.cli.command.Exit;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** The fields that a command offers. A name may be cut short and in any case; the first field that it fits wins. */
public final class FieldTable<R> {
    public static final int MAX_WIDTH = 65_535;

    private static final int NAMES_PER_LINE = 4;
    private static final Pattern WIDTH = Pattern.compile("-?\\d+");

    private final List<Field<R>> fields;
    private final Function<String, Exit> unknown;

    /** {@code unknown} gives the command's own words for a name that fits no field. */
    public FieldTable(List<Field<R>> fields, Function<String, Exit> unknown) {
        this.fields = List.copyOf(fields);
        this.unknown = unknown;
    }

    /** A table that refuses an unknown name as sacct, sstat and sshare do. */
    public FieldTable(List<Field<R>> fields) {
        this(
                fields,
                name -> Exit.error(1, "Invalid field requested: \"" + name + "\"")
                        .explained("--helpformat lists the fields."));
    }

    public List<Field<R>> all() {
        return fields;
    }

    /** Reads {@code name[%width],...}. */
    public List<Field<R>> select(String format) {
        return Text.split(format, ',').stream()
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(this::field)
                .toList();
    }

    private Field<R> field(String item) {
        int percent = item.indexOf('%');
        if (percent < 0) return named(item);
        return named(item.substring(0, percent)).sized(width(item.substring(percent + 1)));
    }

    private Field<R> named(String name) {
        for (Field<R> field : fields) {
            if (field.name().regionMatches(true, 0, name, 0, name.length())) return field;
        }
        throw unknown.apply(name);
    }

    private static int width(String text) {
        Matcher number = WIDTH.matcher(text);
        if (!number.lookingAt()) return 0;
        boolean left = text.startsWith("-");
        long width = Digits.value(number.group().substring(left ? 1 : 0));
        if (width > MAX_WIDTH) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "A column may be at most " + MAX_WIDTH + " characters wide.",
                    "--parsable2 prints every value whole.");
        }
        return (int) (left ? -width : width);
    }

    /** The text of --helpformat. */
    public String listing() {
        var text = new StringBuilder();
        for (int i = 0; i < fields.size(); i++) {
            boolean endsLine = (i + 1) % NAMES_PER_LINE == 0 || i + 1 == fields.size();
            text.append("%-19s".formatted(fields.get(i).name())).append(endsLine ? '\n' : ' ');
        }
        return text.toString();
    }
}
