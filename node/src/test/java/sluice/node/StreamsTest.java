package sluice.node;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.api.StepAccess.Role;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.step.Stdio;
import sluice.model.step.Stdio.Route;
import sluice.model.step.StopCause;
import sluice.model.text.Bytes;

class StreamsTest extends Testbed {
    private final Follower srun = new Follower();

    @Test
    void eachTasksStreamsAndEndArriveApart() throws Exception {
        var step = run(step(3, "echo out$SLURM_PROCID; printf err >&2; exit $SLURM_PROCID"));
        srun.toEnd(own(step));
        for (int rank = 0; rank < 3; rank++) {
            assertEquals("out" + rank + "\n", srun.out(rank));
            assertEquals("err", srun.err(rank));
            assertEquals(new ExitStatus(rank, 0), srun.exits.get(rank));
        }
        assertEquals(new ExitStatus(2, 0), endOf(step).exit());
        assertEquals(3, endOf(step).usage().tasks());
        assertEquals(new StepOutput.End(), own(step).read());
    }

    @Test
    void aPromptShowsAndTheRestOfItsLineIsMarked() {
        try (StepChannel channel = own(run(step(1, "printf 'name? '; read name; echo $name")))) {
            var prompt = (StepOutput.Data) channel.read();
            assertEquals(new StepOutput.Data(prompt.offset(), 0, false, true, Bytes.of("name? ")), prompt);
            channel.input(0, Bytes.of("ada\n"));
            var rest = (StepOutput.Data) channel.read();
            assertEquals(new StepOutput.Data(rest.offset(), 0, false, false, Bytes.of("ada\n")), rest);
        }
    }

    @Test
    void outputWaitsForItsAcknowledgementAndSurvivesRestarts() throws Exception {
        byte[] data = randomBytes(8 << 20);
        Files.write(work.resolve("data"), data);
        var step = run(step(1, "cat data; touch done"));
        for (int restart = 0; restart < 4; restart++) {
            try (StepChannel channel = own(step)) {
                for (long from = srun.offset; srun.offset < from + 300_000; ) srun.next(channel);
                channel.read(); // Lost with the daemon.
            }
            agent.close();
            startAgent("boot-1");
        }
        assertFalse(Files.exists(work.resolve("done")));
        assertArrayEquals(data, srun.toEnd(own(step)).stream(0, false).toByteArray());
    }

    @Test
    void inputThatIsSentAgainIsDropped() throws Exception {
        var step = run(step(2, "cat"));
        try (StepChannel channel = own(step)) {
            channel.input(0, Bytes.of("one\ntw"));
        }
        agent.close();
        startAgent("boot-1");
        StepChannel channel = own(step);
        channel.input(0, Bytes.of("one\n"));
        channel.input(4, Bytes.of("two\n"));
        channel.input(8, Bytes.EMPTY);
        srun.toEnd(channel);
        assertEquals(List.of("one\ntwo\n", "one\ntwo\n"), List.of(srun.out(0), srun.out(1)));
    }

    @Test
    void aTaskThatReadsLateOrNeverHoldsNobodyUpAndLosesNothing() throws Exception {
        byte[] data = randomBytes(6 << 20);
        StepChannel channel = own(run(
                step(4, "case $SLURM_PROCID in 0) cat; touch go;; 1) " + AWAIT_GO + "cat;; 2) " + AWAIT_GO + "esac")));
        Thread feeder = Thread.startVirtualThread(() -> {
            channel.input(0, new Bytes(data));
            channel.input(data.length, Bytes.EMPTY);
        });
        srun.toEnd(channel);
        feeder.join();
        assertArrayEquals(data, srun.stream(0, false).toByteArray());
        assertArrayEquals(data, srun.stream(1, false).toByteArray());
    }

    @Test
    void inputThatNobodyReadsBlocksItsSenderUntilTheStepIsOver() throws Exception {
        var step = run(step(1, "head -c 100000 >/dev/null; echo read; " + AWAIT_GO));
        StepChannel channel = own(step);
        Thread feeder = Thread.startVirtualThread(() -> channel.input(0, new Bytes(new byte[8 << 20])));
        srun.until(channel, "read\n");
        assertEquals(1, agent.sample(step.key(), "n1").usage().tasks());
        assertTrue(feeder.isAlive());
        deliver(stop(step, StopCause.ABANDONED));
        feeder.join();
        channel.close();
    }

