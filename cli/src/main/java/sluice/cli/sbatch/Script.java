package sluice.cli.sbatch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.model.blob.Blob;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

/**
 * A batch script that is fit to run.
 *
 * @param name the job's name unless an option gives one
 * @param path absolute; null for --wrap and standard input
 * @param text in {@link Text}'s form, so that every byte is kept
 * @param repair what was cleaned away, as a warning
 * @param wrapped it was made by --wrap, and so has no directives
 */
record Script(
        String name,
        @Nullable String path,
        List<String> arguments,
        String text,
        Optional<String> repair,
        boolean wrapped) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern INDENTED_SHEBANG = Pattern.compile("[ \\t]++#!");

    static Script wrapping(String command) {
        String text = "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n" + command + "\n";
        return new Script("wrap", null, List.of(), text, Optional.empty(), true);
    }

    /** Cleans away what the editors of other systems leave behind, and refuses what cannot be a script. */
    static Script of(String name, @Nullable String path, List<String> arguments, byte[] content) {
        if (content.length > Blob.MAX_BYTES) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The script is over the limit of " + Blob.MAX_BYTES + " bytes (4 MiB).",
                    "Keep its data in a file of its own.");
        }
        String text = Text.decode(content);
        var removed = new ArrayList<String>();
        String cleaner = "dos2unix";
        if (text.startsWith(BYTE_ORDER_MARK)) {
            text = text.substring(BYTE_ORDER_MARK.length());
            removed.add("a byte-order mark");
        }
        if (text.contains("\r\n")) {
            text = text.replace("\r\n", "\n");
            removed.add("Windows line endings (CRLF)");
        }
        if (text.contains("\r") && !text.contains("\n")) {
            text = text.replace('\r', '\n');
            removed.add("old Mac line endings (CR)");
            cleaner = "mac2unix";
        }
        check(text);
        Optional<String> repair = removed.isEmpty()
                ? Optional.empty()
                : Optional.of("The script has " + String.join(" and ", removed) + ", so the job runs a cleaned copy. "
                        + cleaner + " cleans the file itself.");
        return new Script(name, path, arguments, text, repair, false);
    }

    Bytes content() {
        return Bytes.of(text);
    }

    private static void check(String text) {
        if (text.isEmpty()) throw Exit.error(1, "Batch script is empty!");
        if (text.isBlank()) throw Exit.error(1, "Batch script contains only whitespace!");
        if (!text.startsWith("#!")) throw notAScript(text);
        if (text.indexOf('\0') >= 0) {
            throw Exit.error(1, "The Slurm controller does not allow scripts that", "contain a NULL character '\\0'.")
                    .explained("Keep binary data in a file of its own.");
        }
    }

    private static Exit notAScript(String text) {
        var lines = new ArrayList<>(List.of(
                "This does not look like a batch script.  The first",
                "line must start with #! followed by the path to an interpreter.",
                "For instance: #!/bin/sh"));
        if (INDENTED_SHEBANG.matcher(text).lookingAt())
            lines.add("Its #! is indented: remove the spaces or tabs before it.");
        Exit exit = Exit.error(1, lines.toArray(String[]::new));
        if (text.contains("#\0!")) return exit.explained("The file is in UTF-16. Save it as UTF-8.");
        if (text.contains("\0")) return exit.explained("The file is a program and not a script. Run it with --wrap.");
        return text.startsWith("\n") ? exit.explained("The file starts with an empty line. Remove that.") : exit;
    }
}
