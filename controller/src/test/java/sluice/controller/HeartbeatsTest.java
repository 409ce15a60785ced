package sluice.controller;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.core.Core;
import sluice.core.control.Past;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.event.SavedState;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.user.Caller;
import sluice.model.user.User;

class HeartbeatsTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Caller ROOT = new Caller(new User(0, "root", 0, "root"), true);
    private static final List<String> SILENT_THEN_DEAD = List.of("10 Silent[node=far]", "20 Dead[node=far]");

    private final Core core = new Core(ClusterConfig.detected(NodeConfig.local("here", 1, 100)), SavedState.EMPTY, NOW);
    private final Heartbeats heartbeats = new Heartbeats();
    private Duration timeout = Duration.ofSeconds(20);
    private int second;

    HeartbeatsTest() {
        core.hear(new NodeReport.Inventory("here", "boot", List.of(), List.of()), NOW);
        decide(new Command.Enrol(new Member("far", Member.Role.COMPUTE, false, "key")));
        core.hear(new NodeReport.Inventory("far", "boot", List.of(), List.of(), NodeConfig.local("far", 1, 100)), NOW);
        tick(0);
    }

    private void decide(Command<?> command) {
        core.decide(ROOT, command, new Past(Map.of(), Map.of()), NOW);
    }

    private boolean heard() {
        return heartbeats.heard(core.view().cluster(), "far", Duration.ofSeconds(second));
    }

    /** What was found out, each after how many seconds. */
    private List<String> tick(int seconds) {
        var found = new ArrayList<String>();
        int from = second;
        for (int passed = 0; passed <= seconds; passed++) {
            second = from + passed;
            for (Observation each : heartbeats.tick(core.view().cluster(), timeout, Duration.ofSeconds(second))) {
                core.notice(each, NOW);
                found.add(passed + " " + each);
            }
        }
        return found;
    }

    @Test
    void silenceIsCountedFromTheLastHeartbeatAndOnlyForMembers() {
        assertEquals(List.of(), tick(9));
        assertTrue(heard());
        assertEquals(SILENT_THEN_DEAD, tick(100));
    }

    @Test
    void aPauseOfTheControllerIsNotHeldAgainstTheNodes() {
        tick(9);
        second += 1000;
        assertEquals(SILENT_THEN_DEAD, tick(100));
    }

    @Test
    void aNodeThatIsHeardAgainOwesAnInventoryUnlessOneIsOnItsWay() {
        tick(10);
        assertFalse(heard());
        heartbeats.registered("far", Duration.ofSeconds(second));
        assertTrue(heard());
    }

    @Test
    void theCommandsOfANodeThatIsBackHaveTimeToComeBackToo() {
        tick(10);
        for (int passed = 0; passed < Attendance.GRACE.toSeconds(); passed++) {
            assertTrue(heartbeats.anyInDoubt());
            second++;
            heard();
            tick(0);
        }
        assertFalse(heartbeats.anyInDoubt());
    }

    @Test
    void aDeadNodeThatIsResumedGetsItsWholeTimeAgain() {
        tick(100);
        assertFalse(heartbeats.anyInDoubt());
        decide(new Command.UpdateNodes(List.of("far"), Command.NodeChange.RESUME, null));
        assertEquals(SILENT_THEN_DEAD, tick(100));
    }

    @Test
    void withNoTimeoutANodeIsNeverGivenUp() {
        timeout = Duration.ZERO;
        assertEquals(List.of("15 Silent[node=far]"), tick(1000));
    }
}
