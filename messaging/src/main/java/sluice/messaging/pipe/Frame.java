package sluice.messaging.pipe;

/** The kinds of frame. Each has two words, and some have a payload. A ticket names one large message of its sender. */
public final class Frame {
    /** A whole message: its tag, credit that is returned, and the payload. */
    public static final int EAGER = 1;

    /**
     * A message whose bytes stay with the sender until they are asked for: its tag and size, and as its payload perhaps their
     * address. Offers are ticketed 1, 2, 3 ...
     */
    public static final int OFFER = 2;

    /** A receive has matched: the ticket, and how many bytes to send, which is 0 if it has fetched them. */
    public static final int ACCEPT = 3;

    /** The next bytes of an accepted message: its ticket, and the payload. */
    public static final int PART = 4;

    /** The parts were all, and were good: the ticket. */
    public static final int END = 5;

    /** The sender has given up: the ticket. */
    public static final int WITHDRAW = 6;

    /** The receiver has given up: the ticket. */
    public static final int ABANDON = 7;

    /** The receiver does not want the message: the ticket. */
    public static final int DISCARD = 8;

    /** Room for eager messages has been freed: how much. */
    public static final int CREDIT = 9;

    /** The longest payload but a part's. */
    public static final int MAX_EAGER = 16 * 1024;

    private Frame() {}
}
