package sluice.controller;

import sluice.core.lifecycle.Refusals;
import sluice.model.command.Command;
import sluice.model.job.Job;
import sluice.model.user.Caller;

/**
 * The check that every command passes before it reaches the core. The switch has no default, so a new command does not
 * compile until it is given a rule. Whose job a target is can be known only in the core, which checks that for each.
 */
final class Authorisation {
    private Authorisation() {}

    static void check(Caller caller, Command<?> command) {
        boolean allowed = switch (command) {
            case Command.Submit _, Command.Foresee _, Command.Control _, Command.StartSteps _ -> true;
            case Command.Enrol _,
                    Command.Revoke _,
                    Command.CreateNodes _,
                    Command.DeleteNodes _,
                    Command.Reconfigure _ -> caller.administrator();
            case Command.DeleteReservation _ -> true; // With USER_DELETE its users may, which the core knows.
            case Command.UpdateNodes _, Command.SaveReservation _, Command.SavePartition _, Command.DeletePartition _ ->
                caller.administrator();
        };
        if (!allowed) throw Refusals.administratorsOnly("change nodes and partitions");
    }

    /** For a job's script, environment, streams and live usage. */
    static Job checkPrivate(Caller caller, Job job) {
        if (!caller.mayControl(job.owner())) throw Refusals.notYours(job);
        return job;
    }
}
