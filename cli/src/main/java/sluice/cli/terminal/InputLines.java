package sluice.cli.terminal;

import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import sluice.api.ClusterStopping;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** The caller's standard input, a line at a time, for commands that ask questions. It takes over the caller's events. */
public final class InputLines {
    public static final int MAX_LINE_BYTES = 1 << 20;

    private final Terminal terminal;
    /** Holds at most the one piece that was asked for, and the news that the caller has gone. */
    private final BlockingQueue<CallerEvent> events = new LinkedBlockingQueue<>();

    private byte[] piece = new byte[0];
    private int used;
    private long nextOffset;
    private boolean ended;

    public InputLines(Terminal terminal) {
        this.terminal = terminal;
        terminal.listen(event -> {
            if (event instanceof CallerEvent.Input || event instanceof CallerEvent.Gone) events.add(event);
        });
    }

    /** Shows the prompt and waits for a line, which comes without its end. Empty at the end of the input. */
    public Optional<String> ask(String prompt) {
        terminal.out(prompt);
        terminal.flush();
        var line = new ByteArrayOutputStream();
        while (used < piece.length || readPiece()) {
            byte next = piece[used++];
            if (next == '\n') return Optional.of(Text.decode(line.toByteArray()));
            if (line.size() == MAX_LINE_BYTES) {
                throw new Refused(
                        Code.OVER_LIMIT, "A line of input may have at most " + MAX_LINE_BYTES + " bytes.", "Split it.");
            }
            line.write(next);
        }
        return line.size() == 0 ? Optional.empty() : Optional.of(Text.decode(line.toByteArray()));
    }

    private boolean readPiece() {
        if (ended) return false;
        terminal.requestInput(nextOffset);
        try {
            if (!(events.take() instanceof CallerEvent.Input input)) throw new CallerGone();
            piece = input.bytes().array();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new ClusterStopping();
        }
        used = 0;
        nextOffset += piece.length;
        ended = piece.length == 0;
        return !ended;
    }
}
