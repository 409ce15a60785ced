package sluice.sim.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A fixed set of schedules. {@code sim/soak} runs more, and replays one. */
class SimulationTest {
    private static final int SEEDS = 300;

    @Test
    void noScheduleOfFaultsBreaksAPromise() {
        Summary all = LongStream.rangeClosed(1, SEEDS)
                .parallel()
                .mapToObj(Simulation::run)
                .reduce(Summary.NONE, Summary::plus);
        for (Happening each : Happening.values())
            assertTrue(all.count(each) > SEEDS / 10, () -> "the schedules had only " + all.count(each) + " " + each);
    }

    /** In these, one batch launches a step and then hears that its node has rebooted. */
    @Test
    void aLaunchForAnEarlierBootIsNotSent() {
        for (long seed : new long[] {6964, 9118})
            assertTrue(Simulation.run(seed).count(Happening.REBOOTS) > 0);
    }

    /** In these a victim could start again before its preemptor: on a held CPU, as backfill, out of turn, or under a limit that they share. */
    @Test
    void aVictimDoesNotReturnToTheRoomThatItVacated() {
        for (long seed : new long[] {41_663, 149_104, 153_746, 217_805, 226_216, 548_238, 646_602})
            assertTrue(Simulation.run(seed).count(Happening.PREEMPTIONS) < 25);
    }

    /** In these, a victim's leaving moves a reservation into its preemptor's way. */
    @Test
    void aJobThatEvictsInVainPauses() {
        for (long seed : new long[] {684_913, 741_639})
            assertTrue(Simulation.run(seed).count(Happening.PREEMPTIONS) < 25);
    }

    /** In these, evicting one component of a heterogeneous job requeues the next victim. */
    @Test
    void aVictimThatHasAlreadyGoneIsPassedOver() {
        for (long seed : new long[] {50_469, 65_524})
            assertTrue(Simulation.run(seed).count(Happening.PREEMPTIONS) > 0);
    }

    /** In these, a reservation waits for an overdue job while nothing else gives the scheduler cause to look. */
    @Test
    void aReservationWhoseTimeHasPassedIsMadeAgain() {
        for (long seed : new long[] {21_649, 82_464, 95_126})
            assertTrue(Simulation.run(seed).count(Happening.OVERTAKINGS) > 0);
    }

    /** In this one, an inventory stalls on its way while a launch stalls on the other, and the step is written off. */
    @Test
    void aStepThatWasWrittenOffIsNotLostBehindAnOldInventory() {
        assertTrue(Simulation.run(326_508).count(Happening.CUTS) > 0);
    }

    /** In this one, a stop comes between two orders to forget the same step. */
    @Test
    void aRepeatedOrderToForgetLeavesNoClaimBehind() {
        assertTrue(Simulation.run(372_815).count(Happening.EXECUTIONS) > 0);
    }

    /** In this one, a task is backfilled past another of its array, and uses up their throttle. */
    @Test
    void aTaskThatItsThrottleHoldsBackLosesItsReservationAtOnce() {
        assertTrue(Simulation.run(369_529).count(Happening.OVERTAKINGS) > 0);
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        assertEquals(Simulation.run(7), Simulation.run(7));
        assertNotEquals(Simulation.run(7).fingerprint(), Simulation.run(8).fingerprint());
    }
}
