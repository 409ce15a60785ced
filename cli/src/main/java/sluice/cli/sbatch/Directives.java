package sluice.cli.sbatch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.cli.command.OptionTable.Given;
import sluice.cli.request.Submitter;
import sluice.model.text.Excerpt;

/**
 * The options at the head of a script: its #SBATCH lines up to the first command, and those written for PBS and LSF.
 * The words of all the lines make one command line, which {@code hetjob} cuts into components.
 */
final class Directives {
    private static final String MARK = "#SBATCH";

    private final Script script;
    private final List<DirectiveLine> lines = new ArrayList<>();
    private final ForeignDirectives foreign = new ForeignDirectives();

    /** Where the first command starts, or the end of the script. */
    private int headEnd;

    private Directives(Script script) {
        this.script = script;
    }

    static Directives of(Script script, boolean ignoreOtherSchedulers) {
        var directives = new Directives(script);
        if (script.wrapped()) directives.headEnd = script.text().length();
        else directives.readHead(ignoreOtherSchedulers);
        return directives;
    }

    private void readHead(boolean ignoreOtherSchedulers) {
        String text = script.text();
        var foreignLines = new LinkedHashMap<Integer, String>();
        for (int number = 1; headEnd < text.length(); number++) {
            int end = text.indexOf('\n', headEnd);
            String line = text.substring(headEnd, end < 0 ? text.length() : end);
            if (!line.isBlank() && !line.stripLeading().startsWith("#")) break;
            headEnd += line.length() + 1;
            if (line.startsWith(MARK))
                lines.add(DirectiveLine.parse(script.name(), number, line.substring(MARK.length())));
            else if (ForeignDirectives.isOne(line)) foreignLines.put(number, line);
        }
        if (ignoreOtherSchedulers
                || lines.stream().anyMatch(line -> line.words().contains("--ignore-pbs"))) return;
        foreignLines.forEach((number, line) -> foreign.add(script.name(), number, line));
    }

    boolean isEmpty() {
        return lines.isEmpty() && foreign.options().isEmpty();
    }

    /** The words of each component. As in Slurm, another scheduler's lines beat the #SBATCH ones. */
    List<List<String>> words() {
        var components = new ArrayList<List<String>>();
        components.add(new ArrayList<>());
        for (DirectiveLine line : lines) {
            for (String word : line.words()) {
                if (word.equalsIgnoreCase("hetjob") || word.equalsIgnoreCase("packjob"))
                    components.add(new ArrayList<>());
                else components.getLast().add(word);
            }
        }
        components.getFirst().addAll(foreign.options());
        return components;
    }

    <S> List<List<Given<S>>> options(OptionTable<S> table) {
        var options = new ArrayList<List<Given<S>>>();
        for (List<String> words : words()) {
            OptionTable.Scanned<S> scanned = table.scan(words, OptionTable.Operands.LAST);
            if (!scanned.operands().isEmpty()) throw stray(scanned.operands().getFirst());
            options.add(scanned.options());
        }
        return options;
    }

    List<String> warnings() {
        return foreign.warnings();
    }

    /** A character that looks like a dash or a quote and is none, which may be why the job was refused. */
    Optional<String> lookalike() {
        return lines.stream().flatMap(line -> line.lookalike().stream()).findFirst();
    }

    Optional<String> noteOnLateOnes() {
        String text = script.text();
        int late = text.indexOf("\n" + MARK, headEnd);
        if (late < 0) return Optional.empty();
        return Optional.of("The #SBATCH in line " + lineAt(late + 1)
                + " has no effect, since it follows the command in line " + lineAt(headEnd) + ". Move it above that.");
    }

    private long lineAt(int offset) {
        return script.text().chars().limit(offset).filter(c -> c == '\n').count() + 1;
    }

    private Exit stray(String word) {
        int number = lines.stream()
                .filter(line -> line.words().contains(word))
                .mapToInt(DirectiveLine::number)
                .max()
                .orElse(0);
        return Exit.error(Submitter.USAGE_STATUS, "Invalid directive found in batch script: " + word)
                .explained("In line " + number + ", " + Excerpt.of(word)
                        + " is neither an option nor the value of one. Put quotes around a value that has spaces.");
    }
}
