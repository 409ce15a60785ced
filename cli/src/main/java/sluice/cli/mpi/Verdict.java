package sluice.cli.mpi;

import java.util.ArrayList;
import java.util.List;
import sluice.api.mpi.FromNode;
import sluice.model.array.IndexSet;
import sluice.model.job.ExitStatus;
import sluice.model.signal.Signals;

/**
 * Why a step has to end, and what srun is to exit with.
 *
 * @param lines for the user
 */
public record Verdict(Kind kind, ExitStatus exit, List<String> lines) {
    /** A later kind explains more, and overrules an earlier one. */
    public enum Kind {
        /** A rank is gone that others need. That may be a mere effect, of a signal or of an abort that is on its way. */
        RANK_LOST,
        FAILED,
        ABORTED
    }

    private static final ExitStatus FAILURE = new ExitStatus(1, 0);
    private static final int EXIT_CODE_MASK = 0xff;

    static Verdict aborted(FromNode.Aborted abort, String node) {
        int code = abort.code() & EXIT_CODE_MASK;
        var lines = new ArrayList<>(
                List.of("Rank " + abort.rank() + " on " + node + " called MPI_Abort with code " + abort.code()));
        abort.message().lines().filter(line -> !line.isBlank()).forEach(line -> lines.add("Its message: " + line));
        return new Verdict(Kind.ABORTED, code == 0 && abort.code() != 0 ? FAILURE : new ExitStatus(code, 0), lines);
    }

    static Verdict failed(String why) {
        return new Verdict(Kind.FAILED, FAILURE, List.of(why));
    }

    static Verdict lost(FromNode.RankEnded end, String node, boolean awaited) {
        ExitStatus exit = end.exit();
        String how = exit.signal() == 0
                ? "exited with code " + exit.code()
                : "died of signal " + exit.signal() + " (" + Signals.describe(exit.signal()) + ")";
        String when = switch (end.standing()) {
            case NEVER_JOINED -> " before MPI_Init";
            case JOINED -> " without MPI_Finalize";
            case FINALIZED -> " after MPI_Finalize";
        };
        String line = "Rank " + end.rank() + " on " + node + " " + how + when
                + (awaited ? ", and other ranks wait for it" : "");
        return new Verdict(Kind.RANK_LOST, exit.succeeded() ? FAILURE : exit, List.of(line));
    }

    /** For ranks of whose end this coordinator never heard. */
    static Verdict lost(IndexSet ranks, String node) {
        String who = ranks.size() == 1
                ? "Rank %s on %s is gone, and other ranks wait for it"
                : "Ranks %s on %s are gone, and other ranks wait for them";
        return new Verdict(Kind.RANK_LOST, FAILURE, List.of(who.formatted(ranks.format(), node)));
    }
}
