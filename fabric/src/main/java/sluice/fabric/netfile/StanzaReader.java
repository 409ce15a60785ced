package sluice.fabric.netfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Guid;
import sluice.model.text.Excerpt;

/** Cuts a file into stanzas. Lines of other kinds (headings of chassis, a shell's prompt, the tool's warnings) are passed over. */
final class StanzaReader {
    private static final String GUID = "(?:\\((?:0x)?(\\p{XDigit}{1,16})\\))?";
    private static final String PORT = "\\[(\\d{1,3})\\]\\s*+(?:\\[ext \\d{1,3}\\])?\\s*+" + GUID;
    private static final Pattern SETTING =
            Pattern.compile("(sysimg|switch|ca|hca|rt)guid=(?:0x)?(\\p{XDigit}{1,16})" + GUID);
    private static final Pattern HEAD_START = Pattern.compile("(?:Switch|Ca|Hca|Rt)\\s++\\d");
    private static final Pattern HEAD = Pattern.compile("(\\w++)\\s++(\\d{1,3})\\s++\"([^\"]++)\"");
    private static final Pattern CABLE = Pattern.compile(PORT + "\\s*+\"([^\"]++)\"\\s*+" + PORT);
    private static final Pattern CABLE_START = Pattern.compile("\\[\\d*+(?:\\]|$)");

    private final Faults faults;
    private final List<Stanza> stanzas = new ArrayList<>();
    private final Map<String, Guid> settings = new HashMap<>();
    private @Nullable Stanza current;
    private int number;

    StanzaReader(Faults faults) {
        this.faults = faults;
    }

    List<Stanza> read(String text) {
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            number++;
            String line = lines.next().strip();
            if (CABLE_START.matcher(line).lookingAt()) cable(line);
            else if (HEAD_START.matcher(line).lookingAt()) head(line);
            else setting(line);
        }
        return stanzas;
    }

    private void setting(String line) {
        Matcher setting = SETTING.matcher(line);
        if (!setting.lookingAt()) return;
        current = null;
        settings.put(setting.group(1).equals("sysimg") ? "system" : "device", guid(setting.group(2)));
        if (setting.group(3) != null) settings.put("port", guid(setting.group(3)));
    }

    private void head(String line) {
        Matcher head = HEAD.matcher(line);
        if (head.lookingAt()) {
            current = new Stanza(
                    number,
                    kind(head.group(1)),
                    head.group(3),
                    Integer.parseInt(head.group(2)),
                    settings.get("device"),
                    settings.get("port"),
                    settings.get("system"),
                    Remark.of(line.substring(head.end())),
                    new ArrayList<>());
            stanzas.add(current);
        } else {
            current = null;
            faults.leftOut(number, Excerpt.of(line) + " is not a whole device");
        }
        settings.clear();
    }

    private void cable(String line) {
        Matcher cable = CABLE.matcher(line);
        if (!cable.lookingAt()) faults.leftOut(number, Excerpt.of(line) + " is not a whole cable");
        else if (current == null) faults.leftOut(number, "its cable belongs to no device");
        else {
            current.cables()
                    .add(new Stanza.Cable(
                            number,
                            Integer.parseInt(cable.group(1)),
                            cable.group(2) == null ? null : guid(cable.group(2)),
                            cable.group(3),
                            Integer.parseInt(cable.group(4)),
                            cable.group(5) == null ? null : guid(cable.group(5)),
                            Remark.of(line.substring(cable.end()))));
        }
    }

    private static Device.Kind kind(String word) {
        return switch (word) {
            case "Switch" -> Device.Kind.SWITCH;
            case "Rt" -> Device.Kind.ROUTER;
            default -> Device.Kind.ADAPTER;
        };
    }

    private static Guid guid(String digits) {
        return new Guid(Long.parseUnsignedLong(digits, 16));
    }
}
