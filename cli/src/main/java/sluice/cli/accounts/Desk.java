package sluice.cli.accounts;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.report.Layout;
import sluice.cli.terminal.InputLines;
import sluice.cli.terminal.PacedOutput;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** One run of sacctmgr: its options, and the asking and committing that all its changes share. */
final class Desk {
    /** Each lost race means that another command has got through, so this many may run at once. */
    private static final int MAX_ATTEMPTS = 100;

    final Context context;
    final Layout layout = new Layout();
    boolean immediate;
    boolean quiet;
    boolean readOnly;
    boolean withAssociations;

    private @Nullable InputLines input;
    private int changes;

    Desk(Context context) {
        this.context = context;
    }

    static Refused unsupported(String what, String remedy) {
        return new Refused(Code.UNSUPPORTED, what + " is not supported.", remedy);
    }

    /** Slurm's way to say that a command found nothing to do, which scripts look for on standard output. */
    Exit nothing(String line) {
        context.terminal().out(" " + line + "\n");
        return Exit.silently(1);
    }

    ClusterConfig config() {
        return context.cluster().config();
    }

    String clusterName() {
        return Directory.canonical(config().name());
    }

    Optional<String> ask(String prompt) {
        if (input == null) input = new InputLines(context.terminal());
        return input.ask(prompt);
    }

    /**
     * Adds the records that the caller's jobs imply, if the caller has none but is {@code named}. Workflow tools ask
     * for these, and the owner of a personal cluster may put limits on them.
     */
    void imply(Draft draft, List<String> named) {
        String caller = context.cluster().caller().user().name();
        if (!config().enforcement().associations() && named.contains(Directory.canonical(caller)))
            draft.addImplied(caller);
    }

    /** Works out a change, shows it, and commits it unless the caller says no. */
    void change(Consumer<Draft> plan) {
        if (readOnly) throw Exit.verbatim(1, "Can't run this command in readonly mode.");
        String key = "change " + ++changes;
        for (int attempt = 1; ; attempt++) {
            var draft = new Draft(context.cluster().accounts());
            plan.accept(draft);
            Command.EditAccounts command = draft.command();
            Cautions.add(draft, command, config());
            if (!immediate && !confirmed(draft)) return;
            try {
                context.cluster().execute(key, command);
                if (immediate && !quiet) print(draft);
                return;
            } catch (Refused refused) {
                // What somebody has agreed to is not worked out anew behind their back.
                if (refused.code() != Code.CHANGED_MEANWHILE || !immediate || attempt == MAX_ATTEMPTS) throw refused;
            }
        }
    }

    /** As Slurm lists an association that is changed or deleted. */
    String describe(Association association) {
        String start = "C = %-10s A = ".formatted(clusterName());
        if (association.isAccount())
            return start + association.account() + (association.isRoot() ? "" : " of " + association.parent());
        return start
                + "%-20s U = %-9s".formatted(association.account(), association.user())
                + (association.partition().isEmpty() ? "" : " P = " + association.partition());
    }

    private boolean confirmed(Draft draft) {
        print(draft);
        for (String prompt = "Would you like to commit changes?\n(N/y): "; ; prompt = "Y or N please\n(N/y): ") {
            Optional<String> answer = ask(prompt).map(line -> Directory.canonical(line.strip()));
            if (!context.invocation().inputIsTerminal() || answer.isEmpty())
                context.terminal().out("\n");
            if (answer.isPresent() && answer.get().startsWith("y")) return true;
            if (answer.isPresent() && !answer.get().isEmpty() && !answer.get().startsWith("n")) continue;
            context.terminal().out(" Changes Discarded\n");
            if (answer.isEmpty()) throw Exit.error(1, "Nobody answered. With -i, sacctmgr does not ask.");
            return false;
        }
    }

    private void print(Draft draft) {
        var output = new PacedOutput(context.terminal());
        draft.summary.forEach(line -> output.print(line + "\n"));
    }
}
