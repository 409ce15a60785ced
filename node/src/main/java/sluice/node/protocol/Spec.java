package sluice.node.protocol;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import sluice.model.fields.FieldWriter;
import sluice.model.step.Stdio;
import sluice.model.user.ProcessLimit;
import sluice.node.user.Owner;

/**
 * All that a supervisor is told about its step, in the order in which native/supervisor/spec.c reads it. A text that is
 * absent is empty. In a message, the last {@code %s} stands for what the supervisor finds out, such as an error.
 *
 * @param relayed there is an srun that follows the step
 * @param pmix the fields that native/supervisor/pmix.c reads; none if PMIx is not offered
 */
public record Spec(
        Identity identity,
        boolean relayed,
        Duration killWait,
        Duration samplingInterval,
        Orders.Pace pace,
        String messagePrefix,
        Setting setting,
        Streams streams,
        Cell cell,
        Journaling journaling,
        ByteBuffer pmix,
        List<Task> tasks) {
    private static final int VERSION = 3;

    /**
     * How the step is known on this machine.
     *
     * @param claimPath within the spool, as is {@code socketPath}
     * @param claim what the claim file starts with
     * @param mark what all the step's processes carry
     */
    public record Identity(String claimPath, String socketPath, ByteBuffer claim, long mark) {}

    /** A path, and what to say if it is of no use. */
    public record Target(String path, String message) {}

    /** A program that runs before or after each task. */
    public record Hook(Target program, Duration limit) {}

    /**
     * What all tasks run in.
     *
     * @param directoryRemark for the exit record, if the directory is of no use
     * @param pidVariable the variable that tells a task its own process id
     */
    public record Setting(
            Owner owner,
            int umask,
            List<ProcessLimit> limits,
            Target directory,
            String fallbackDirectory,
            String directoryRemark,
            List<Hook> prologs,
            List<Hook> epilogs,
            String pidVariable,
            Map<String, String> variables) {}

    /**
     * What the streams of all tasks have in common.
     *
     * @param inputShared tasks on other nodes read the same input
     * @param notes where the supervisor's own lines go
     */
    public record Streams(
            boolean unbuffered, boolean inputShared, Stdio.WindowSize window, List<File> files, End notes) {}

    public record File(Target target, Mode mode) {
        public enum Mode {
            READ(0),
            TRUNCATE(1),
            APPEND(2);

            private final int code;

            Mode(int code) {
                this.code = code;
            }
        }
    }

    /** Where one stream leads; for a file, with its index in {@link Streams#files}. */
    public record End(Kind kind, int file) {
        public static final End NULL = new End(Kind.NULL, 0);
        public static final End RELAY = new End(Kind.RELAY, 0);
        public static final End TERMINAL = new End(Kind.TERMINAL, 0);

        public enum Kind {
            NULL(0),
            RELAY(1),
            FILE(2),
            LABELLED_FILE(3),
            TERMINAL(4);

            private final int code;

            Kind(int code) {
                this.code = code;
            }
        }
    }

    /** {@code programs} are the paths to try, in turn. */
    public record Exec(List<String> arguments, List<String> programs, String message) {}

    /**
     * One task on this node.
     *
     * @param ends standard input, output and error
     * @param variables none of which the setting has
     */
    public record Task(int rank, String label, List<End> ends, Exec exec, Map<String, String> variables) {}

    /**
     * What the supervisor does for MPI.
     *
     * @param opening the first entry of its journal; without one it keeps none
     * @param pmiDescriptor where each task has its PMI socket; 0 for none
     */
    public record Journaling(ByteBuffer opening, int pmiDescriptor) {}

    public ByteBuffer encode() {
        FieldWriter out =
                new FieldWriter().u32(VERSION).text(identity.claimPath()).text(identity.socketPath());
        put(out, identity.claim());
        out.u64(identity.mark()).flag(relayed).u64(killWait.toMillis()).u64(samplingInterval.toMillis());
        put(out, pace.fields().fields());
        out.text(messagePrefix);
        putSetting(out);
        putStreams(out);
        cell.put(out);
        put(out, journaling.opening());
        out.u32(journaling.pmiDescriptor());
        put(out, pmix);
        out.u32(tasks.size());
        for (Task task : tasks) {
            out.u32(task.rank()).text(task.label());
            task.ends().forEach(end -> put(out, end));
            out.texts(task.exec().arguments())
                    .texts(task.exec().programs())
                    .text(task.exec().message());
            put(out, task.variables());
        }
        return out.finish(Frame.SPEC);
    }

    private void putSetting(FieldWriter out) {
        setting.owner().put(out).u32(setting.umask()).u32(setting.limits().size());
        setting.limits().forEach(limit -> out.u32(limit.resource()).u64(limit.value()));
        out.text(setting.directory().path())
                .text(setting.fallbackDirectory())
                .text(setting.directory().message())
                .text(setting.directoryRemark());
        for (List<Hook> hooks : List.of(setting.prologs(), setting.epilogs())) {
            out.u32(hooks.size());
            for (Hook hook : hooks) {
                out.text(hook.program().path()).text(hook.program().message());
                out.u32(Math.clamp(hook.limit().toSeconds(), 1, Integer.MAX_VALUE));
            }
        }
        out.text(setting.pidVariable());
        put(out, setting.variables());
    }

    private void putStreams(FieldWriter out) {
        out.flag(streams.unbuffered()).flag(streams.inputShared());
        put(out, Orders.window(streams.window()).fields());
        out.u32(streams.files().size());
        for (File file : streams.files()) {
            out.text(file.target().path())
                    .u8(file.mode().code)
                    .text(file.target().message());
        }
        put(out, streams.notes());
    }

    private static void put(FieldWriter out, End end) {
        out.u8(end.kind().code).u32(end.file());
    }

    private static void put(FieldWriter out, Map<String, String> variables) {
        out.u32(variables.size());
        variables.forEach(out::assignment);
    }

    private static void put(FieldWriter out, ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(bytes.position(), copy);
        out.bytes(copy, 0, copy.length);
    }
}
