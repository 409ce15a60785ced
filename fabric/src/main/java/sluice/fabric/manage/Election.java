package sluice.fabric.manage;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.fabric.graph.Guid;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.SmInfo;
import sluice.fabric.sweep.Survey;

/**
 * Decides who manages. A live master keeps its subnet whatever its rank, unless we were told to take over. A master that meets another
 * gives way; if both do, they are two that start at the same time, and the one of lower rank waits for the other.
 */
final class Election {
    /** How long another manager is given to finish starting, or to give way. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final System.Logger LOG = System.getLogger(Election.class.getName());

    sealed interface Result {
        /** With the sweep that showed that we may manage. */
        record Won(Survey survey) implements Result {}

        record Lost(Guid master) implements Result {}
    }

    private final Surveyor surveyor;
    private final Role role;
    private final Rivals rivals;
    private final Set<Guid> overruled = new HashSet<>();
    private boolean takeOver;

    Election(Surveyor surveyor, Role role, Rivals rivals, boolean takeOver) {
        this.surveyor = surveyor;
        this.role = role;
        this.rivals = rivals;
        this.takeOver = takeOver;
    }

    /** Held before every change to the fabric, since another master may have appeared. */
    Result hold() throws InterruptedException {
        if (role.isMaster()) return defend();
        PortInfo own = surveyor.ownPort();
        Optional<SmInfo> neighbour = rivals.onOwnPort(own);
        if (takeOver && neighbour.isEmpty()) return seize();
        Optional<SmInfo> master = neighbour.or(() -> rivals.masterOf(own));
        return master.isPresent() ? concede(master.get()) : stand();
    }

    private Result defend() {
        Survey survey = surveyor.sweep();
        List<SmInfo> others = rivals.in(survey).stream()
                .filter(rival -> !overruled.contains(rival.guid()))
                .toList();
        return Rivals.master(others).map(this::concede).orElseGet(() -> new Result.Won(survey));
    }

    private Result stand() throws InterruptedException {
        role.become(SmInfo.State.DISCOVERING);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            Survey survey = surveyor.sweep();
            List<SmInfo> others = rivals.in(survey);
            Optional<SmInfo> master = Rivals.master(others);
            if (master.isPresent()) return concede(master.get());
            boolean outranked = others.stream()
                    .anyMatch(rival -> rival.state() == SmInfo.State.DISCOVERING && rival.outranks(role.info()));
            if (!outranked || System.nanoTime() - deadline > 0) {
                role.become(SmInfo.State.MASTER);
                return new Result.Won(survey);
            }
            Thread.sleep(PAUSE);
        }
    }

    /** To show ourselves raises a trap, upon which the master sweeps, and finds that it is outranked. */
    private Result seize() throws InterruptedException {
        role.become(SmInfo.State.MASTER);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            Survey survey = surveyor.sweep();
            Optional<SmInfo> master = Rivals.master(rivals.in(survey));
            if (master.isEmpty() || System.nanoTime() - deadline > 0) {
                master.map(SmInfo::guid).ifPresent(guid -> {
                    LOG.log(
                            Level.WARNING,
                            "The master on port " + guid + " does not give way, and may undo our work. Stop it.");
                    overruled.add(guid);
                });
                takeOver = false;
                return new Result.Won(survey);
            }
            Thread.sleep(PAUSE);
        }
    }

    private Result concede(SmInfo master) {
        role.become(SmInfo.State.STANDBY);
        return new Result.Lost(master.guid());
    }
}
