package sluice.messaging.link;

import java.util.List;
import java.util.stream.Stream;
import sluice.messaging.pipe.Frame;
import sluice.messaging.transport.Chain;

/** Messages to use again, by the power of two that holds their bytes. */
final class MessagePool {
    /** What a message costs besides its bytes. */
    private static final int OVERHEAD_BYTES = 128;

    private static final long MAX_SPARE_BYTES = 4 * 1024 * 1024;

    private final List<Chain<Message>> spare = Stream.generate(Chain<Message>::new)
            .limit(order(Frame.MAX_EAGER) + 1L)
            .toList();
    private long spareBytes;

    /** The memory that a kept message of that length takes, and so the credit that sending it takes. */
    static int cost(int length) {
        return OVERHEAD_BYTES + (1 << order(length));
    }

    Message take(Inbox inbox, long tag, long size, long ticket) {
        int length = ticket == Message.EAGER ? (int) size : 0;
        Message message = spare.get(order(length)).poll();
        if (message == null) message = new Message(inbox, 1 << order(length));
        else spareBytes -= cost(length);
        message.inbox = inbox;
        message.tag = tag;
        message.size = size;
        message.ticket = ticket;
        message.claimed = false;
        message.withdrawn = false;
        return message;
    }

    void recycle(Message message) {
        message.leaveChain();
        int capacity = (int) message.bytes.byteSize();
        if (spareBytes + cost(capacity) > MAX_SPARE_BYTES) return;
        spareBytes += cost(capacity);
        spare.get(order(capacity)).addFirst(message);
    }

    private static int order(int length) {
        return length <= 1 ? 0 : Integer.SIZE - Integer.numberOfLeadingZeros(length - 1);
    }
}
