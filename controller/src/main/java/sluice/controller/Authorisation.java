package sluice.controller;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Refusals;
import sluice.model.command.Command;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;
import sluice.model.user.User;

/**
 * The check that every command passes before it reaches the core. The switch has no default, so a new command does not
 * compile until it is given a rule. Whose job a target is can be known only in the core, which checks that for each.
 */
final class Authorisation {
    private Authorisation() {}

    /** Returns in whose name the core is to decide it. */
    static Caller check(Visitor visitor, Command<?> command) {
        if (concernsOnly(visitor.ownMachine(), command)) return visitor.caller();
        Caller caller = visitor.vouchedFor();
        boolean allowed = switch (command) {
            case Command.Submit _, Command.SubmitGraph _, Command.Foresee _, Command.Control _, Command.StartSteps _ ->
                true;
            case Command.Enrol _,
                    Command.Host _,
                    Command.Revoke _,
                    Command.PowerNodes _,
                    Command.CreateNodes _,
                    Command.EditNodes _,
                    Command.FeedFabric _,
                    Command.DeleteNodes _,
                    Command.Reconfigure _ -> caller.administrator();
            case Command.EditAccounts _ -> true; // Coordinators may make some changes, which the core knows.
            case Command.DeleteReservation _ -> true; // With USER_DELETE its users may, which the core knows.
            case Command.UpdateNodes _, Command.SaveReservation _, Command.SavePartition _, Command.DeletePartition _ ->
                caller.administrator();
        };
        if (!allowed) throw administratorsOnly(visitor, "change the cluster");
        User owner = command instanceof Command.Submit submit ? submit.owner() : null;
        if (owner == null) return caller;
        if (!caller.administrator()) throw administratorsOnly(visitor, "give --uid or --gid");
        if (owner.uid() == 0 && caller.user().uid() != 0)
            throw new Refused(Code.ACCESS_DENIED, "Only root may submit a job of root's.", "Name another user.");
        return new Caller(owner, true);
    }

    /** A machine may leave, and its health check may drain and resume it. */
    private static boolean concernsOnly(@Nullable String machine, Command<?> command) {
        if (machine == null) return false;
        return command.equals(new Command.Revoke(machine))
                || command.equals(new Command.DeleteNodes(List.of(machine)))
                || (command instanceof Command.UpdateNodes update
                        && update.nodes().equals(List.of(machine)));
    }

    private static Refused administratorsOnly(Visitor visitor, String what) {
        if (visitor.ownMachine() == null) return Refusals.administratorsOnly(what);
        return new Refused(
                Code.ACCESS_DENIED,
                "Only an administrator may " + what + ", and " + visitor.ownMachine() + " was not granted that.",
                "Run this on the controller's machine, or join with a token from `sluice token --administrator`.");
    }
}
