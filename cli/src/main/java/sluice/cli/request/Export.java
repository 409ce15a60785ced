package sluice.cli.request;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The value of --export: which of the caller's variables a job or a step gets. Those named SLURM_* always pass.
 *
 * @param all every one of the caller's
 * @param login start from the variables of the user's login shell
 * @param items each a name to pass on, or {@code NAME=value}
 */
public record Export(boolean all, boolean login, List<String> items) {
    public static final Export ALL = new Export(true, false, List.of());

    public static Export parse(String text) {
        if (text.isEmpty()) return ALL;
        if (text.equalsIgnoreCase("NIL")) return new Export(false, false, List.of());
        List<String> items = split(text);
        boolean all = items.stream().anyMatch("ALL"::equalsIgnoreCase);
        return new Export(
                all,
                !all,
                items.stream()
                        .filter(item -> !item.equalsIgnoreCase("ALL") && !item.equalsIgnoreCase("NONE"))
                        .toList());
    }

    /** The variables that pass, in a new map. A value given in the list beats the caller's. */
    public Map<String, String> choose(Map<String, String> callers) {
        Map<String, String> chosen = new LinkedHashMap<>(callers);
        if (!all) chosen.keySet().removeIf(name -> !name.startsWith("SLURM_") && !items.contains(name));
        for (String item : items) {
            int equals = item.indexOf('=');
            if (equals > 0) chosen.put(item.substring(0, equals), item.substring(equals + 1));
        }
        return chosen;
    }

    /** Cuts at commas. Quotes around a value or a whole item protect them; as in Slurm, only the latter are dropped. */
    private static List<String> split(String text) {
        var items = new ArrayList<String>();
        var item = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean opens = (c == '"' || c == '\'') && (item.isEmpty() || item.indexOf("=") == item.length() - 1);
            int closing = opens ? text.indexOf(c, i + 1) : -1;
            if (closing > 0) {
                item.append(item.isEmpty() ? text.substring(i + 1, closing) : text.substring(i, closing + 1));
                i = closing;
            } else if (c == ',') {
                items.add(item.toString());
                item.setLength(0);
            } else {
                item.append(c);
            }
        }
        items.add(item.toString());
        items.removeIf(String::isEmpty);
        return items;
    }
}
