package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.signal.Signals;
import sluice.model.step.StopCause;

class StoppingTest extends Testbed {
    private static final String WAIT = "echo $$ $PPID | tr ' ' '\\n' >up; while :; do sleep 0.05 & wait; done\n";

    @Test
    void whatAScriptLeavesBehindIsKilled() throws Exception {
        assertEquals(ExitStatus.SUCCESS, endOf(run(batch(LEAVE_STRAYS))).exit());
        assertDead(awaitPids("strays"));
    }

    @Test
    void aProcessThatKeepsForkingAwayIsCaught() throws Exception {
        write("hop", "#!/bin/sh\necho $$ >>hops\n[ $1 -gt 0 ] && exec setsid -f ./hop $(($1 - 1))\n");
        endOf(run(batch("./hop 5000; until [ $(wc -l <hops) -gt 20 ]; do :; done")));
        List<Long> hops = awaitPids("hops");
        assertTrue(hops.size() < 5000);
        assertDead(hops.subList(hops.size() - 3, hops.size()));
    }

    @Test
    void aScriptThatSignalsItsGroupSparesItsSupervisor() throws Exception {
        var end = endOf(run(batch("kill 0")));
        assertEquals(new ExitStatus(0, Signals.TERM), end.exit());
        assertNull(end.stoppedFor());
    }

    @Test
    void aStoppedJobIsToldOnceAndAllOfItMayCleanUp() throws Exception {
        write("child", "#!/bin/sh\ntrap 'echo >termed; " + AWAIT_GO + "echo cleaned up; exit' TERM\n" + WAIT);
        var job = run(batch("./child; true"));
        awaitFile("up");
        deliver(stop(job, StopCause.REQUEUE), stop(job, StopCause.CANCELLED));
        awaitFile("termed");
        write("go", "");
        assertEquals(StopCause.REQUEUE, endOf(job).stoppedFor());
        assertEquals(new ExitStatus(0, Signals.TERM), endOf(job).exit());
        assertLinesMatch(
                List.of(
                        "slurmstepd: error: \\*\\*\\* JOB 1 ON n1 CANCELLED AT [-0-9]{10}T[:0-9]{8} DUE TO JOB REQUEUE \\*\\*\\*",
                        "cleaned up"),
                read("out").lines().toList());
    }

    @Test
    void aJobThatIgnoresSigtermIsKilledAfterKillWait() throws Exception {
        killWait = Duration.ofMillis(50);
        var job = run(batch("trap '' TERM\n" + LEAVE_STRAYS + WAIT));
        awaitFile("up");
        deliver(stop(job, StopCause.CANCELLED));
        assertEquals(new ExitStatus(0, Signals.KILL), endOf(job).exit());
        assertDead(awaitPids("strays"));
    }

    @Test
    void anOrderToKillOvertakesAGentlerOne() throws Exception {
        var job = run(batch("trap '' TERM\n" + WAIT));
        awaitFile("up");
        deliver(stop(job, StopCause.CANCELLED), stop(job, StopCause.KILLED));
        assertEquals(new ExitStatus(0, Signals.KILL), endOf(job).exit());
    }

    @Test
    void ordersReachAStepThatIsOnlyJustLaunched() throws Exception {
        for (int round = 0; round < 20; round++) {
            var stopped = batch("sleep 300; sleep 300");
            var signalled = batch("exec sleep 300");
            deliver(stopped, signalled, new NodeOrder.Signal("n1", signalled.key(), Signals.USR1, false));
            assertEquals(new ExitStatus(0, Signals.USR1), endOf(signalled).exit());
            var fresh = run(batch("sleep 300; sleep 300"));
            deliver(stop(fresh, StopCause.CANCELLED), stop(stopped, StopCause.CANCELLED));
            assertEquals(StopCause.CANCELLED, endOf(fresh).stoppedFor());
            assertEquals(StopCause.CANCELLED, endOf(stopped).stoppedFor());
        }
    }

