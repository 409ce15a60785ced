package sluice.core.control;

import java.util.List;
import java.util.Map;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.JobUpdate;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.query.Outcome;

/** What a command needs to know of finished jobs. The core never asks the store, so the controller attaches this. */
public record Past(Map<JobRef, Outcome> outcomes, Map<JobRef, List<Job>> ended) {
    public static final Past NONE = new Past(Map.of(), Map.of());

    /** The parents whose outcomes the command needs. */
    public static List<JobRef> outcomesNeeded(Command<?> command) {
        if (command instanceof Command.Submit submit) {
            return submit.components().stream()
                    .flatMap(component -> component.dependency().parents().stream())
                    .toList();
        }
        if (command instanceof Command.SubmitGraph graph) {
            return graph.jobs().stream()
                    .flatMap(job -> job.component().dependency().parents().stream())
                    .distinct()
                    .toList();
        }
        if (command instanceof Command.Foresee(Command.Component component))
            return component.dependency().parents();
        if (command instanceof Command.Control(var _, Action.Update(JobUpdate update)) && update.dependency() != null) {
            return update.dependency().parents();
        }
        return List.of();
    }

    /** The targets whose ended records the command needs. */
    public static List<JobRef> recordsNeeded(Command<?> command) {
        return command instanceof Command.Control(List<JobRef> targets, Action.Requeue _) ? targets : List.of();
    }

    List<Job> endedRecords(JobRef target) {
        return ended.getOrDefault(target, List.of());
    }
}
