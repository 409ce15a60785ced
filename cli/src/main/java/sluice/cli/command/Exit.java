package sluice.cli.command;

import java.util.Arrays;
import java.util.function.Consumer;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;

/** Ends a command early, with its last words. */
public final class Exit extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final transient Consumer<Context> lastWords;

    private Exit(int status, String summary, Consumer<Context> lastWords) {
        super(summary, null, false, false);
        this.status = status;
        this.lastWords = lastWords;
    }

    /** {@code COMMAND: error: LINE} for each line. */
    public static Exit error(int status, String... lines) {
        return new Exit(
                status,
                String.join("\n", lines),
                context -> Arrays.stream(lines).forEach(context::error));
    }

    /** These lines on standard error, as they are. */
    public static Exit verbatim(int status, String... lines) {
        String text = String.join("\n", lines);
        return new Exit(status, text, context -> context.terminal().err(text + "\n"));
    }

    /** For a command that has said all that it has to. */
    public static Exit silently(int status) {
        return new Exit(status, "", _ -> {});
    }

    /** Success, after this text on standard output. */
    public static Exit printing(String text) {
        return new Exit(0, text, context -> context.terminal().out(text));
    }

    /** {@code COMMAND: error: PREFIX} with Slurm's wording of the refusal, or with ours where Slurm has none. */
    public static Exit refused(int status, String prefix, Refusal refusal) {
        String wording = refusal.code().slurmWording();
        // Nobody can act on this one without its cause, so a script's log gets that too.
        if (refusal.code() == Code.UNREACHABLE) return error(status, prefix + wording, refusal.explanation());
        return wording.isEmpty()
                ? error(status, prefix + refusal.explanation())
                : error(status, prefix + wording).explained(refusal.explanation());
    }

    /** The same, followed on a terminal by our cause and remedy. */
    public Exit explained(String explanation) {
        return new Exit(
                status, String.valueOf(getMessage()), lastWords.andThen(context -> context.explain(explanation)));
    }

    /** Says the last words, and returns the exit status. */
    public int report(Context context) {
        lastWords.accept(context);
        return status;
    }

    /** {@code COMMAND: fatal: LINE}, with status 1. */
    public static Exit fatal(String line) {
        return new Exit(
                1, line, context -> context.terminal().err(context.invocation().command() + ": fatal: " + line + "\n"));
    }
}
