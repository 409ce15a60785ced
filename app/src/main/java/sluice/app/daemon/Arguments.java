package sluice.app.daemon;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** The options and operands of a verb that runs without a daemon. */
public final class Arguments {
    private final String synopsis;
    private final Map<String, String> given = new HashMap<>();
    private final List<String> operands = new ArrayList<>();

    /** The synopsis, such as {@code sluice up [--config FILE] [--detect]}, is also what tells which options exist. */
    public Arguments(String synopsis, List<String> arguments) {
        this.synopsis = synopsis;
        List<String> grammar = List.of(synopsis.replaceAll("[\\[\\]()|]", " ").split(" +", -1));
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            if (!word.startsWith("-")) {
                operands.add(word);
                continue;
            }
            boolean attached = word.matches("-\\w.+") && grammar.contains(word.substring(0, 2));
            String[] parts = attached ? new String[] {word.substring(0, 2), word.substring(2)} : word.split("=", 2);
            String option = parts[0];
            int at = grammar.indexOf(option);
            if (at < 0) throw misuse("`sluice " + grammar.get(1) + "` has no option " + Excerpt.of(option) + ".");
            boolean takesValue = at + 1 < grammar.size() && grammar.get(at + 1).matches("[A-Z].*");
            if (!takesValue && parts.length > 1) throw misuse(option + " takes no value.");
            String value = parts.length > 1 ? parts[1] : takesValue && words.hasNext() ? words.next() : "";
            if (takesValue && value.isEmpty()) throw misuse(option + " needs its " + grammar.get(at + 1) + ".");
            given.put(option, value);
        }
    }

    public boolean has(String option) {
        return given.containsKey(option);
    }

    public Optional<String> value(String option) {
        return Optional.ofNullable(given.get(option));
    }

    /** A node's name. The controller has the last word on it. */
    public Optional<String> name(String option) {
        value(option).filter(name -> !name.matches("[A-Za-z0-9][\\w.-]{0,63}")).ifPresent(name -> {
            throw new Refused(
                    Code.BAD_VALUE,
                    Excerpt.of(name) + " cannot be a node's name.",
                    "Use up to 64 letters, digits, dots, hyphens and underscores.");
        });
        return value(option);
    }

    /** The operand is not repeated in the refusal, since it may be a misplaced token. */
    public List<String> operands(int count) {
        if (operands.size() == count) return operands;
        throw misuse("There are too " + (operands.size() < count ? "few" : "many") + " arguments.");
    }

    public void exclude(String one, String other) {
        if (given.keySet().containsAll(Set.of(one, other)))
            throw misuse(one + " and " + other + " exclude each other.");
    }

    public Refused misuse(String cause) {
        return new Refused(Code.BAD_VALUE, cause, "Write: " + synopsis);
    }
}
