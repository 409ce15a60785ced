package sluice.messaging;

/** How an operation ended. After anything but OK and TRUNCATED, what a receive's buffer holds is undefined. */
public enum Status {
    /** A receive holds its message. A send's buffer is free again, though the message may still be on its way. */
    OK,
    /** The message was longer than the receive's buffer, which holds its beginning. */
    TRUNCATED,
    /** It was cancelled at this end. */
    CANCELLED,
    /** The other end gave the message up after it had been matched. */
    ABANDONED,
    /** The peer is dead, closed, disconnected or out of reach, holds another secret, or broke the protocol. */
    PEER_LOST,
    /** The buffer's arena was closed, or is confined to a thread other than the one that made progress. */
    BAD_BUFFER
}
