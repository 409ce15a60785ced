package sluice.node.protocol;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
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
import sluice.node.hardware.FabricPorts;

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
        boolean outOfMemory = fields.flag() && cause.isEmpty();
        boolean leftProcesses = fields.flag();
        ExitStatus worst = fields.list(() -> exit(fields)).stream().reduce(ExitStatus.SUCCESS, ExitStatus::worse);
        return new NodeReport.StepEnded(
                node,
                key,
                at,
                outOfMemory ? ExitStatus.OUT_OF_MEMORY : worst,
                usage(node, fields),
                cause.isEmpty() ? null : StopCause.valueOf(cause),
                failure.isEmpty() ? null : failure,
                remark.isEmpty() ? null : remark,
                leftProcesses);
    }

    /** The exit record of a step that was stopped before any task of it ran. */
    public static ByteBuffer neverRan(Instant at, StopCause cause) {
        FieldWriter out = new FieldWriter().u64(at.toEpochMilli()).text(cause.name());
        out.text("").text("").flag(false).flag(false).u32(0); // Nothing to remark on, and no task.
        return out.flag(false).u64(0).u64(0).u32(0).finish(Frame.ENDED); // No usage.
    }

    public static Reading reading(String node, FieldReader fields) {
        return new Reading(usage(node, fields), fields.list(fields::u32));
    }

    private static Usage usage(String node, FieldReader fields) {
        boolean counted = fields.flag();
        long received = fields.u64() * FabricPorts.WORD_BYTES;
        long sent = fields.u64() * FabricPorts.WORD_BYTES;
        List<Usage> tasks = fields.list(() -> taskUsage(node, fields));
        Usage all = tasks.stream().reduce(Usage.NONE, Usage::plus);
        if (!counted || tasks.isEmpty()) return all;
        int rank = tasks.getFirst().cpuMillis().max().rank();
        return all.withFabric(
                new Usage.Fabric(Usage.Spread.of(received, node, rank), Usage.Spread.of(sent, node, rank)));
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
