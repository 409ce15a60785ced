package sluice.cli.relay;

import java.util.List;
import sluice.cli.command.Mailbox;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.Terminal;
import sluice.model.step.Stdio;

/**
 * Passes the caller's standard input to a step, a piece at a time. The next piece is asked for only once the nodes hold
 * the last, and on a thread of its own, so tasks that do not read hold up nothing but the input.
 */
public final class InputForwarder {
    private final Terminal terminal;
    private final Relay relay;
    private final List<Lane> lanes;
    private final Mailbox mailbox;
    private final boolean passesEnd;

    /** {@code passesEnd} is false for a guest, whose input ending must not close that of the step. */
    public InputForwarder(Terminal terminal, Relay relay, List<Lane> lanes, Mailbox mailbox, boolean passesEnd) {
        this.terminal = terminal;
        this.relay = relay;
        this.lanes = lanes;
        this.mailbox = mailbox;
        this.passesEnd = passesEnd;
    }

    /** The lanes of a step that take input from its caller. */
    public static boolean feeds(Stdio stdio, Lane lane) {
        if (stdio.pty() != null) return lane.ranks().contains(0);
        return switch (stdio.input()) {
            case Stdio.Route.All _ -> true;
            case Stdio.Route.Task(int rank) -> lane.ranks().contains(rank);
            case Stdio.Route.None _, Stdio.Route.File _ -> false;
        };
    }

    /** After a restart the caller answers with the piece that it still keeps, whose offset says where it belongs. */
    public void start() {
        if (!lanes.isEmpty()) terminal.requestInput(0);
    }

    public void forward(CallerEvent.Input piece) {
        int length = piece.bytes().length();
        if (length == 0 && !passesEnd) return;
        mailbox.delegate("input", () -> {
            relay.input(lanes, piece.offset(), piece.bytes());
            if (length > 0 && !relay.isDrained()) terminal.requestInput(piece.offset() + length);
        });
    }
}
