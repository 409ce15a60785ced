package sluice.node.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.api.mpi.Protocol;
import sluice.model.array.IndexSet;
import sluice.model.fields.FieldReader;
import sluice.model.job.ExitStatus;
import sluice.node.pmix.PmixService;
import sluice.node.protocol.Frame;
import sluice.node.protocol.Link;
import sluice.node.protocol.Orders;
import sluice.node.protocol.Results;

/**
 * Follows the journal that a step's supervisor keeps: the tasks' PMI requests, their ends, and what came from the coordinator,
 * in one order. It belongs to the thread that reads the supervisor's link.
 *
 * <p>The PMI server gets no input but from the journal, not even a fence's result. So an agent that reads it from the start
 * arrives at the state and the replies of the one that died. A step that never speaks PMI gets no server.
 */
public final class Journal {
    private final String node;
    private final Exchange exchange;
    private final Link supervisor;
    private final PmixService pmix;
    private final List<Integer> endedInSilence = new ArrayList<>();
    private @Nullable Roster roster;
    private @Nullable PmiService pmi;
    private long entriesRead;
    private long entriesToReplay = Long.MAX_VALUE;

    /** The journal's length and then its entries are to come over this link. */
    public Journal(String node, Exchange exchange, Link supervisor, PmixService pmix) {
        this.node = node;
        this.exchange = exchange;
        this.supervisor = supervisor;
        this.pmix = pmix;
        exchange.serve(
                Protocol.PMI,
                message -> Entry.of(message).forEach(entry -> supervisor.send(Orders.journalAdd(entry.fields()))));
    }

    /** Returns false for a frame that is not the journal's. */
    public boolean take(Frame frame) {
        FieldReader fields = frame.fields();
        switch (frame.type()) {
            case Frame.JOURNAL_LENGTH -> entriesToReplay = fields.u64();
            case Frame.JOURNAL_ENTRY -> take(Entry.read(new FieldReader(fields.bytes())));
            case Frame.PMI_REQUEST -> pmi().server().received(rank(fields.u32()), fields.bytes());
            case Frame.JOURNAL_TASK_ENDED -> ended(rank(fields.u32()), Results.exit(fields));
            case Frame.PMIX_WANTED -> pmix.wanted(fields.bytes());
            case Frame.PMIX_HOSTED -> pmix.hosted(fields.text());
            default -> {
                return false;
            }
        }
        if (frame.type() != Frame.JOURNAL_LENGTH) entriesRead++;
        if (entriesRead >= entriesToReplay) pmix.caughtUp();
        if (entriesRead == entriesToReplay) exchange.replayed();
        if (pmi != null) pmi.sendReplies(supervisor);
        return true;
    }

    private void take(Entry entry) {
        if (entry instanceof Entry.Opening(Roster opened)) {
            roster = opened;
            exchange.place(IndexSet.of(
                    opened.ranks().stream().mapToInt(Integer::intValue).toArray()));
        } else {
            pmi().take(entry);
        }
    }

    private void ended(int rank, ExitStatus exit) {
        exchange.ended(rank, exit);
        pmix.ended(rank);
        if (pmi == null) endedInSilence.add(rank);
        else pmi.server().ended(rank);
    }

    private PmiService pmi() {
        if (pmi == null) {
            pmi = new PmiService(node, Objects.requireNonNull(roster), exchange);
            endedInSilence.forEach(pmi.server()::ended);
        }
        return pmi;
    }

    private int rank(int localId) {
        return Objects.requireNonNull(roster).ranks().get(localId);
    }
}
