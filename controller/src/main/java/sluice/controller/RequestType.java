package sluice.controller;

import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.job.Work;

/** The kinds of request that sdiag counts. Where Slurm has the like, the name is Slurm's; the numbers are not. */
enum RequestType {
    JOB_INFO,
    JOB_INFO_SINGLE,
    JOB_HISTORY,
    NODE_INFO,
    SUBMIT_BATCH_JOB,
    RESOURCE_ALLOCATION,
    JOB_WILL_RUN,
    JOB_STEP_CREATE,
    KILL_JOB,
    UPDATE_JOB,
    UPDATE_NODE,
    RECONFIGURE,
    ADMINISTRATION;

    static RequestType of(Command<?> command) {
        return switch (command) {
            case Command.Submit submit ->
                submit.components().stream().anyMatch(each -> each.spec().work() instanceof Work.Batch)
                        ? SUBMIT_BATCH_JOB
                        : RESOURCE_ALLOCATION;
            case Command.SubmitGraph _ -> SUBMIT_BATCH_JOB;
            case Command.Foresee _ -> JOB_WILL_RUN;
            case Command.StartSteps _ -> JOB_STEP_CREATE;
            case Command.Control control ->
                control.action() instanceof Action.Cancel || control.action() instanceof Action.Signal
                        ? KILL_JOB
                        : UPDATE_JOB;
            case Command.UpdateNodes _, Command.PowerNodes _ -> UPDATE_NODE;
            case Command.Reconfigure _ -> RECONFIGURE;
            default -> ADMINISTRATION;
        };
    }
}
