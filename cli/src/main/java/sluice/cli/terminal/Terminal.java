package sluice.cli.terminal;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The process that ran a command. Command code runs in the daemon, which may be root, so it reaches the caller's
 * files, variables, streams and children through this alone. Text is in {@link Text}'s form, and relative paths are the
 * caller's. Every method is safe across threads, and throws {@link CallerGone} once the process has gone.
 *
 * <p>When the daemon restarts, the caller sends its request again and the command runs again from the top, with what it
 * had {@linkplain #remember remembered}. Output, remembered values and the exit status are buffered, and each batch
 * takes effect whole or not at all. A command that has printed but remembered nothing cannot be run again without
 * printing twice, so its caller fails instead.
 */
public interface Terminal {
    Invocation invocation();

    void out(String text);

    void err(String text);

    void write(Descriptor to, byte[] bytes);

    /** Sends the buffered batch, and returns once the caller has written it: this is the back-pressure. */
    void flush();

    /** Runs {@code writes} so that all that it writes and remembers is in one batch, with no other thread's between. */
    void atomically(Runnable writes);

    /** Keeps a value in the caller for the next run of this command. From then on the caller waits for a daemon for ever. */
    void remember(String key, String value);

    /** What an earlier run of this command remembered, or this one. */
    Optional<String> recall(String key);

    /** At most {@code maxBytes} from {@code offset} on; fewer only at the end of the file. Pipes work from offset 0. */
    byte[] readFile(String path, long offset, int maxBytes) throws CallerFileException;

    FileFacts stat(String path) throws CallerFileException;

    /** Creates missing folders, and gives a new file {@code mode} less the caller's umask. */
    void writeFile(String path, byte[] bytes, WriteMode how, int mode) throws CallerFileException;

    /** All of standard input, cut after {@code maxBytes}. A later run of this command gets the same bytes. */
    byte[] readAllInput(int maxBytes);

    /**
     * Asks for the next piece of standard input, which arrives as a {@link CallerEvent.Input}. Asking for an offset
     * says that all before it is safe elsewhere; until then the caller keeps the last piece, for a later run too. An earlier
     * offset gets that piece again.
     */
    void requestInput(long offset);

    /** From now on these signals arrive as events, and do not have their usual effect on the caller. */
    void catchSignals(Set<Integer> signals);

    /** Puts the caller's terminal in raw mode until it exits. */
    void enterRawMode();

    /**
     * Runs the caller's one child, found on PATH, in the terminal's foreground; its end arrives as an event. If an earlier
     * run of this command started it, it is not started again, and its end is not lost.
     */
    default void spawn(List<String> command, Map<String, String> environment, String directory)
            throws CallerFileException {
        spawn(1, command, environment, directory);
    }

    /** The same, for a command with several children. They run one after the other, with rising numbers from 1. */
    void spawn(int number, List<String> command, Map<String, String> environment, String directory)
            throws CallerFileException;

    /** Ends the caller at once, even if its output is stalled. What it has yet to write is lost, and it is then Gone. */
    void quit(int status);

    /** Signals the child and its process group. */
    void signalChild(int signal);

    /** Where events go from now on, those that came earlier first. The listener must not block. */
    void listen(Consumer<CallerEvent> listener);

    enum Descriptor {
        OUT,
        ERR
    }

    enum WriteMode {
        TRUNCATE,
        APPEND
    }

    record FileFacts(long sizeBytes, int mode, boolean directory, Instant accessed, Instant modified) {}
}
