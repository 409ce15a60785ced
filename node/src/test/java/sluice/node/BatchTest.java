package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.node.NodeOrder;
import sluice.model.step.Reading;
import sluice.model.step.Stdio;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;
import sluice.model.text.Text;
import sluice.model.user.ProcessLimit;
import sluice.model.user.User;
import sluice.node.user.Owners;

class BatchTest extends Testbed {
    @Test
    void aLaunchThatWasMeantForAnEarlierBootDoesNotRun() throws Exception {
        var job = batch("touch ran");
        run(new NodeOrder.Launch(
                "n1",
                job.job(),
                job.step(),
                List.of(),
                null,
                "testbed",
                job.killWait(),
                job.samplingInterval(),
                List.of(),
                "an earlier boot"));
        deliver(stop(job, StopCause.NODE_FAILURE));
        assertEquals(0, endOf(job).usage().tasks());
        assertFalse(Files.exists(work.resolve("ran")));
    }

    @Test
    void aScriptGetsItsArgumentsAndItsExitCodeIsReported() throws Exception {
        String notUtf8 = Text.decode(new byte[] {'a', (byte) 0xff});
        var job = batch(
                "#!/bin/sh -e\nprintf '[%s]' \"$@\"; echo ${0##*/} >&2; (exit 3); echo no",
                b -> b.withArguments(List.of("x y", "", notUtf8)));
        assertEquals("[x y][][" + notUtf8 + "]slurm_script\n", outputOf(job));
        assertEquals(new ExitStatus(3, 0), endOf(job).exit());
        assertNull(endOf(job).stoppedFor());
        assertNull(endOf(job).failure());
    }

    @Test
    void aTaskInheritsNoDescriptorBlockedSignalOrIgnoredSignal() throws Exception {
        var job = step(
                1,
                "",
                p -> program("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")
                        .withStdio(Stdio.RELAYED.withOutput(new Stdio.Route.File("signals"))));
        run(job);
        assertEquals("SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000", awaitFile("signals"));
        // The fourth is the folder that ls reads.
        assertEquals("0\n1\n2\n3\n", outputOf(batch("exec ls /proc/self/fd")));
    }

