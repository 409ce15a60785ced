package sluice.messaging.pipe;

import java.lang.foreign.MemorySegment;

/**
 * Carries frames both ways, in order, and never waits. One thread uses it at a time.
 *
 * <p>A method that touches a caller's buffer throws as any access does if its arena is closed, and leaves the pipe sound.
 */
public interface Pipe {
    /** Where frames go. Their contents are the peer's, and so not to be trusted. */
    interface Reader {
        /** Any frame but a part. The payload is good during the call only. */
        void frame(int kind, long first, long second, MemorySegment payload, long offset, int length) throws Broken;

        /** The next bytes of a message. They need not be divided as they were written. */
        void part(long ticket, MemorySegment payload, long offset, int length) throws Broken;

        /** Has the next bytes of a message put straight into their receive. Returns how many, or -1 if it has no native buffer. */
        long pull(long ticket, int length, Source source) throws Broken;
    }

    /** Bytes that the pipe has not copied yet. */
    interface Source {
        /** Returns how many were there. */
        long into(MemorySegment buffer, long offset, int length) throws Broken;
    }

    /** Hands on what is held back, and is true if that was all. Only then may a frame be written. */
    boolean flush();

    /** Copies a frame. False if there is no room. */
    boolean write(int kind, long first, long second, MemorySegment payload, long offset, int length);

    /** Writes a part, and returns its length, which is 0 if there is no room. It may borrow the buffer until it is flushed. */
    int writePart(long ticket, MemorySegment buffer, long offset, long length);

    /** Gives a borrowed buffer back at once. The rest of its part will be filler. */
    void giveBack();

    /** Whether to try {@link #fetch}. */
    default boolean canFetch() {
        return false;
    }

    /**
     * Copies from the peer's own memory into a native buffer, and returns how many bytes, or 0 if it cannot. They are good only if
     * the peer afterwards says that it still held them.
     */
    default long fetch(long address, MemorySegment buffer, long offset, long length) {
        return 0;
    }

    /** Reads some of what has come. True if anything had. */
    boolean read(Reader reader) throws Broken;

    /** The descriptor that tells when to read, or -1 if reading costs no system call. */
    int descriptor();

    /** Called a few times a second, for what is too dear to do at each read. True if the peer is gone, once all has been read. */
    boolean isDead() throws Broken;

    /** Works towards closing. True once closing would lose no message that was written whole. */
    boolean drain();

    void close();
}
