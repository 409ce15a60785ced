package sluice.cli.follow;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sluice.cli.command.Context;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.cli.terminal.Terminal.Descriptor;
import sluice.model.job.Job;
import sluice.model.job.Work;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Text;

/** Passes on what is new in jobs' output files. Each piece leaves in one batch with its offset, so a restart repeats none. */
final class OutputFiles {
    private static final int PIECE_BYTES = 256 * 1024;

    /** File times come from a coarser clock than a job's start does. */
    private static final Duration CLOCK_SLACK = Duration.ofMillis(20);

    private final Context context;
    private final Terminal terminal;
    private final boolean titled;
    private final Set<StepKey> complete = new HashSet<>();
    private final Map<Descriptor, String> lastTitle = new EnumMap<>(Descriptor.class);
    private boolean allWereRead = true;

    /** With {@code titled}, a file's name comes before its text, as in tail. */
    OutputFiles(Context context, boolean titled) {
        this.context = context;
        this.terminal = context.terminal();
        this.titled = titled;
    }

    boolean allWereRead() {
        return allWereRead;
    }

    /** Returns whether there was anything new. A file that cannot be read is reported only at the {@code last} look. */
    boolean show(Job job, boolean last) {
        if (last && !complete.add(new StepKey(job.id(), job.restarts(), StepId.BATCH))) return false;
        Work.Batch batch = Objects.requireNonNull(job.batch());
        String output = job.batchFile(batch.output());
        String error = job.batchFile(Objects.requireNonNullElse(batch.error(), batch.output()));
        boolean grew = show(job, output, Descriptor.OUT, last);
        return (!error.equals(output) && show(job, error, Descriptor.ERR, last)) || grew;
    }

    private boolean show(Job job, String path, Descriptor to, boolean last) {
        try {
            return copy(job, path, to, last);
        } catch (CallerFileException unreadable) {
            if (last) {
                context.error("The output of job " + job.displayId() + " cannot be read: " + path + ": "
                        + unreadable.getMessage() + ". `scontrol show job " + job.displayId() + "` tells more.");
                allWereRead = false;
            }
            return false;
        }
    }

    private boolean copy(Job job, String path, Descriptor to, boolean last) throws CallerFileException {
        boolean append = Objects.requireNonNull(job.batch()).append();
        // Each attempt starts the file afresh unless it appends. Tasks that share a file share its offset.
        String key = (append ? 0 : job.restarts()) + " " + path;
        long offset = terminal.recall(key).map(Long::parseLong).orElse(0L);
        Terminal.FileFacts file = terminal.stat(path);
        Instant started = Objects.requireNonNull(job.run()).started();
        boolean leftOver = !append && offset == 0 && file.modified().isBefore(started.minus(CLOCK_SLACK));
        if (leftOver && !last) return false;
        if (file.sizeBytes() < offset) offset = 0;
        long from = offset;
        while (offset < file.sizeBytes()) {
            byte[] piece = terminal.readFile(path, offset, PIECE_BYTES);
            if (piece.length == 0) break;
            offset += piece.length;
            send(path, to, piece, key, offset);
        }
        return offset > from;
    }

    private void send(String path, Descriptor to, byte[] piece, String key, long endOffset) {
        terminal.atomically(() -> {
            String previous = lastTitle.put(to, path);
            if (titled && !path.equals(previous)) {
                terminal.write(to, Text.encode((previous == null ? "" : "\n") + "==> " + path + " <==\n"));
            }
            terminal.write(to, piece);
            terminal.remember(key, Long.toString(endOffset));
        });
        terminal.flush();
    }
}
