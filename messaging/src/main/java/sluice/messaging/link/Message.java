package sluice.messaging.link;

import java.lang.foreign.MemorySegment;
import sluice.messaging.transport.Chain;

/** A message that came before its receive: its bytes if it was eager, or else the ticket with which to ask for them. */
final class Message extends Chain.Node<Message> {
    static final long EAGER = 0;

    final MemorySegment bytes;
    Inbox inbox;
    long tag;
    long size;
    long ticket;

    /** Where an offer's bytes lie in the sender, or 0. */
    long address;

    /** Whether a claim holds it. It then stays, even if its bytes can no longer be had. */
    boolean claimed;

    boolean withdrawn;

    Message(Inbox inbox, int capacity) {
        this.inbox = inbox;
        bytes = MemorySegment.ofArray(new byte[capacity]);
    }
}
