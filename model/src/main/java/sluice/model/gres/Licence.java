package sluice.model.gres;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** So many of a licence, which belongs to the whole cluster. */
public record Licence(String name, int count) {
    private static final Pattern ITEM = Pattern.compile("([^\\s:*=|]+)(?:[:*=](\\d{1,9}))?");

    /** Reads {@code name[@server][:count],...}. The counts of a repeated name are added up. */
    public static List<Licence> parseList(String text) {
        var counts = new LinkedHashMap<String, Integer>();
        for (String item : Text.split(text.replace(';', ','), ',')) {
            Matcher matcher = ITEM.matcher(item);
            if (!matcher.matches()) throw malformed(item);
            long count = matcher.group(2) == null ? 1 : Digits.value(matcher.group(2));
            long total = count + counts.getOrDefault(matcher.group(1), 0);
            if (total > Integer.MAX_VALUE) throw malformed(text);
            counts.put(matcher.group(1), (int) total);
        }
        return counts.entrySet().stream()
                .map(entry -> new Licence(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** The reverse of {@link #parseList}. */
    public static String format(List<Licence> list) {
        return list.stream().map(Licence::toString).collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return name + ":" + count;
    }

    private static Refused malformed(String text) {
        return new Refused(
                Code.INVALID_LICENSE,
                Excerpt.of(text) + " is not a licence and a count.",
                "Write it like matlab:2,ansys.");
    }
}
