package sluice.sim.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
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

    /** No connection outlives a longer silence. */
    private static final Duration LONGEST_STALL = Duration.ofSeconds(60);

    private final Dice dice;
    private final Clocks clocks;
    private final Consumer<Observation> controller;
    private final Map<String, Cut> cuts = new TreeMap<>();
    private final List<PowerOrder> programs = new ArrayList<>();

    private static final class Cut {
        final SimulatedNode node;
        final Instant began;
        final Instant heals;
        Instant silentSince;

        Cut(SimulatedNode node, Instant now, Instant heals) {
            this.node = node;
            this.heals = heals;
            began = now;
            silentSince = now;
        }
    }

    Surroundings(Dice dice, Clocks clocks, Consumer<Observation> controller) {
        this.dice = dice;
        this.clocks = clocks;
        this.controller = controller;
    }

    /** For a moment, for less than the timeout, or for more. */
    void cutOff(SimulatedNode node) {
        node.cutOff(true);
        Instant heals = clocks.real().plusSeconds(dice.below(dice.pick(List.of(10, 60, 300))));
        cuts.putIfAbsent(node.name(), new Cut(node, clocks.real(), heals));
    }

    void disconnect(SimulatedNode node) {
        if (node.disconnect()) controller.accept(new Observation.Disconnected(node.name()));
    }

    void committed(List<Event> events) {
        for (Event event : events) if (event instanceof Event.PowerOrdered(PowerOrder order)) programs.add(order);
    }

    void controllerRestarted() {
        programs.clear();
        cuts.values().forEach(cut -> cut.silentSince = clocks.real());
    }

    void observe(Snapshot cluster, boolean healing) {
        cuts.values().removeIf(cut -> {
            if (cut.began.plus(LONGEST_STALL).isBefore(clocks.real())) disconnect(cut.node);
            boolean over = healing || !cut.heals.isAfter(clocks.real());
            if (over) cut.node.cutOff(false);
            else judge(cluster, cut);
            return over;
        });
        programs.removeIf(order -> {
            boolean over = healing || dice.oneIn(2);
            if (over) controller.accept(new Observation.PowerProgramEnded(order, succeeds(healing)));
            return over;
        });
        for (Job job : cluster.jobs()) {
            if (job.awaits(Run.Awaited.CONTROLLER_PROLOG) && (healing || dice.oneIn(2)))
                controller.accept(
                        new Observation.PrologEnded(job.id(), job.restarts(), succeeds(healing) ? null : "It failed"));
        }
    }

    boolean isQuiet() {
        return cuts.isEmpty() && programs.isEmpty();
    }

    private void judge(Snapshot cluster, Cut cut) {
        Instant now = clocks.real();
        Node node = Objects.requireNonNull(cluster.node(cut.node.name()));
        if (!node.isAwake()) cut.silentSince = now;
        if (cut.silentSince.plus(cluster.config().liveness().timeout()).isBefore(now)) {
            if (node.contact().reach() != Contact.Reach.DEAD) controller.accept(new Observation.Dead(node.name()));
        } else if (cut.silentSince.plus(PATIENCE).isBefore(now) && !node.isSilent()) {
            controller.accept(new Observation.Silent(node.name()));
        }
    }

    private boolean succeeds(boolean healing) {
        return healing || !dice.oneIn(10);
    }
}
