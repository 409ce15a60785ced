package sluice.cli.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.FromNode.Standing;
import sluice.api.mpi.Protocol;
import sluice.api.mpi.ToNode;
import sluice.cli.mpi.Switchboard.Delivery;
import sluice.cli.relay.Lane;
import sluice.model.array.IndexSet;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;

class SwitchboardTest {
    private static final StepKey STEP = new StepKey(new JobId(1), 0, new StepId(0));
    private static final Lane N1 = new Lane(0, STEP, "n1", 0, List.of(0, 1));
    private static final Lane N2 = new Lane(1, STEP, "n2", 0, List.of(2, 3));
    private static final Lane N3 = new Lane(2, STEP, "n3", 4, List.of(0));
    private static final Fence FIRST_TWO_NODES = new Fence(Protocol.PMIX, IndexSet.range(0, 2), 0);

    private final Switchboard board = new Switchboard(List.of(N1, N2, N3), false);

    @Test
    void aFenceGoesToTheNodesOfItsRanksInTheirOrder() {
        assertEquals(List.of(), enter(N2, "b"));
        var result = new ToNode.Gathered(FIRST_TWO_NODES, List.of(Bytes.of("a"), Bytes.of("b")));
        assertEquals(List.of(new Delivery(N2, result), new Delivery(N1, result)), enter(N1, "a"));
    }

    @Test
    void afterARestartANodeThatIsAheadHelpsOutAndMayEnd() {
        board.hear(N1, new FromNode.Contribution(FIRST_TWO_NODES, Bytes.of("a")));
        board.hear(N1, new FromNode.RankEnded(0, ExitStatus.SUCCESS, Standing.FINALIZED));
        board.hear(N1, new FromNode.End());
        assertEquals(List.of(N2), enter(N2, "b").stream().map(Delivery::to).toList());
        assertNull(board.verdict());
    }

    @Test
    void onlyARankThatAFenceNeedsIsMissed() {
        board.hear(N2, new FromNode.RankEnded(3, ExitStatus.SUCCESS, Standing.NEVER_JOINED));
        board.hear(N3, new FromNode.End());
        enter(N1, "a");
        assertNull(board.verdict());
        board.hear(N2, new FromNode.RankEnded(2, ExitStatus.SUCCESS, Standing.JOINED));
        assertVerdict(1, "Rank 2 on n2 exited with code 0 without MPI_Finalize, and other ranks wait for it");
    }

    @Test
    void aNodeThatEndedBeforeARestartIsMissedToo() {
        board.hear(N1, new FromNode.End());
        enter(N2, "b");
        assertVerdict(1, "Ranks 0-1 on n1 are gone, and other ranks wait for them");
    }

    @Test
    void theFirstAbortOverrulesADeathAndNeverLooksLikeSuccess() {
        board.hear(N1, new FromNode.RankEnded(0, new ExitStatus(0, 9), Standing.JOINED));
        assertVerdict(137, "Rank 0 on n1 died of signal 9 (Killed) without MPI_Finalize");
        board.hear(N3, new FromNode.Aborted(4, 256, ""));
        board.hear(N2, new FromNode.Aborted(2, 7, ""));
        assertVerdict(1, "Rank 4 on n3 called MPI_Abort with code 256");
    }

    @Test
    void aQuestionToANodeThatEndsIsAnsweredEmpty() {
        var question = new ToNode.Question(Protocol.PMI, 4, 0, 1, Bytes.of("?"));
        var noAnswer = List.of(new Delivery(N3, question.answer(null)));
        assertEquals(List.of(new Delivery(N1, question)), board.hear(N3, question));
        assertEquals(noAnswer, board.hear(N1, new FromNode.End()));
        assertEquals(noAnswer, board.hear(N3, question));
    }

    private List<Delivery> enter(Lane lane, String data) {
        board.hear(lane, new FromNode.Waiting(FIRST_TWO_NODES));
        return board.hear(lane, new FromNode.Contribution(FIRST_TWO_NODES, Bytes.of(data)));
    }

    private void assertVerdict(int status, String line) {
        Verdict verdict = Objects.requireNonNull(board.verdict());
        assertEquals(List.of(line), verdict.lines());
        assertEquals(status, verdict.exit().shellStatus());
    }
}
