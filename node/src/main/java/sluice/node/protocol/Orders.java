package sluice.node.protocol;

import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.fields.FieldWriter;
import sluice.model.step.Stdio;
import sluice.model.step.StopCause;

/** The frames that a running supervisor obeys. */
public final class Orders {
    /** In place of an offset, for input that is never sent twice. */
    public static final long GUEST_OFFSET = -1;

    private static final int GENTLY = 0;
    private static final int AT_ONCE = 1;
    private static final int AND_DROP_OUTPUT = 2;

    private Orders() {}

    /** Whether to be suspended, and when to stop by itself with this note. */
    public record Pace(boolean suspended, @Nullable Instant deadline, String note) {
        FieldWriter fields() {
            return new FieldWriter()
                    .flag(suspended)
                    .u64(deadline == null ? Long.MAX_VALUE : deadline.toEpochMilli())
                    .text(note);
        }
    }

    public static ByteBuffer stop(StopCause cause, String note) {
        int manner = cause == StopCause.ABANDONED ? AND_DROP_OUTPUT : cause == StopCause.KILLED ? AT_ONCE : GENTLY;
        return new FieldWriter().text(cause.name()).u8(manner).text(note).finish(Frame.STOP);
    }

    public static ByteBuffer signal(int signal, boolean descendants) {
        return new FieldWriter().u8(signal).flag(descendants).finish(Frame.SIGNAL);
    }

    public static ByteBuffer pace(Pace pace) {
        return pace.fields().finish(Frame.PACE);
    }

    public static ByteBuffer note(String line) {
        return new FieldWriter().text(line).finish(Frame.NOTE);
    }

    public static ByteBuffer sample() {
        return new FieldWriter().finish(Frame.SAMPLE);
    }

    public static ByteBuffer follow(long offset, boolean owner) {
        return new FieldWriter().u64(offset).flag(owner).finish(Frame.FOLLOW);
    }

    public static ByteBuffer acknowledge(long offset) {
        return new FieldWriter().u64(offset).finish(Frame.ACKNOWLEDGE);
    }

    public static ByteBuffer input(long offset, byte[] bytes, int from, int length) {
        return new FieldWriter().u64(offset).bytes(bytes, from, length).finish(Frame.INPUT);
    }

    public static ByteBuffer resize(Stdio.WindowSize size) {
        return window(size).finish(Frame.RESIZE);
    }

    /** The link that launched a supervisor gets its journal unasked. */
    public static ByteBuffer followJournal() {
        return new FieldWriter().finish(Frame.JOURNAL_FOLLOW);
    }

    public static ByteBuffer journalAdd(FieldWriter entry) {
        return entry.finish(Frame.JOURNAL_ADD);
    }

    /** {@code offset} counts the task's earlier replies, not their bytes, which another build may word otherwise. */
    public static ByteBuffer pmiReply(int localId, long offset, byte[] reply) {
        return new FieldWriter()
                .u32(localId)
                .u64(offset)
                .bytes(reply, 0, reply.length)
                .finish(Frame.PMI_REPLY);
    }

    /** Where to pass the tasks' PMIx connections. The name is for the journal. */
    public static ByteBuffer pmixHost(String name, int port) {
        return new FieldWriter().text(name).u32(port).finish(Frame.PMIX_HOST);
    }

    static FieldWriter window(Stdio.WindowSize size) {
        return new FieldWriter().u32(size.rows()).u32(size.columns());
    }
}
