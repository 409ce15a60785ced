package sluice.node.protocol;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import sluice.api.StepOutput;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;
import sluice.model.text.Bytes;

/** Reads what a supervisor tells: usage, output and the exit record. */
public final class Results {
    private static final int STANDARD_ERROR = 2;

    private Results() {}

    /** A frame of the relay, and its offset. */
    public record Piece(long offset, StepOutput output) {}

    public static NodeReport.StepEnded ended(String node, StepKey key, FieldReader fields) {
        Instant at = Instant.ofEpochMilli(fields.u64());
        String cause = fields.text();
        String failure = fields.text();
        String remark = fields.text();
        ExitStatus worst = fields.list(() -> exit(fields)).stream().reduce(ExitStatus.SUCCESS, ExitStatus::worse);
        return new NodeReport.StepEnded(
                node,
                key,
                at,
                worst,
                usage(node, fields),
                cause.isEmpty() ? null : StopCause.valueOf(cause),
                failure.isEmpty() ? null : failure,
                remark.isEmpty() ? null : remark);
    }

    /** The exit record of a step that was stopped before any task of it ran. */
    public static ByteBuffer neverRan(Instant at, StopCause cause) {
        return new FieldWriter()
                .u64(at.toEpochMilli())
                .text(cause.name())
                .text("")
                .text("")
                .u32(0)
                .u32(0)
                .finish(Frame.ENDED);
    }

    public static Reading reading(String node, FieldReader fields) {
        return new Reading(usage(node, fields), fields.list(fields::u32));
    }

    private static Usage usage(String node, FieldReader fields) {
        return fields.list(() -> taskUsage(node, fields)).stream().reduce(Usage.NONE, Usage::plus);
    }

    /** Null for a frame that is not output. */
    public static @Nullable Piece piece(Frame frame) {
        FieldReader fields = frame.fields();
        LongFunction<StepOutput> output;
        switch (frame.type()) {
            case Frame.DATA -> {
                int rank = fields.u32();
                boolean error = fields.u8() == STANDARD_ERROR;
                boolean startsLine = fields.flag();
                var bytes = new Bytes(fields.bytes());
                output = offset -> new StepOutput.Data(offset, rank, error, startsLine, bytes);
            }
            case Frame.NOTICE -> {
                String line = fields.text();
                output = offset -> new StepOutput.Notice(offset, line);
            }
            case Frame.TASK_ENDED -> {
                int rank = fields.u32();
                ExitStatus exit = exit(fields);
                output = offset -> new StepOutput.TaskEnded(offset, rank, exit);
            }
            default -> {
                return null;
            }
        }
        long offset = fields.u64();
        return new Piece(offset, output.apply(offset));
    }

    public static ExitStatus exit(FieldReader fields) {
        return new ExitStatus(fields.u8(), fields.u8());
    }

    private static Usage taskUsage(String node, FieldReader fields) {
        int rank = fields.u32();
        Duration user = Duration.of(fields.u64(), ChronoUnit.MICROS);
        Duration system = Duration.of(fields.u64(), ChronoUnit.MICROS);
        var majorFaults = Usage.Spread.of(fields.u64(), node, rank);
        var read = Usage.Spread.of(fields.u64(), node, rank);
        var written = Usage.Spread.of(fields.u64(), node, rank);
        var resident = Usage.Spread.of(fields.u64(), node, rank);
        var virtual = Usage.Spread.of(fields.u64(), node, rank);
        var cpuMillis = Usage.Spread.of(user.plus(system).toMillis(), node, rank);
        return new Usage(1, user, system, cpuMillis, resident, virtual, majorFaults, read, written);
    }
}
