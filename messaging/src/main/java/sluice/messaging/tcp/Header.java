package sluice.messaging.tcp;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** What precedes each payload on a connection: the kind, the payload's length and the two words, little-endian. */
final class Header {
    static final int BYTES = 24;
    static final int KIND_AT = 0;
    static final int LENGTH_AT = 4;
    static final int FIRST_AT = 8;
    static final int SECOND_AT = 16;

    static final ValueLayout.OfInt INT = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    static final ValueLayout.OfLong LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** Bounds the filler that a cancel leaves to be sent, and how long other frames wait behind a large message. */
    static final int MAX_PART = 1024 * 1024;

    private Header() {}
}
