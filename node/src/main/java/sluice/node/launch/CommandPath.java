package sluice.node.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import sluice.model.text.FilePaths;
import sluice.model.text.Text;
import sluice.node.spool.Access;

/** Keeps Sluice's commands first on a job's PATH, so that its srun is ours and not that of a Slurm on the same machine. */
final class CommandPath {
    static final String USUAL = "/usr/local/bin:/usr/bin:/bin";

    private static final Pattern LOGIN_OPTION = Pattern.compile("--login|-[a-zA-Z]*l[a-zA-Z]*");

    /** bash reads the file that BASH_ENV names after its profiles, which often set PATH afresh. */
    private static final String AFTER_PROFILE = """
            unset BASH_ENV
            if [ -n "${SLUICE_BASH_ENV-}" ]; then export BASH_ENV=$SLUICE_BASH_ENV; . "$BASH_ENV"; fi
            if [ -n "${SLUICE_COMMANDS-}" ]; then PATH=$SLUICE_COMMANDS:$PATH; fi
            unset SLUICE_BASH_ENV SLUICE_COMMANDS
            """;

    private final String commands;
    private final String afterProfile;

    CommandPath(Path commands, Path spool) throws IOException {
        this.commands = commands.toString();
        Path draft = Access.set(Files.writeString(spool.resolve("after-profile.new"), AFTER_PROFILE), "rw-r--r--");
        afterProfile = Files.move(draft, spool.resolve("after-profile.bash"), StandardCopyOption.ATOMIC_MOVE)
                .toString();
    }

    /** Returns the new PATH. */
    String putFirst(Map<String, String> variables) {
        String path = variables.getOrDefault("PATH", USUAL);
        if (!(path + ":").startsWith(commands + ":")) path = path.isEmpty() ? commands : commands + ":" + path;
        variables.put("PATH", path);
        return path;
    }

    /** Does so again after the profiles, if these words start bash as a login shell. */
    void keepFirst(Map<String, String> variables, List<String> words) {
        if (!startsLoginBash(words)) return;
        String own = variables.put("BASH_ENV", afterProfile);
        if (own != null && !own.equals(afterProfile)) variables.put("SLUICE_BASH_ENV", own);
        variables.put("SLUICE_COMMANDS", commands);
    }

    private static boolean mentionsBash(List<String> words) {
        for (String word : words) if (word.contains("bash")) return true;
        return false;
    }

    private static boolean startsLoginBash(List<String> words) {
        if (!mentionsBash(words)) return false;
        // With "#!/usr/bin/env -S bash -l", one word holds both.
        return words.stream()
                .limit(3)
                .flatMap(word -> Text.split(word, ' ').stream())
                .dropWhile(word -> !FilePaths.baseName(word).equals("bash"))
                .skip(1)
                .takeWhile(word -> word.startsWith("-"))
                .anyMatch(word -> LOGIN_OPTION.matcher(word).matches());
    }
}
