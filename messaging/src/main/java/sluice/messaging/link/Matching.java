package sluice.messaging.link;

import org.jspecify.annotations.Nullable;
import sluice.messaging.AddressVector;
import sluice.messaging.Status;
import sluice.messaging.transport.Chain;
import sluice.messaging.transport.Operation;

/** An endpoint's receives that wait for a message, and messages that wait for a receive, each in order. No two of them fit. */
final class Matching {
    final MessagePool pool = new MessagePool();

    private final Chain<Operation> posted = new Chain<>();
    private final Chain<Message> kept = new Chain<>();

    void post(Operation receive) {
        posted.add(receive);
    }

    boolean isPosted(Operation receive) {
        return posted.contains(receive);
    }

    void keep(Message message) {
        kept.add(message);
    }

    /** The earliest receive that fits. It stays posted. */
    @Nullable
    Operation receiveFor(int sender, long tag) {
        Operation receive = posted.first();
        while (receive != null && !fits(receive, sender, tag)) receive = receive.next();
        return receive;
    }

    /** The earliest message that fits and is not claimed. It stays kept. */
    @Nullable
    Message messageFor(Operation receive) {
        Message message = kept.first();
        while (message != null && (message.claimed || !fits(receive, message.inbox.sender(), message.tag))) {
            message = message.next();
        }
        return message;
    }

    /** Drops the sender's kept offers with tickets in that range, and returns how many there were. */
    @SuppressWarnings("ReferenceEquality")
    int withdraw(Inbox sender, long firstTicket, long lastTicket) {
        int count = 0;
        for (Message message = kept.first(), next; message != null; message = next) {
            next = message.next();
            if (message.inbox != sender || message.withdrawn) continue;
            if (message.ticket == Message.EAGER || message.ticket < firstTicket || message.ticket > lastTicket)
                continue;
            count++;
            if (message.claimed) message.withdrawn = true;
            else pool.recycle(message);
        }
        return count;
    }

    void failReceivesFrom(int peer, String reason) {
        for (Operation receive = posted.first(), next; receive != null; receive = next) {
            next = receive.next();
            if (receive.peer == peer) receive.complete(Status.PEER_LOST, reason);
        }
    }

    private static boolean fits(Operation receive, int sender, long tag) {
        return ((receive.tag ^ tag) & ~receive.ignore) == 0
                && (receive.peer == sender || receive.peer == AddressVector.ANY);
    }
}
