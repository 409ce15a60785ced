package sluice.cli.client;

import java.util.concurrent.locks.ReentrantLock;
import sluice.model.fields.FieldWriter;

/**
 * Gathers a command's output and remembered values, and sends them a batch at a time. One batch is on its way while the
 * next gathers, and a writer that fills that one waits: a stalled reader costs two batches of memory.
 */
final class Batches {
    /** A batch is sent once it is this large, unless it is being written atomically. */
    private static final int FULL_BYTES = 256 << 10;

    private static final int NO_ENTRY = 0;

    private final Conversation client;

    /** Held until the client has written a batch. Taken before {@link #gathering}, never after. */
    private final ReentrantLock sending = new ReentrantLock();

    /** Guards the fields below. */
    private final ReentrantLock gathering = new ReentrantLock();

    private FieldWriter batch = new FieldWriter();
    private int lastEntry = NO_ENTRY;
    private int lastEntryLengthAt;
    private boolean flushWanted;

    Batches(Conversation client) {
        this.client = client;
    }

    void write(int entry, byte[] bytes) {
        for (int offset = 0; offset < bytes.length; offset += FULL_BYTES) {
            int start = offset;
            atomically(() -> append(entry, bytes, start, Math.min(FULL_BYTES, bytes.length - start)));
        }
    }

    void remember(String key, String value) {
        atomically(() -> begin(Protocol.ENTRY_REMEMBER).text(key).text(value));
    }

    void atomically(Runnable writes) {
        client.checkOpen();
        boolean due;
        gathering.lock();
        try {
            writes.run();
            due = gathering.getHoldCount() == 1 && (flushWanted || batch.sizeBytes() >= FULL_BYTES);
        } finally {
            gathering.unlock();
        }
        if (due) flush();
    }

    /** Among atomic writes, this waits for their end. */
    void flush() {
        if (gathering.isHeldByCurrentThread()) {
            flushWanted = true;
            return;
        }
        sending.lock();
        try {
            FieldWriter full = take();
            if (full.sizeBytes() > 0) client.await(Protocol.BATCH, full);
        } finally {
            sending.unlock();
        }
    }

    /** Sends the last batch. The client needs nothing more from us to write it, so there is no waiting. */
    void exit(int status) {
        sending.lock();
        try {
            client.tell(Protocol.BATCH, take().u8(Protocol.ENTRY_EXIT).u32(status));
        } finally {
            sending.unlock();
        }
    }

    /** Neighbouring writes to one descriptor become one entry, and so one system call in the client. */
    private void append(int entry, byte[] bytes, int offset, int length) {
        if (entry == lastEntry) {
            batch.extend(lastEntryLengthAt, bytes, offset, length);
        } else {
            lastEntryLengthAt = begin(entry).sizeBytes();
            batch.bytes(bytes, offset, length);
        }
    }

    private FieldWriter begin(int entry) {
        lastEntry = entry;
        return batch.u8(entry);
    }

    private FieldWriter take() {
        gathering.lock();
        try {
            FieldWriter taken = batch;
            batch = new FieldWriter();
            lastEntry = NO_ENTRY;
            flushWanted = false;
            return taken;
        } finally {
            gathering.unlock();
        }
    }
}
