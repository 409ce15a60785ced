package sluice.sim.faults;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.account.AccountRecords;
import sluice.model.account.Caps;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.event.Entry;
import sluice.model.gres.Licence;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.Phase;
import sluice.model.reservation.Audience;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;

/** Meddles with nodes and reservations while the faults last. Afterwards lifts all that jobs may rightly wait for. */
final class Administrator {
    private static final List<String> RESERVATIONS = List.of("r1", "r2");
    private static final List<Flag> FLAGS = List.of(
            Flag.MAINT, Flag.FLEX, Flag.OVERLAP, Flag.HOURLY, Flag.MAGNETIC, Flag.NO_HOLD_JOBS_AFTER_END, Flag.REPLACE);

    private final Dice dice;
    private final Site site;
    private final Clients clients;

    Administrator(Dice dice, Site site, Clients clients) {
        this.dice = dice;
        this.site = site;
        this.clients = clients;
    }

    void meddle(Snapshot cluster, Instant now) {
        if (dice.oneIn(60)) {
            Command.NodeChange change = dice.pick(List.of(Command.NodeChange.DRAIN, Command.NodeChange.DOWN));
            ask(new Command.UpdateNodes(List.of(dice.pick(Site.NODES)), change, "fan"));
        }
        if (dice.oneIn(6)) resumeNodes(cluster);
        if (!site.has(Site.Feature.RESERVATIONS) || !dice.oneIn(8)) return;
        String name = dice.pick(RESERVATIONS);
        boolean exists = cluster.registry().get(Reservation.class, name) != null;
        if (!exists || dice.oneIn(4)) ask(new Command.SaveReservation(reservation(name, now), !exists));
        else if (dice.oneIn(4)) ask(new Command.DeleteReservation(name));
    }

    void repair(Snapshot cluster) {
        resumeNodes(cluster);
        for (Job job : cluster.jobs()) {
            if (job.hold() != Hold.NONE) control(job, new Action.Release());
            if (job.phase() instanceof Phase.Suspended && !job.awaitsCpus()) control(job, new Action.Resume());
        }
    }

    /** Some jobs can never run under their limits, or between the occurrences of a reservation. */
    void liftRestrictions(Snapshot cluster) {
        for (Reservation each : cluster.registry().all(Reservation.class)) {
            if (!each.repeats()) continue;
            for (Job job : cluster.jobs()) {
                if (job.run() == null && each.name().equals(job.spec().labels().reservation()))
                    control(job, new Action.Cancel(false));
            }
            ask(new Command.DeleteReservation(each.name()));
        }
        AccountRecords records = cluster.ledger().directory().records();
        var lifted = new ArrayList<Entry>();
        records.qos().stream()
                .filter(qos -> !qos.caps().all().isEmpty())
                .forEach(qos -> lifted.add(qos.withCaps(Caps.NONE)));
        records.associations().stream()
                .filter(each -> !each.caps().all().isEmpty())
                .forEach(each -> lifted.add(each.withCaps(Caps.NONE)));
        if (!lifted.isEmpty())
            ask(new Command.EditAccounts(
                    records, records.edited(AccountRecords.NONE, AccountRecords.of(lifted)), List.of()));
    }

    private Reservation reservation(String name, Instant now) {
        boolean named = dice.oneIn(2);
        Reservation made = Reservation.named(name, now.plusSeconds(dice.oneIn(2) ? 0 : dice.below(300)), ZoneOffset.UTC)
                .withLength(Duration.ofMinutes(1 + dice.below(8)))
                .withNodes(named ? List.of(dice.pick(Site.NODES)) : List.of())
                .withNodeCount(named ? 1 : 1 + dice.below(2))
                .withFlag(Flag.SPEC_NODES, named)
                .withFlag(Flag.IGNORE_JOBS, !dice.oneIn(4))
                .withLicences(dice.oneIn(5) ? List.of(new Licence("solver", 2)) : List.of())
                .withPurgeAfter(dice.oneIn(8) ? Duration.ofMinutes(1) : null)
                .withAudience(Audience.NOBODY.withUsers(Site.USERS));
        for (Flag flag : FLAGS) if (dice.oneIn(8)) made = made.withFlag(flag, true);
        return made;
    }

    private void resumeNodes(Snapshot cluster) {
        for (Node node : cluster.nodes()) {
            if (node.status().outage() != null)
                ask(new Command.UpdateNodes(List.of(node.name()), Command.NodeChange.RESUME, null));
        }
    }

    private void control(Job job, Action action) {
        ask(new Command.Control(List.of(JobRef.of(job.id())), action));
    }

    private void ask(Command<?> command) {
        clients.ask(Clients.ADMINISTRATOR, command);
    }
}
