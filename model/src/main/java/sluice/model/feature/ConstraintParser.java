package sluice.model.feature;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sluice.model.feature.Constraint.Alternative;
import sluice.model.feature.Constraint.Quota;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/** Reads one constraint by recursive descent. The limit on terms also bounds the depth of parsing and of testing. */
final class ConstraintParser {
    private static final int MAX_TERMS = 256;
    private static final String PUNCTUATION = "&|()[]*";
    private static final Alternative ANYTHING = new Alternative(_ -> true, List.of());

    private final String text;
    private final Set<String> features = new LinkedHashSet<>();
    private int position;
    private int terms;
    private boolean sawBrackets;

    ConstraintParser(String text) {
        this.text = text;
    }

    Constraint parse() {
        List<Alternative> alternatives = sequence(false);
        if (position < text.length()) throw unexpected();
        return new Constraint(text, features, alternatives);
    }

    /** Terms joined by operators. Directly inside brackets, a bar starts another alternative. */
    private List<Alternative> sequence(boolean inBrackets) {
        var finished = new ArrayList<Alternative>();
        List<Alternative> current = term();
        while (true) {
            if (accept('&')) {
                // Scripts that build a constraint in a loop leave an & at the end.
                if (position == text.length()) continue;
                List<Alternative> next = term();
                if (inBrackets && !(hasCount(current) && hasCount(next))) {
                    throw malformed("in square brackets, each side of an & needs a count");
                }
                current = combine(current, next, true);
            } else if (!accept('|')) {
                finished.addAll(current);
                return finished;
            } else if (inBrackets) {
                finished.addAll(current);
                current = term();
                if (hasCount(finished) || hasCount(current)) throw countedChoice();
            } else {
                current = combine(current, term(), false);
            }
        }
    }

    private List<Alternative> term() {
        if (++terms > MAX_TERMS) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The constraint " + Excerpt.of(text) + " is over the limit of " + MAX_TERMS + " terms.",
                    "Give the nodes that you want a feature of their own.");
        }
        if (accept('[')) {
            if (sawBrackets) throw malformed("it has more than one pair of square brackets");
            sawBrackets = true;
            return enclosed(true, ']');
        }
        List<Alternative> term = accept('(') ? enclosed(false, ')') : List.of(feature());
        return accept('*') ? List.of(counted(term)) : term;
    }

    private List<Alternative> enclosed(boolean inBrackets, char closer) {
        List<Alternative> inside = sequence(inBrackets);
        if (!accept(closer)) throw unexpected();
        return inside;
    }

    private Alternative feature() {
        int start = position;
        while (position < text.length() && isNameCharacter(text.charAt(position))) position++;
        if (position == start) throw unexpected();
        String name = text.substring(start, position);
        features.add(name);
        return new Alternative(node -> node.contains(name), List.of());
    }

    private Alternative counted(List<Alternative> term) {
        int start = position;
        position = Digits.end(text, start);
        long nodes = Digits.value(text.substring(start, position));
        if (nodes < 1 || nodes > HostList.MAX_NAMES) throw malformed("a * needs a number of nodes after it");
        Alternative only = term.getFirst();
        if (term.size() > 1 || hasCount(term)) throw malformed("a count applies only to plain features");
        return new Alternative(ANYTHING::admits, List.of(new Quota((int) nodes, only::admits)));
    }

    private List<Alternative> combine(List<Alternative> lefts, List<Alternative> rights, boolean both) {
        var combined = new ArrayList<Alternative>();
        for (Alternative left : lefts) {
            for (Alternative right : rights) {
                List<Quota> quotas = Stream.concat(left.quotas().stream(), right.quotas().stream())
                        .toList();
                if (!both && !quotas.isEmpty()) throw countedChoice();
                Predicate<Set<String>> first = left::admits;
                combined.add(new Alternative(both ? first.and(right::admits) : first.or(right::admits), quotas));
            }
        }
        return combined;
    }

    private static boolean hasCount(List<Alternative> alternatives) {
        return alternatives.stream()
                .anyMatch(alternative -> !alternative.quotas().isEmpty());
    }

    private Refused countedChoice() {
        return malformed("a count cannot be one side of a |");
    }

    private static boolean isNameCharacter(char c) {
        return PUNCTUATION.indexOf(c) < 0 && !Character.isWhitespace(c);
    }

    private boolean accept(char expected) {
        if (position == text.length() || text.charAt(position) != expected) return false;
        position++;
        return true;
    }

    private Refused unexpected() {
        if (position == text.length()) return malformed("it ends too soon");
        return malformed(Excerpt.of(text.substring(position)) + " is out of place");
    }

    private Refused malformed(String why) {
        return new Refused(
                Code.INVALID_FEATURE,
                Excerpt.of(text) + " is not a constraint: " + why + ".",
                "Write it like intel&fast, intel|amd, [rack1|rack2] or [intel*2&amd*1].");
    }
}
