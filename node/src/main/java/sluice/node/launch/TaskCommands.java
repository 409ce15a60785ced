package sluice.node.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.array.IndexSet;
import sluice.model.step.Program;
import sluice.model.text.Bytes;
import sluice.model.text.FilePaths;
import sluice.model.text.Text;
import sluice.node.protocol.Spec;

/** What each task executes. */
final class TaskCommands {
    /** More than any kernel reads of a script's first line. */
    private static final int MAX_FIRST_LINE_BYTES = 4096;

    private static final Pattern INTERPRETER = Pattern.compile("#![ \\t]*([^ \\t\\r\\n]*)[ \\t]*([^\\r\\n]*)");

    private TaskCommands() {}

    /**
     * Reads the {@code #!} line as the kernel would. Running the interpreter ourselves works on a spool that is mounted
     * noexec, and never finds the script "busy" because it was written a moment ago.
     */
    static Spec.Exec ofScript(Bytes content, Path file, List<String> arguments) {
        Matcher line =
                INTERPRETER.matcher(Text.decode(content.array(), 0, Math.min(content.length(), MAX_FIRST_LINE_BYTES)));
        boolean named = line.lookingAt() && !line.group(1).isEmpty();
        String interpreter = named ? line.group(1) : "/bin/sh";
        List<String> words = new ArrayList<>(List.of(interpreter));
        if (named && !line.group(2).isBlank()) words.add(line.group(2).stripTrailing());
        words.add(file.toString());
        words.addAll(arguments);
        return new Spec.Exec(words, List.of(interpreter), Messages.badInterpreter(interpreter));
    }

    /** As srun does, looks for a bare name along the path, and then in the working directory. */
    static Spec.Exec ofRank(Program program, int rank, String searchPath) {
        List<String> words = words(program.commands(), rank);
        String name = words.getFirst();
        List<String> programs = new ArrayList<>();
        if (name.indexOf('/') < 0 && !name.isEmpty()) {
            Text.split(searchPath, ':').forEach(folder -> programs.add(FilePaths.resolve(folder, name)));
        }
        programs.add(name);
        return new Spec.Exec(words, programs, Messages.cannotRun(name));
    }

    private static List<String> words(List<Program.TaskCommand> commands, int rank) {
        IndexSet taken = IndexSet.EMPTY;
        for (Program.TaskCommand command : commands) {
            IndexSet ranks = command.ranks();
            if (ranks != null && !ranks.contains(rank)) {
                taken = taken.union(ranks);
                continue;
            }
            if (!command.expand()) return command.words();
            IndexSet upToRank = IndexSet.range(0, rank);
            int offset = (ranks == null ? upToRank.minus(taken) : upToRank.intersect(ranks)).size() - 1;
            return command.words().stream()
                    .map(word -> word.replace("%t", Integer.toString(rank)).replace("%o", Integer.toString(offset)))
                    .toList();
        }
        throw new IllegalArgumentException("No command is given for task " + rank);
    }
}
