package sluice.sim.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sluice.controller.writer.Writer;
import sluice.store.StoreException;

/** Run more schedules with {@code -Dseeds=100000}, or one again with {@code -Dseeds=1 -DfirstSeed=N}. */
class SimulationTest {
    private static final Logger WRITER_LOG = Logger.getLogger(Writer.class.getName());

    @BeforeAll
    static void silenceTheSimulatedFailures() {
        WRITER_LOG.setFilter(entry -> !(entry.getThrown() instanceof StoreException));
        WRITER_LOG.setLevel(Level.SEVERE);
    }

    @Test
    void noScheduleOfFaultsBreaksAPromise() {
        long first = Long.getLong("firstSeed", 1);
        List<Simulation.Summary> runs = LongStream.range(first, first + Long.getLong("seeds", 500))
                .mapToObj(Simulation::run)
                .toList();
        assertTrue(runs.stream().allMatch(run -> run.acknowledged() > 0 && run.executions() > 0));
        assertTrue(runs.stream().mapToInt(Simulation.Summary::crashes).sum() > runs.size());
        assertTrue(runs.size() < 100
                || runs.stream().mapToInt(Simulation.Summary::overtakings).sum() > runs.size() / 3);
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        assertEquals(Simulation.run(7), Simulation.run(7));
    }
}
