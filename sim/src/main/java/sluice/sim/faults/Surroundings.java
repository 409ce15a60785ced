package sluice.sim.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.node.Contact;
import sluice.model.node.Observation;
import sluice.model.node.PowerOrder;

/**
 * What the controller's own threads tell the core, late and sometimes as bad news: which members have fallen silent, and
 * how the site's programs fared. It also cuts members off, and heals them.
 */
final class Surroundings {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final SplittableRandom random;
    private final Ledger ledger;
    private final Map<String, Cut> cuts = new TreeMap<>();
    private final List<PowerOrder> programs = new ArrayList<>();

    private static final class Cut {
        final SimulatedNode node;
        final Instant heals;
        Instant silentSince;
        boolean fatal;

        Cut(SimulatedNode node, Instant now, Instant heals) {
            this.node = node;
            this.heals = heals;
            silentSince = now;
        }
    }

    Surroundings(SplittableRandom random, Ledger ledger) {
        this.random = random;
        this.ledger = ledger;
    }

    /** For less than the timeout, or for more. */
    void cutOff(SimulatedNode node, Instant now) {
        node.cutOff();
        cuts.putIfAbsent(node.name(), new Cut(node, now, now.plusSeconds(random.nextInt(300))));
    }

    void committed(List<Event> events) {
        for (Event event : events) if (event instanceof Event.PowerOrdered(PowerOrder order)) programs.add(order);
    }

    void controllerRestarted(Instant now) {
        programs.clear();
        cuts.values().forEach(cut -> cut.silentSince = now);
    }

    List<Observation> observe(Snapshot cluster, Instant now, boolean healing) {
        var found = new ArrayList<Observation>();
        cuts.values().removeIf(cut -> {
            if (!healing && cut.heals.isAfter(now)) {
                judge(cluster, cut, now, found);
                return false;
            }
            ledger.wereCutOff(cut.node.runningSteps(), cut.fatal);
            ledger.wereCutOff(cut.node.unforgotten(), cut.fatal);
            if (random.nextInt(4) == 0) cut.node.reboot();
            found.add(new Observation.Disconnected(cut.node.name()));
            cut.node.heal();
            return true;
        });
        programs.removeIf(order -> (healing || random.nextBoolean())
                && found.add(new Observation.PowerProgramEnded(order, succeeds(healing))));
        for (Job job : cluster.jobs()) {
            if (job.awaits(Run.Awaited.CONTROLLER_PROLOG) && (healing || random.nextBoolean()))
                found.add(
                        new Observation.PrologEnded(job.id(), job.restarts(), succeeds(healing) ? null : "It failed"));
        }
        return found;
    }

    boolean isQuiet() {
        return cuts.isEmpty() && programs.isEmpty();
    }

    private void judge(Snapshot cluster, Cut cut, Instant now, List<Observation> found) {
        Node node = Objects.requireNonNull(cluster.node(cut.node.name()));
        if (!node.isAwake()) cut.silentSince = now;
        cut.fatal |= node.isDown();
        if (cut.silentSince.plus(cluster.config().liveness().timeout()).isBefore(now)) {
            cut.fatal = true;
            if (node.contact().reach() != Contact.Reach.DEAD) found.add(new Observation.Dead(node.name()));
        } else if (cut.silentSince.plus(PATIENCE).isBefore(now) && !node.isSilent()) {
            found.add(new Observation.Silent(node.name()));
        }
    }

    private boolean succeeds(boolean healing) {
        return healing || random.nextInt(10) > 0;
    }
}