    @Test
    void filesFollowTheJobsPatternsUmaskAndMode() throws Exception {
        write("in", "pear\n");
        write("old", "kept\n");
        endOf(run(batch(
                "#!/bin/sh\ncat; ulimit -Sn >&2",
                b -> b.withInput("in")
                        .withOutput("new/%j/%x")
                        .withError("old")
                        .withAppend(true)
                        .withUmask(027)
                        .withLimits(List.of(new ProcessLimit(7, 321))))));
        assertEquals("pear\n", read("new/1/probe"));
        assertEquals("kept\n321\n", read("old"));
        assertEquals(
                "rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(work.resolve("new/1/probe"))));
        write("out", "truncated\n");
        assertEquals("new\n", outputOf(batch("echo new")));
    }

    @Test
    void aFileThatCannotBeOpenedFailsTheStepWithThePathAndTheCause() throws Exception {
        write("plain", "");
        var end = endOf(run(batch("#!/bin/sh\ntouch ran", b -> b.withOutput("plain/100%%s"))));
        assertEquals("Could not open stdout file " + work + "/plain/100%s: Not a directory", end.failure());
        assertFalse(end.exit().succeeded());
        end = endOf(run(batch("#!/bin/sh\ntouch ran", b -> b.withInput("missing"))));
        assertEquals("Could not open stdin file " + work + "/missing: No such file or directory", end.failure());
        assertEquals("slurmstepd: error: " + end.failure() + "\n", read("out"));
        assertFalse(Files.exists(work.resolve("ran")));
    }

    @Test
    void aMissingInterpreterIsNamed() throws Exception {
        var job = batch("#! " + work + "/absent\n", b -> b);
        String cause = "execve(): bad interpreter(" + work + "/absent): No such file or directory";
        assertEquals("slurmstepd: error: " + cause + "\n", outputOf(job));
        assertEquals(cause, endOf(job).failure());
        assertEquals(new ExitStatus(2, 0), endOf(job).exit());
    }

    @Test
    void withoutItsDirectoryAJobSaysSoAndRunsInTmp() throws Exception {
        var job = batch("#!/bin/sh\npwd", b -> b.withOutput(work + "/out"));
        assertEquals(
                "slurmstepd: error: couldn't chdir to `" + work
                        + "/absent': No such file or directory: going to /tmp instead\n/tmp\n",
                outputOf(withJob(job, job.job().withSpec(job.job().spec().withWorkDirectory(work + "/absent")))));
        String remark = endOf(job).remark();
        assertTrue(
                remark.startsWith("The working directory " + work + "/absent was not usable on n1 (No such"), remark);
    }

    @Test
    void aJobOfAnotherUserIsNotRunAsUs() throws Exception {
        assumeTrue(Owners.OWN_UID != 0, "root can run anybody's job");
        var job = batch("touch ran");
        var end = endOf(run(withJob(
                job, job.job().withOwner(new User(job.job().owner().uid() + 1, "bob", 1, "b")))));
        assertTrue(end.failure().contains("cannot run a job of bob"), end.failure());
        assertFalse(Files.exists(work.resolve("ran")));
    }

    @Test
    void aJobIsToldWhereItIsAndFindsOurCommandsFirst() throws Exception {
        environment.putAll(
                Map.of("MINE", "kept", "SLURM_PROCID", "7", "SLUICE_HOME", "/other", "CUDA_VISIBLE_DEVICES", "1"));
        List<String> variables = outputOf(batch("env; echo own=$((SLURM_TASK_PID - $$))"))
                .lines()
                .toList();
        for (String expected : List.of(
                "MINE=kept",
                "SLURM_PROCID=0",
                "SLUICE_HOME=/the/home",
                "SLURM_JOB_ID=1",
                "SLURMD_NODENAME=n1",
                "SLURM_CPUS_ON_NODE=2",
                "ENVIRONMENT=BATCH",
                "CUDA_VISIBLE_DEVICES=1",
                "own=0",
                "PATH=" + work + "/commands:/usr/bin:/bin")) {
            assertTrue(variables.contains(expected), expected);
        }
    }

    @Test
    void aLoginEnvironmentLiesBeneathWhatWasExported() throws Exception {
        environment.clear();
        environment.put("USER", "exported");
        var job = batch(
                "#!/bin/sh\necho ${HOME:+home} ${SHELL:+shell} ${LOGNAME:+name} $USER ${PATH%%:*} $(basename a/b)",
                b -> b.withLoginEnvironment(true));
        assertEquals("home shell name exported " + work + "/commands b\n", outputOf(job));
    }

    @Test
    void ourCommandsStayFirstWhenAProfileResetsThePath() throws Exception {
        write(".bash_profile", "PATH=/usr/bin:/bin\n");
        environment.put("HOME", work.toString());
        environment.put("BASH_ENV", write("own", "OWN=read\n").toString());
        String output = outputOf(batch("#!/bin/bash -l\necho $PATH $OWN ${BASH_ENV##*/}", b -> b));
        assertEquals(
                work + "/commands:/usr/bin:/bin read own",
                output.lines().toList().getLast());
    }

    @Test
    void jobsShareAScriptEvenIfOneRemovesIt() throws Exception {
        String first = outputOf(batch("echo $0; rm -f $0"));
        assertEquals(first, outputOf(batch("echo $0; rm -f $0")));
    }

    @Test
    void aJobOfMillisecondsIsMeasuredWithItsOrphans() throws Exception {
        var job = run(batch("""
                (dd if=/dev/zero of=/dev/null bs=32M count=1 2>/dev/null & echo $! >orphan)
                while kill -0 $(cat orphan) 2>/dev/null; do sleep 0.01; done
                """));
        Usage usage = endOf(job).usage();
        assertEquals(1, usage.tasks());
        assertTrue(usage.userCpu().plus(usage.systemCpu()).isPositive());
        for (Usage.Spread spread : List.of(usage.readBytes(), usage.writtenBytes(), usage.residentBytes())) {
            assertTrue(spread.total() >= 32 << 20 && spread.total() < 40 << 20, spread.toString());
        }
        assertTrue(endOf(run(batch("true"))).usage().residentBytes().total() < 4 << 20);
    }

    @Test
    void aSampleAddsUpTheProcessesOfATask() throws Exception {
        var job = run(batch("for _ in 1 2; do dd if=/dev/zero bs=20M count=1 | sleep 300 & done; wait"));
        await(
                "both buffers",
                () -> agent.sample(job.key(), "n1").usage().residentBytes().total() > 40 << 20);
        assertEquals(Reading.NONE, agent.sample(job.key(), "n2"));
        deliver(stop(job, StopCause.KILLED));
        assertTrue(endOf(job).usage().residentBytes().total() > 40 << 20);
    }

    @Test
    void aStepIsSampledAtItsInterval() throws Exception {
        samplingInterval = Duration.ofMillis(1);
        // Only a sample sees a virtual size, and each one adds to what the supervisor has read.
        var job = run(batch("""
                samples() { awk '/^syscr/ { print $2 }' /proc/$PPID/io; }
                first=$(samples); until [ $(samples) -gt $((first + 10000)) ]; do :; done
                """));
        Usage usage = endOf(job).usage();
        assertTrue(usage.virtualBytes().total() > usage.residentBytes().total());
    }

    private static NodeOrder.Launch withJob(NodeOrder.Launch launch, Job job) {
        return new NodeOrder.Launch(launch.node(), job, launch.step(), List.of(), null, "testbed", NEVER, NEVER);
    }

    @Test
    void aScriptThatCannotBeReadFailsItsOwnJobAndNotTheDelivery() throws Exception {
        var job = batch("true");
        agent.deliver(List.of(job), _ -> {
            throw new IllegalStateException("the store has lost it");
        });
        assertEquals("the store has lost it", endOf(job).failure());
    }
}
