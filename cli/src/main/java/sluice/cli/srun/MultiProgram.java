package sluice.cli.srun;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sluice.cli.command.Exit;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.array.IndexSet;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Program;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** The file of --multi-prog: a line for each set of ranks, with their command. */
final class MultiProgram {
    static final int MAX_FILE_BYTES = 1 << 20;

    private MultiProgram() {}

    /** {@code command} is the file's name, and then arguments that are added to those of every line. */
    static List<Program.TaskCommand> read(Terminal terminal, List<String> command, int tasks) {
        String path = command.getFirst();
        byte[] content;
        try {
            content = terminal.readFile(path, 0, MAX_FILE_BYTES + 1);
        } catch (CallerFileException failure) {
            throw Exit.error(1, "Could not open multi_prog config file " + path).explained(failure.getMessage() + ".");
        }
        if (content.length > MAX_FILE_BYTES) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    Excerpt.of(path) + " is over the limit of " + MAX_FILE_BYTES + " bytes.",
                    "Let ranks share a line, and tell them apart with %t.");
        }
        return parse(path, Text.decode(content), command.subList(1, command.size()), tasks);
    }

    static List<Program.TaskCommand> parse(String path, String content, List<String> moreArguments, int tasks) {
        var commands = new ArrayList<Program.TaskCommand>();
        IndexSet missing = IndexSet.range(0, tasks - 1);
        List<String> lines =
                content.replace("\r\n", "\n").replace("\\\n", "").lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).strip();
            if (line.isEmpty() || line.startsWith("#")) continue;
            String invalid = "Line " + number + " of configuration file " + path + " invalid";
            List<String> words = words(line);
            if (words.size() < 2) throw Exit.error(1, invalid).explained("Write the ranks, then their command.");
            IndexSet ranks = words.getFirst().equals("*") ? null : ranks(words.getFirst(), tasks, invalid);
            if (ranks != null && !ranks.minus(missing).isEmpty()) {
                throw Exit.error(
                        1, "Duplicate record for task " + ranks.minus(missing).first(), invalid);
            }
            missing = ranks == null ? IndexSet.EMPTY : missing.minus(ranks);
            commands.add(new Program.TaskCommand(
                    ranks,
                    Stream.concat(words.stream().skip(1), moreArguments.stream())
                            .toList(),
                    true));
        }
        if (missing.isEmpty()) return List.copyOf(commands);
        throw Exit.error(1, "Configuration file " + path + " invalid, no record for task id " + missing.first())
                .explained("Add a line for it, or a last line for *.");
    }

    private static IndexSet ranks(String text, int tasks, String invalid) {
        IndexSet ranks;
        try {
            ranks = IndexSet.parse(text);
        } catch (Refused malformed) {
            throw Exit.error(1, invalid).explained("Write ranks like 0,2-5, or * for all the others.");
        }
        if (ranks.isEmpty()) throw Exit.error(1, invalid);
        if (ranks.last() >= tasks) throw Exit.error(1, "Invalid task id, " + ranks.last() + " >= ntasks", invalid);
        return ranks;
    }

    /** Cuts at blanks, except within single quotes or after a backslash. */
    private static List<String> words(String line) {
        var words = new ArrayList<String>();
        var word = new StringBuilder();
        boolean begun = false;
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (!quoted && Character.isWhitespace(c)) {
                if (begun) words.add(word.toString());
                word.setLength(0);
                begun = false;
                continue;
            }
            begun = true;
            if (c == '\'') quoted = !quoted;
            else word.append(c == '\\' && !quoted && i + 1 < line.length() ? line.charAt(++i) : c);
        }
        if (begun) words.add(word.toString());
        return words;
    }
}
