package sluice.model.dependency;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** Conditions of which all, or with {@code anyOf} one, must hold. Those that come to hold leave the list. */
public record Dependency(List<Condition> conditions, boolean anyOf) {
    public static final Dependency NONE = new Dependency(List.of(), false);
    public static final int MAX_CONDITIONS = 20_000;

    private static final Pattern PARENT = Pattern.compile("(\\d{1,9}(?:_\\d{1,9}|_\\*)?)(?:\\+(\\d{1,8}))?");

    /** The text of --dependency. */
    public static Dependency parse(String text) {
        if (text.isEmpty() || text.equals("0")) return NONE;
        boolean anyOf = text.contains("?");
        if (anyOf && text.contains(",")) {
            throw problem("The dependency '" + text + "' mixes ',' (all of) with '?' (any of).", "Use one of the two.");
        }
        var conditions = new LinkedHashSet<Condition>();
        for (String clause : Text.split(text, anyOf ? '?' : ',')) {
            parseClause(clause, conditions);
        }
        return new Dependency(List.copyOf(conditions), anyOf);
    }

    private static void parseClause(String clause, Set<Condition> into) {
        if (clause.equalsIgnoreCase("singleton")) {
            into.add(Condition.of(Condition.Type.SINGLETON, null, 0));
            return;
        }
        // A bare id is the old spelling of afterany.
        String[] words = (PARENT.matcher(clause).matches() ? "afterany:" + clause : clause).split(":", -1);
        Condition.Type type = Arrays.stream(Condition.Type.values())
                .filter(known ->
                        known != Condition.Type.SINGLETON && known.word().equalsIgnoreCase(words[0]))
                .findFirst()
                .orElseThrow(() -> problem(
                        "'" + words[0] + "' is not a type of dependency.",
                        "Use after, afterany, afterok, afternotok, aftercorr or singleton."));
        if (words.length == 1) throw problem("'" + clause + "' names no job.", "Write it as " + clause + ":123.");
        for (String word : Arrays.asList(words).subList(1, words.length)) {
            Matcher parent = PARENT.matcher(word);
            if (!parent.matches()) {
                throw problem(
                        "'" + word + "' in the dependency '" + clause + "' is not a job id.",
                        "sbatch --parsable prints the id alone.");
            }
            boolean delayed = type == Condition.Type.AFTER && parent.group(2) != null;
            into.add(
                    Condition.of(type, JobRef.parse(parent.group(1)), delayed ? Integer.parseInt(parent.group(2)) : 0));
            if (into.size() > MAX_CONDITIONS) {
                throw new Refused(
                        Code.OVER_LIMIT,
                        "A dependency may have at most " + MAX_CONDITIONS + " conditions.",
                        "Submit the parents as an array, and depend on that.");
            }
        }
    }

    private static Refused problem(String cause, String remedy) {
        return new Refused(Code.DEPENDENCY_PROBLEM, cause, remedy);
    }

    public List<JobRef> parents() {
        return conditions.stream()
                .flatMap(condition -> Stream.ofNullable(condition.parent()))
                .distinct()
                .toList();
    }

    public boolean isMet() {
        return conditions.isEmpty();
    }

    public boolean isImpossible() {
        if (isMet()) return false;
        return anyOf
                ? conditions.stream().allMatch(Condition::failed)
                : conditions.stream().anyMatch(Condition::failed);
    }

    /** As squeue and scontrol show it; empty if nothing is left. */
    public String describe() {
        return conditions.stream()
                .map(condition -> condition + (condition.failed() ? "(failed)" : "(unfulfilled)"))
                .collect(Collectors.joining(anyOf ? "?" : ","));
    }

    /** As it is written on a command line. */
    @Override
    public String toString() {
        return conditions.stream().map(Condition::toString).collect(Collectors.joining(anyOf ? "?" : ","));
    }
}
