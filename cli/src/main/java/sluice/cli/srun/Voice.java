package sluice.cli.srun;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sluice.cli.command.Mailbox;
import sluice.cli.relay.TaskPrinter;
import sluice.cli.terminal.Terminal;

/**
 * What srun itself says while its step runs. The words go out on another thread, so that a caller whose output is
 * stalled can still have its signals obeyed.
 */
final class Voice {
    /** Beyond this many utterances that the caller has yet to write, status reports are dropped. */
    private static final int MAX_WAITING_REPORTS = 64;

    private final Terminal terminal;
    private final TaskPrinter printer;
    private final Mailbox mailbox;
    private final boolean quiet;
    private final Set<String> said = new HashSet<>();
    private final List<Runnable> waiting = new ArrayList<>();
    private boolean speaking;

    Voice(Terminal terminal, TaskPrinter printer, Mailbox mailbox, boolean quiet) {
        this.terminal = terminal;
        this.printer = printer;
        this.mailbox = mailbox;
        this.quiet = quiet;
    }

    /** Silent under --quiet. */
    synchronized void inform(String text) {
        if (!quiet && waiting.size() < MAX_WAITING_REPORTS) say(() -> printer.line("srun: " + text));
    }

    /** The same, unless this or an earlier run of the command has already spoken on the topic. */
    synchronized void informOnce(String topic, String text) {
        String key = "srun.said." + topic;
        if (quiet || terminal.recall(key).isPresent() || !said.add(topic)) return;
        say(() -> {
            printer.line("srun: " + text);
            terminal.remember(key, "");
        });
    }

    /** Prints the errors, and runs {@code record} in the same batch. */
    synchronized void errors(List<String> texts, Runnable record) {
        say(() -> {
            texts.forEach(text -> printer.line("srun: error: " + text));
            record.run();
        });
    }

    /** The mailbox is woken when this becomes true. */
    synchronized boolean isSilent() {
        return !speaking;
    }

    private void say(Runnable words) {
        waiting.add(words);
        if (!speaking) mailbox.delegate("srun-voice", this::speak);
        speaking = true;
    }

    private void speak() {
        for (List<Runnable> words = take(); !words.isEmpty(); words = take()) {
            List<Runnable> batch = words;
            terminal.atomically(() -> batch.forEach(Runnable::run));
            terminal.flush();
        }
    }

    private synchronized List<Runnable> take() {
        List<Runnable> words = List.copyOf(waiting);
        waiting.clear();
        speaking = !words.isEmpty();
        return words;
    }
}
