package sluice.api.mpi;

import sluice.model.job.ExitStatus;
import sluice.model.text.Bytes;

/** What a node tells its step's coordinator, in order. */
public sealed interface FromNode
        permits FromNode.Waiting,
                FromNode.Contribution,
                FromNode.RankEnded,
                FromNode.Aborted,
                FromNode.Failed,
                FromNode.End,
                ToNode.Question,
                ToNode.Answer {
    /** A rank here is in this fence. The node wants its result, and the step fails if it can have none. */
    record Waiting(Fence fence) implements FromNode {}

    /** All of the fence's ranks here are in it. {@code data} is only what is new since their last one. */
    record Contribution(Fence fence, Bytes data) implements FromNode {}

    /** Comes after every contribution that the rank had a part in. */
    record RankEnded(int rank, ExitStatus exit, Standing standing) implements FromNode {}

    /** A rank asks for the end of the whole step, with this exit code. {@code message} may be empty. */
    record Aborted(int rank, int code, String message) implements FromNode {}

    /** The step cannot go on. {@code why} is for its user. */
    record Failed(String why) implements FromNode {}

    /** Nothing more will come, and no rank is left here. */
    record End() implements FromNode {}

    /** How far a rank has come in the last MPI program that it ran. */
    enum Standing {
        NEVER_JOINED,
        JOINED,
        FINALIZED
    }
}
