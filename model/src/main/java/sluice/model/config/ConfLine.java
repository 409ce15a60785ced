package sluice.model.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/**
 * One line of slurm.conf, with its continuations joined and its comment gone.
 *
 * @param place the file and the line number, as in {@code slurm.conf:12}
 * @param settings never empty
 */
record ConfLine(String place, List<Setting> settings) {
    record Setting(String key, String value) {}

    // White space after = belongs to it unless another key follows, in which case the value is empty.
    private static final Pattern SETTING = Pattern.compile(
            "\\s*+([\\w.]++)\\s*+=(?:\\s*+\"([^\"]*+)\"|(?=\\s++[\\w.]++=)|\\s*+(?!\")(\\S*+))(?=\\s|$)");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Z}\\p{Cf}&&[^ ]]");

    /** The text must not be blank. */
    static ConfLine parse(String place, String text) {
        Matcher invisible = INVISIBLE.matcher(text.replaceAll("\"[^\"]*+\"", ""));
        if (invisible.find()) {
            int character = invisible.group().codePointAt(0);
            throw new Refused(
                    Code.BAD_VALUE,
                    "The line has a non-breaking space or a like character that cannot be seen: U+%04X %s."
                            .formatted(character, Character.getName(character)),
                    "Replace it with a plain space; copying from a web page leaves these behind.");
        }
        var settings = new ArrayList<Setting>();
        Matcher setting = SETTING.matcher(text);
        for (int at = 0; at < text.length(); at = setting.end()) {
            if (!setting.region(at, text.length()).lookingAt()) {
                throw new Refused(
                        Code.BAD_VALUE,
                        Excerpt.of(text.substring(at).strip()) + " is not a Key=value setting.",
                        "Put a value that has spaces between double quotes, and # before a comment.");
            }
            String value = setting.group(2) != null ? setting.group(2) : setting.group(3);
            settings.add(new Setting(setting.group(1), value == null ? "" : value));
        }
        return new ConfLine(place, List.copyOf(settings));
    }

    /** The first setting, whose key says what kind of line this is. */
    Setting head() {
        return settings.getFirst();
    }

    List<Setting> rest() {
        return settings.subList(1, settings.size());
    }
}
