package sluice.cli.table;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import sluice.cli.command.Exit;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** All the columns of one kind of row, and the grammars of -o, -O and -S that choose among them. */
public final class Columns<T> {
    /** Far more than any value needs, and small enough that a row cannot exhaust the daemon's memory. */
    public static final int MAX_ROW_WIDTH = 1 << 20;

    private static final int DEFAULT_FIELD_WIDTH = 20;

    private final List<Column<T>> columns;
    private final String everything;
    private final Map<Character, Column<T>> byLetter = new HashMap<>();
    private final Map<String, Column<T>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** {@code everything} is the format that {@code %all} stands for. */
    public Columns(List<Column<T>> columns, String everything) {
        this.columns = List.copyOf(columns);
        this.everything = everything;
        for (Column<T> column : columns) {
            boolean taken = column.letter() != Column.NO_LETTER && byLetter.put(column.letter(), column) != null;
            for (String name : column.names()) taken |= byName.put(name, column) != null;
            if (taken) throw new IllegalArgumentException("Two columns answer to " + column.names());
        }
    }

    public List<Column<T>> all() {
        return columns;
    }

    /**
     * Reads -o: text with {@code %[.][width]letter} in it. As in Slurm, an unknown letter is reported to {@code unknown}
     * and then printed as it was written.
     */
    public Layout<T> byLetters(String format, Consumer<String> unknown) {
        String text = format.equalsIgnoreCase("%all") ? everything : format;
        int first = text.indexOf('%');
        if (first < 0) return new Layout<>(List.of(Layout.Field.literal(text)));
        var fields = new ArrayList<Layout.Field<T>>();
        if (first > 0) fields.add(Layout.Field.literal(text.substring(0, first)));
        for (String item : Text.split(text.substring(first), '%')) {
            Width width = Width.read(item);
            String rest = item.substring(width.end());
            Column<T> column = rest.isEmpty() ? null : byLetter.get(rest.charAt(0));
            if (column == null) {
                unknown.accept(rest.isEmpty() ? "" : Character.toString(rest.codePointAt(0)));
                fields.add(Layout.Field.literal("%" + item));
            } else {
                fields.add(new Layout.Field<>(column, width.bytes(), width.right(), rest.substring(1)));
            }
        }
        return new Layout<>(fields);
    }

    /** Reads -O: {@code name[:[.][width][suffix]],...}. An unknown name is reported to {@code unknown} and left out. */
    public Layout<T> byNames(String format, Consumer<String> unknown) {
        var fields = new ArrayList<Layout.Field<T>>();
        for (String item : Text.split(format, ',')) {
            int colon = item.indexOf(':');
            String name = colon < 0 ? item : item.substring(0, colon);
            Column<T> column = byName.get(name);
            if (column != null) {
                fields.add(
                        colon < 0
                                ? new Layout.Field<>(column, DEFAULT_FIELD_WIDTH, false, "")
                                : sized(column, item.substring(colon + 1)));
            } else if (name.equalsIgnoreCase("all")) {
                fields.addAll(byLetters(everything, unknown).fields());
            } else {
                unknown.accept(name);
            }
        }
        return new Layout<>(fields);
    }

    private Layout.Field<T> sized(Column<T> column, String size) {
        boolean negative = size.matches("(?s)-\\d.*");
        String unsigned = negative ? size.substring(1) : size;
        Width width = Width.read(unsigned);
        String suffix = unsigned.substring(width.end());
        // To Slurm a negative width means the whole value and one space.
        if (negative) return new Layout.Field<>(column, 0, false, " " + suffix);
        return new Layout.Field<>(column, width.bytes(), width.right(), suffix);
    }

    /**
     * Reads -S: letters or names, separated by commas, each perhaps after {@code +} or {@code -}.
     *
     * @param special keys that are not columns, such as sinfo's {@code #P}
     */
    public Comparator<T> order(String keys, Map<String, Comparator<T>> special) {
        var orders = new LinkedHashMap<String, Comparator<T>>();
        for (String item : Text.split(keys, ',')) {
            boolean descending = item.startsWith("-");
            String key = descending || item.startsWith("+") ? item.substring(1) : item;
            Comparator<T> ascending = special.containsKey(key)
                    ? special.get(key)
                    : sortColumn(key).ascending();
            orders.putIfAbsent(key, descending ? ascending.reversed() : ascending);
        }
        return orders.values().stream().reduce(Comparator::thenComparing).orElse((_, _) -> 0);
    }

    private Column<T> sortColumn(String key) {
        Column<T> column = key.length() == 1 ? byLetter.get(key.charAt(0)) : byName.get(key);
        if (column != null) return column;
        throw Exit.error(1, "Invalid sort specification: " + key)
                .explained("Sort by the letters of -o or the names of -O; --helpformat and --helpFormat list them.");
    }

    /** For --helpformat. */
    public String describeLetters() {
        return columns.stream()
                .filter(column -> column.letter() != Column.NO_LETTER)
                .sorted(Comparator.comparingInt(Column::letter))
                .map(column -> "%" + column.letter() + "  " + column.header() + "\n")
                .collect(Collectors.joining());
    }

    /** For --helpFormat. */
    public String describeNames() {
        return byName.keySet().stream().map(name -> name + "\n").collect(Collectors.joining());
    }

    /** {@code [.][digits]} at the start of a text, and where that ends. */
    private record Width(boolean right, int bytes, int end) {
        static Width read(String text) {
            int start = text.startsWith(".") ? 1 : 0;
            int end = Digits.end(text, start);
            long bytes = end == start ? 0 : Digits.value(text.substring(start, end));
            return new Width(start == 1, (int) Math.min(bytes, MAX_ROW_WIDTH + 1L), end);
        }
    }
}