    @Test
    void aJobThatWaitsForAFifoCanBeStopped() throws Exception {
        endOf(run(batch("mkfifo fifo")));
        var job = run(batch("#!/bin/sh\ntouch ran", b -> b.withOutput("opened").withInput("fifo")));
        await("its first file", () -> Files.exists(work.resolve("opened")));
        deliver(stop(job, StopCause.CANCELLED));
        assertEquals(StopCause.CANCELLED, endOf(job).stoppedFor());
        assertFalse(Files.exists(work.resolve("ran")));
    }

    @Test
    void aSignalReachesDescendantsOnlyIfAsked() throws Exception {
        String traps = "trap 'echo $me USR1 >>got' USR1; trap 'echo $me USR2 >>got; exit' USR2\n";
        write("child", "#!/bin/sh\nme=child\n" + traps + "echo >up; while :; do sleep 0.01; done");
        var job = run(
                batch("me=script\n" + traps.replace("exit", "wait; exit") + "./child & while :; do sleep 0.01; done"));
        awaitFile("up");
        deliver(new NodeOrder.Signal("n1", job.key(), Signals.USR1, false));
        awaitFile("got");
        deliver(
                new NodeOrder.Note("n1", job.key(), "a note"),
                new NodeOrder.Signal("n1", job.key(), Signals.USR2, true));
        endOf(job);
        assertEquals(
                List.of("child USR2", "script USR1", "script USR2"),
                read("got").lines().sorted().toList());
        assertEquals(
                "slurmstepd: error: a note", read("out").lines().findFirst().orElseThrow());
    }

    @Test
    void suspendingStopsEveryDescendantAndResumingMovesTheDeadline() throws Exception {
        var job = run(batch(LEAVE_STRAYS + WAIT));
        awaitFile("up");
        List<Long> strays = awaitPids("strays");
        deliver(new NodeOrder.Pace("n1", job.key(), true, null));
        await("all to stop", () -> strays.stream().allMatch(pid -> stateOf(pid) == 'T'));
        deliver(new NodeOrder.Pace("n1", job.key(), false, null));
        await("all to go on", () -> strays.stream().allMatch(pid -> stateOf(pid) == 'S'));
        deliver(new NodeOrder.Pace("n1", job.key(), true, Instant.now()));
        assertEquals(StopCause.TIME_LIMIT, endOf(job).stoppedFor());
    }

    @Test
    void theDeadlineHoldsWithoutAnAgent() throws Exception {
        deadline = Instant.now().plusSeconds(2);
        var job = run(batch(WAIT));
        await("the launch", () -> Files.exists(work.resolve("out")));
        agent.close();
        assertTrue(awaitFile("out").endsWith(" DUE TO TIME LIMIT ***"));
        startAgent("boot-1");
        assertEquals(StopCause.TIME_LIMIT, endOf(job).stoppedFor());
        assertFalse(endOf(job).at().isBefore(deadline.minusMillis(1)));
    }

    @Test
    void aSupervisorThatIsToldToEndRecordsAnInterruption() throws Exception {
        var job = run(batch(LEAVE_STRAYS + "echo $PPID >supervisor; sleep 300"));
        ProcessHandle.of(awaitPids("supervisor").getFirst()).orElseThrow().destroy();
        assertEquals(StopCause.INTERRUPTED, endOf(job).stoppedFor());
        assertDead(awaitPids("strays"));
    }

    @Test
    void soItDoesWhenItsTaskGotTheSignalFirst() throws Exception {
        var job = run(batch("echo $$ $PPID >pids; exec sleep 300"));
        assertEquals(
                0,
                new ProcessBuilder("sh", "-c", "kill " + awaitFile("pids"))
                        .start()
                        .waitFor());
        assertEquals(StopCause.INTERRUPTED, endOf(job).stoppedFor());
    }
}
