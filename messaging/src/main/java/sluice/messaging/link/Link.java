package sluice.messaging.link;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.messaging.AddressVector;
import sluice.messaging.Status;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Operation;

/** One peer: first without a pipe, then with one, and at last lost for good. */
final class Link {
    final Outbox outbox = new Outbox();
    final Inbox inbox;

    /** Its number in the address vector. It may call before it has one. */
    int number = AddressVector.UNKNOWN;

    /** Calls it, the first time that it is needed. */
    @Nullable
    Runnable dial;

    private final Matching matching;
    private final Poller poller;
    private @Nullable Pipe pipe;
    private @Nullable String lost;

    Link(Matching matching, Poller poller) {
        this.matching = matching;
        this.poller = poller;
        inbox = new Inbox(this, outbox, matching);
    }

    Pipe pipe() {
        return requireNonNull(pipe);
    }

    /** Why it is lost, or null. */
    @Nullable
    String lost() {
        return lost;
    }

    void connect() {
        Runnable once = dial;
        dial = null;
        if (once != null && pipe == null && lost == null) once.run();
    }

    void attach(Pipe arrived) {
        if (lost != null) {
            arrived.close();
            return;
        }
        pipe = arrived;
        poller.add(this);
    }

    void send(Operation send) {
        // One that only sends has not looked at the credit that came back.
        if (outbox.lacksCreditFor(send)) read();
        if (lost != null) {
            send.complete(Status.PEER_LOST, lost);
            return;
        }
        outbox.add(send);
        if (pipe == null) connect();
        else push();
    }

    void cancelSend(Operation send) {
        outbox.cancel(pipe, send);
        push();
    }

    boolean read() {
        try {
            if (pipe == null) return false;
            boolean read = pipe.read(inbox);
            return inbox.intake.fetch(pipe) || read;
        } catch (Broken broken) {
            lose(broken);
            return true;
        }
    }

    boolean push() {
        try {
            return pipe != null && outbox.hasWork() && outbox.push(pipe);
        } catch (Broken broken) {
            lose(broken);
            return true;
        }
    }

    void checkAlive() {
        try {
            if (pipe().isDead()) lose(Broken.ended());
        } catch (Broken broken) {
            lose(broken);
        }
    }

    void lose(Broken broken) {
        lose(requireNonNull(broken.getMessage()));
    }

    void lose(String reason) {
        if (lost != null) return;
        lost = reason;
        if (pipe != null) {
            poller.remove(this);
            pipe.close();
            pipe = null;
        }
        outbox.failAll(reason);
        inbox.failAll(reason);
        matching.failReceivesFrom(number, reason);
    }

    /** Delivers what it can of the sends that have succeeded, and lets go. */
    void disconnect() {
        if (pipe != null) Poller.drain(List.of(this));
        lose("it was disconnected here");
    }
}
