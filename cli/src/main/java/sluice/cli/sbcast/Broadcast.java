package sluice.cli.sbcast;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import sluice.api.StepAccess;
import sluice.api.StepOutput;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.command.Option;
import sluice.cli.relay.Lane;
import sluice.cli.relay.OwnedSteps;
import sluice.cli.relay.Relay;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.command.Action;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Step;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

/**
 * One copy of a file to some of a job's nodes, as a transfer step whose standard input is the file. So the destination
 * is written by the job's owner and never by a daemon.
 *
 * <p>No byte is sent until every node has accepted the destination. Nodes that share a file system therefore never take
 * each other's new copy for an old file. After a restart the file is sent again from its start, and the nodes drop what
 * they have.
 */
public final class Broadcast {
    public static final String NO_LIBRARIES = "libraries are never sent";
    public static final String NO_COMPRESSION = "the copy is the same without it";

    private static final int PIECE_BYTES = 256 << 10;

    /** {@code destination} is a file name pattern, relative to the caller's directory. */
    public record Copy(String source, String destination, boolean force, boolean preserve) {}

    private final Context context;
    private final Terminal terminal;
    private final String key;
    private final Copy copy;
    private final Mailbox mailbox;
    private final Set<Integer> readyLanes = ConcurrentHashMap.newKeySet();

    /** {@code key} tells this copy from the command's other steps. */
    public Broadcast(Context context, String key, Copy copy, Mailbox mailbox) {
        this.context = context;
        this.terminal = context.terminal();
        this.key = key;
        this.copy = copy;
        this.mailbox = mailbox;
    }

    public static <S> Option<S> sendLibsOption() {
        Option<S> refused = Option.unsupported(Option.NO_LETTER, "send-libs", Option.Argument.OPTIONAL, NO_LIBRARIES);
        return refused.withEffect((settings, text) -> {
            if (!text.equalsIgnoreCase("no") && !text.equalsIgnoreCase("n"))
                refused.effect().accept(settings, text);
        });
    }

    /** Returns the exit status, having said what went wrong if that is not 0. */
    public int to(Job job, List<String> nodes) {
        Terminal.FileFacts facts = facts();
        try (OwnedSteps transfer = OwnedSteps.recall(context, key, mailbox).orElseGet(() -> start(job, nodes, facts))) {
            List<Lane> lanes = Lane.of(transfer.started());
            lanes.stream()
                    .filter(lane -> terminal.recall(readyKey(lane)).isPresent())
                    .forEach(lane -> readyLanes.add(lane.index()));
            try (var relay = new Relay(context, lanes, StepAccess.Role.OWNER, this::take, mailbox)) {
                return status(await(transfer, lanes, relay, facts.sizeBytes()));
            }
        }
    }

    /** Waits for the Prolog, which may be what makes the folder to copy to. */
    private OwnedSteps start(Job job, List<String> nodes, Terminal.FileFacts facts) {
        try (var _ = context.cluster().watch(job.id(), mailbox::wake)) {
            while (true) {
                try {
                    return OwnedSteps.start(
                            context,
                            key,
                            List.of(Receiver.step(context.invocation(), copy, facts, job, nodes)),
                            mailbox);
                } catch (Refused refused) {
                    if (refused.code() != Code.PROLOG_RUNNING
                            || mailbox.next().orElse(null) instanceof CallerEvent.Signal)
                        throw Exit.refused(1, "Slurm job " + job.id() + " lookup error: ", refused.refusal());
                }
            }
        }
    }

    private Step await(OwnedSteps transfer, List<Lane> lanes, Relay relay, long sizeBytes) {
        boolean begun = false;
        while (true) {
            Step step = transfer.current().getFirst();
            if (step.ending() != null && (relay.isDrained() || step.state() == JobState.NODE_FAIL)) return step;
            boolean refused = !step.exit().succeeded();
            if (!begun && (refused || readyLanes.size() == lanes.size())) {
                begun = true;
                if (refused) transfer.control(new Action.Cancel(false));
                else mailbox.delegate("broadcast", () -> send(relay, lanes, sizeBytes));
            }
            if (mailbox.next().orElse(null) instanceof CallerEvent.Signal) transfer.control(new Action.Cancel(false));
        }
    }

    private void send(Relay relay, List<Lane> lanes, long sizeBytes) {
        long offset = 0;
        try {
            while (offset < sizeBytes && !relay.isDrained()) {
                byte[] piece =
                        terminal.readFile(copy.source(), offset, (int) Math.min(PIECE_BYTES, sizeBytes - offset));
                if (piece.length == 0) break;
                relay.input(lanes, offset, new Bytes(piece));
                offset += piece.length;
            }
        } catch (CallerFileException failure) {
            context.error("Can't read `" + copy.source() + "`: " + failure.getMessage());
        }
        relay.input(lanes, offset, Bytes.EMPTY);
    }

    private void take(Lane lane, StepOutput output) {
        if (output instanceof StepOutput.Data data && data.error()) {
            for (String line : Text.split(data.bytes().text(), '\n'))
                context.error("REQUEST_FILE_BCAST(" + lane.node() + "): " + line);
        } else if (output instanceof StepOutput.Data) {
            terminal.remember(readyKey(lane), "");
            readyLanes.add(lane.index());
            mailbox.wake();
        }
    }

    private int status(Step ended) {
        Ending ending = Objects.requireNonNull(ended.ending());
        if (ending.state() == JobState.COMPLETED) return 0;
        if (ended.exit().code() != 0) return ended.exit().code();
        context.error("The copy did not finish: "
                + Objects.requireNonNullElse(ending.cause(), "it ended as " + ending.state() + "."));
        return 1;
    }

    private Terminal.FileFacts facts() {
        try {
            Terminal.FileFacts facts = terminal.stat(copy.source());
            // A directory fails here, as does a file that may not be read.
            boolean hasContent = terminal.readFile(copy.source(), 0, 1).length > 0;
            if (facts.sizeBytes() > 0 || !hasContent) return facts;
        } catch (CallerFileException failure) {
            throw Exit.error(1, "Can't open `" + copy.source() + "`: " + failure.getMessage());
        }
        throw new Refused(Code.BAD_VALUE, copy.source() + " is not a regular file.", "Save its content in one first.");
    }

    private String readyKey(Lane lane) {
        return "broadcast.ready." + lane.name();
    }
}
