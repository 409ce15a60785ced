package sluice.controller.writer;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.JobId;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;

/** Something for the core to decide. */
public sealed interface Input {
    /** {@code id} is unique in the store; {@code answer} fails with {@link Refused} if the command is. */
    record Request(String id, Caller caller, Command<?> command, CompletableFuture<Reply> answer) implements Input {}

    record Report(NodeReport report) implements Input {}

    record Observed(Observation observation) implements Input {}

    /** For the journal alone: {@code answer} is how many of the records are dealt with. */
    record Purge(List<JobId> ids, Instant endedBefore, CompletableFuture<Integer> answer) implements Input {}
}