    @Test
    void streamsCanBeLimitedToOneTaskOrToNone() {
        Stdio stdio = Stdio.RELAYED
                .withInput(new Route.Task(1))
                .withOutput(new Route.Task(1))
                .withError(new Route.None());
        StepChannel channel = own(run(step(2, "cat; echo end; echo err >&2", p -> p.withStdio(stdio))));
        channel.input(0, Bytes.of("in\n"));
        channel.input(3, Bytes.EMPTY);
        srun.toEnd(channel);
        assertEquals(List.of("", "in\nend\n", ""), List.of(srun.out(0), srun.out(1), srun.err(1)));
    }

    @Test
    void filesAreOpenedOnTheNodeAndLabelledThere() throws Exception {
        write("in", "a\nb");
        var stdio = new Stdio(
                new Route.File("in"), new Route.File("task-%t"), new Route.File("node-%N"), false, true, false, null);
        srun.toEnd(own(run(step(11, "cat; echo e >&2", p -> p.withStdio(stdio)))));
        assertEquals(" 3: a\n 3: b\n", read("task-3"));
        assertEquals("10: a\n10: b\n", read("task-10"));
        assertEquals(
                11,
                read("node-n1")
                        .lines()
                        .filter(line -> line.endsWith(": e"))
                        .distinct()
                        .count());
    }

    @Test
    void aFileThatCannotBeOpenedIsToldToSrun() {
        srun.toEnd(own(run(
                step(2, "true", p -> p.withStdio(Stdio.RELAYED.withInput(new Route.File(work + "/absent")))))));
        assertEquals(
                List.of("slurmstepd: error: Could not open stdin file " + work + "/absent: No such file or directory"),
                srun.notices);
        assertEquals(Map.of(0, new ExitStatus(1, 0), 1, new ExitStatus(1, 0)), srun.exits);
    }

    @Test
    void aTerminalHasItsSizeAndItsSignals() {
        String lines = "trap 'echo INT; exit 6' INT; stty size; read line; stty size; while :; do sleep 0.01; done";
        StepChannel channel =
                own(run(step(1, lines, p -> p.withStdio(Stdio.RELAYED.withPty(new Stdio.WindowSize(31, 97))))));
        srun.until(channel, "31 97\r\n");
        channel.resize(new Stdio.WindowSize(40, 120));
        channel.input(0, Bytes.of("hi\n"));
        srun.until(channel, "hi\r\n40 120\r\n");
        channel.input(3, Bytes.of("\003"));
        assertEquals(new ExitStatus(6, 0), srun.toEnd(channel).exits.get(0));
    }

    @Test
    void aGuestSeesRecentOutputMayTypeAndHoldsNothingUp() throws Exception {
        var step = run(step(1, "echo early; read line; echo $line; " + AWAIT_GO + "head -c 9000000 /dev/zero"));
        StepChannel owner = own(step);
        srun.until(owner, "early\n");
        owner.acknowledge(srun.offset);
        try (StepChannel guest = agent.attach(step.key(), "n1", Role.GUEST, 0)) {
            var sattach = new Follower();
            guest.input(0, Bytes.of("typed\n"));
            sattach.until(guest, "early\ntyped\n");
            write("go", "");
            assertEquals(9_000_012, srun.toEnd(owner).stream(0, false).size());
            sattach.toEnd(guest);
        }
    }

    @Test
    void aStoppedStepSaysSoAndGivesUpOnAnSrunThatTakesNothing() throws Exception {
        var heard = run(step(1, "echo up; sleep 300"));
        var unheard = run(step(1, "echo >up; yes"));
        StepChannel channel = own(heard);
        srun.until(channel, "up\n");
        awaitFile("up");
        deliver(stop(heard, StopCause.CANCELLED), stop(unheard, StopCause.CANCELLED));
        assertLinesMatch(
                List.of("slurmstepd: error: \\*\\*\\* STEP 1.0 ON n1 CANCELLED AT \\S+ \\*\\*\\*"),
                srun.toEnd(channel).notices);
        assertEquals(StopCause.CANCELLED, endOf(unheard).stoppedFor());
    }

    @Test
    void aChannelEndsWhenItsSupervisorIsKilled() throws Exception {
        var step = run(step(1, "kill -9 $PPID; sleep 300"));
        assertEquals(Map.of(), srun.toEnd(own(step)).exits);
        assertEquals(StopCause.LOST, endOf(step).stoppedFor());
    }

    private StepChannel own(NodeOrder step) {
        return agent.attach(step.key(), step.node(), Role.OWNER, srun.offset);
    }

    private static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
