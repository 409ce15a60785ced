package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.signal.Signals;
import sluice.model.step.StopCause;

class RecoveryTest extends Testbed {
    private static final String UP = "echo $PPID >supervisor\n";

    @Test
    void aRepeatedLaunchRunsOnceAndIsAnsweredUntilItIsForgotten() throws Exception {
        var job = batch("echo ran >>runs; exit 4");
        deliver(job, job);
        endOf(job);
        deliver(job);
        assertEquals(List.of(endOf(job), endOf(job)), endsOf(job));
        NodeReport.StepEnded end = endOf(job);
        agent.close();
        assertEquals(List.of(end), startAgent("boot-1").ended());
        deliver(job, new NodeOrder.Forget("n1", job.key()));
        agent.close();
        assertEquals(List.of(), startAgent("boot-1").ended());
        assertEquals("ran\n", read("runs"));
    }

    @Test
    void aStopThatComesFirstKeepsTheStepFromEverRunning() throws Exception {
        var job = batch("touch ran");
        deliver(stop(job, StopCause.CANCELLED), job);
        endOf(job);
        agent.close();
        startAgent("boot-1");
        deliver(job);
        assertEquals(StopCause.CANCELLED, endsOf(job).getLast().stoppedFor());
        assertFalse(Files.exists(work.resolve("out")));
    }

    @Test
    void theNextAgentAdoptsARunningJobAndCanOrderItAbout() throws Exception {
        var job = run(batch("trap 'cat $0 >/dev/null && exit 9' USR1\necho ran >>runs\n" + AWAIT_GO));
        awaitFile("runs");
        for (int restart = 0; restart < 3; restart++) {
            agent.close();
            assertEquals(List.of(job.key()), startAgent("boot-1").live());
            assertEquals(1, agent.sample(job.key(), "n1").usage().tasks());
        }
        deliver(job, new NodeOrder.Signal("n1", job.key(), Signals.USR1, false));
        assertEquals(new ExitStatus(9, 0), endOf(job).exit());
        assertEquals("ran\n", read("runs"));
    }

    @Test
    void anExitWithoutAnAgentCountsEvenAfterAReboot() throws Exception {
        var job = run(batch(UP + AWAIT_GO + "exit 5"));
        long supervisor = awaitPids("supervisor").getFirst();
        agent.close();
        write("go", "");
        await("the supervisor to exit", () -> stateOf(supervisor) == 'Z');
        startAgent("boot-2");
        assertEquals(new ExitStatus(5, 0), endOf(job).exit());
        assertNull(endOf(job).stoppedFor());
    }

    @Test
    void aClaimOfAnotherBootIsLost() throws Exception {
        var job = run(batch(UP + AWAIT_GO));
        awaitFile("supervisor");
        agent.close();
        assertEquals(List.of(), startAgent("boot-2").live());
        assertEquals(StopCause.LOST, endOf(job).stoppedFor());
    }

    @Test
    void aRecordThatIsCutShortAnywhereIsLost() throws Exception {
        var job = run(batch("true"));
        endOf(job);
        Path claim = spool.resolve("claims/1.0.-1@n1");
        byte[] whole = Files.readAllBytes(claim);
        for (int length = whole.length - 1; length >= 0; length -= 23) {
            agent.close();
            Files.write(claim, Arrays.copyOf(whole, length));
            startAgent("boot-2");
            assertEquals(StopCause.LOST, endOf(job).stoppedFor());
        }
    }

    @Test
    void killingASupervisorLosesItsStepAndLeavesNoProcess() throws Exception {
        var bystander = run(batch(AWAIT_GO));
        var job = run(batch(LEAVE_STRAYS + UP + "sleep 300"));
        kill(awaitPids("supervisor").getFirst());
        assertEquals(StopCause.LOST, endOf(job).stoppedFor());
        assertDead(awaitPids("strays"));
        write("go", "");
        assertEquals(ExitStatus.SUCCESS, endOf(bystander).exit());
    }

    @Test
    void soItDoesWhileNoAgentRuns() throws Exception {
        var job = run(batch(LEAVE_STRAYS + UP + "sleep 300"));
        long supervisor = awaitPids("supervisor").getFirst();
        agent.close();
        kill(supervisor);
        startAgent("boot-1");
        assertEquals(StopCause.LOST, endOf(job).stoppedFor());
        assertDead(awaitPids("strays"));
    }

    @Test
    void killingTheLauncherCostsNoJob() throws Exception {
        List<NodeOrder.Launch> jobs = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            for (int i = 0; i < 8; i++) jobs.add(run(batch("echo $SLURM_JOB_ID >>runs")));
            ProcessHandle.current()
                    .children()
                    .filter(child -> child.info().commandLine().orElse("").endsWith(spool.toString()))
                    .forEach(ProcessHandle::destroyForcibly);
            for (NodeOrder.Launch job : jobs) endOf(job);
        }
        assertEachRanOnce(jobs);
    }

    @Test
    void launchesInFlightWhenTheAgentGoesRunExactlyOnce() throws Exception {
        List<NodeOrder.Launch> jobs = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < 8; i++) jobs.add(run(batch("echo $SLURM_JOB_ID >>runs")));
            if (round % 2 == 0) endOf(jobs.get(jobs.size() - 8));
            agent.close();
            startAgent("boot-1");
            jobs.forEach(this::run);
        }
        assertEachRanOnce(jobs);
    }

    @Test
    void aSpoolTooLongForASocketPathWorks() throws Exception {
        agent.close();
        spool = work.resolve("long".repeat(40));
        startAgent("boot-1");
        var job = run(batch(UP + AWAIT_GO));
        awaitFile("supervisor");
        agent.close();
        startAgent("boot-1");
        deliver(stop(job, StopCause.CANCELLED));
        assertEquals(StopCause.CANCELLED, endOf(job).stoppedFor());
    }

    @Test
    void aStepThatCannotBeClaimedFailsWithTheCause() throws Exception {
        Files.delete(spool.resolve("claims"));
        assertEquals(
                "Could not claim the step in the node's spool: No such file or directory",
                endOf(run(batch("touch ran"))).failure());
        assertFalse(Files.exists(work.resolve("ran")));
    }

    private void assertEachRanOnce(List<NodeOrder.Launch> jobs) throws Exception {
        for (NodeOrder.Launch job : jobs) {
            assertNull(endOf(job).stoppedFor());
            assertNull(endOf(job).failure());
        }
        assertEquals(
                jobs.stream().map(job -> job.key().job().value()).toList(),
                read("runs").lines().map(Integer::valueOf).sorted().toList());
    }

    private static void kill(long pid) throws Exception {
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        await("it to die", () -> stateOf(pid) == 'Z');
    }
}
