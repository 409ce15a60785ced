package sluice.controller;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.Users;
import sluice.core.state.Snapshot;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.JobUpdate;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Audience;
import sluice.model.reservation.Reservation;
import sluice.model.user.Caller;

/** A reservation's Groups. Like {@link PartitionAccess}, they are applied here since the core knows no user's groups. */
record ReservationGroups(Snapshot cluster, Users users, Caller caller) {
    void check(Command<?> command) {
        switch (command) {
            case Command.Submit submit ->
                submit.components().forEach(each -> check(each.spec().labels().reservation()));
            case Command.SubmitGraph graph ->
                graph.jobs()
                        .forEach(job -> check(job.component().spec().labels().reservation()));
            case Command.Foresee foresee ->
                check(foresee.component().spec().labels().reservation());
            case Command.Control(var _, Action.Update(JobUpdate update)) -> check(update.reservation());
            default -> {}
        }
    }

    /** For PrivateData=reservations: whether the caller could use it, with any of their accounts. */
    boolean admits(Reservation reservation) {
        Directory directory = cluster.ledger().directory();
        String user = caller.user().name();
        Stream<Association> memberships = directory.records().associations().stream()
                .filter(association -> association.user().equals(Directory.canonical(user)));
        Audience audience = reservation.audience();
        return inGroups(audience)
                && Stream.concat(memberships, Stream.of(directory.chargedTo(user, user, "")))
                        .map(own -> directory.lineage(own).stream()
                                .map(Association::account)
                                .toList())
                        .anyMatch(accounts -> audience.admits(user, audience.groups(), accounts));
    }

    private boolean inGroups(Audience audience) {
        if (audience.groups().isEmpty()) return true;
        Set<Integer> own = users.groups(caller.user());
        return audience.groups().stream()
                .flatMapToInt(group -> users.gid(group).stream())
                .anyMatch(own::contains);
    }

    private void check(@Nullable String name) {
        Reservation reservation = name == null ? null : cluster.registry().get(Reservation.class, name);
        if (reservation == null || caller.user().uid() == 0 || inGroups(reservation.audience())) return;
        List<String> groups = reservation.audience().groups();
        throw new Refused(
                Code.RESERVATION_ACCESS,
                "Reservation %s is for the groups %s, and %s is in none of them."
                        .formatted(name, String.join(",", groups), caller.user().name()),
                "Ask an administrator to add you to it, or leave --reservation out.");
    }
}
