package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.model.config.ClusterConfig;
import sluice.model.config.HealthCheck;
import sluice.model.config.Hooks;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.node.hooks.NodeVariables;
import sluice.node.hooks.UnkillableSteps;

class HooksTest extends Testbed {
    private void configure(Hooks hooks) {
        agent.configure(ClusterConfig.DEFAULTS.withHooks(hooks));
    }

    private String program(String name, String lines) throws IOException {
        return write(name, "#!/bin/sh\ncd '" + work + "'\n" + lines).toString();
    }

    private NodeOrder.Launch hook(StepId id) {
        NodeOrder.Launch batch = batch("");
        Step step = batch.step().withKey(new StepKey(batch.job().id(), 0, id));
        return new NodeOrder.Launch("n1", batch.job(), step, List.of(), null, "testbed", NEVER, NEVER);
    }

    @Test
    void aPrologHasTheJobsVariablesAndNoneOfItsOwners() throws Exception {
        environment.put("LD_PRELOAD", "/users/own.so");
        program("a.hook", "echo \"a $SLURM_JOB_ID $SLURM_JOB_USER $SLURMD_NODENAME $SLURM_SCRIPT_CONTEXT\" >>seen");
        program("b.hook", "echo \"b ${LD_PRELOAD:-none} $SLUICE_HOME\" >>seen");
        configure(Hooks.NONE.withPrologs(List.of(work + "/*.hook")));
        assertEquals(ExitStatus.SUCCESS, endOf(run(hook(StepId.PROLOG))).exit());
        assertEquals("b none /the/home\na 1 ada n1 prolog_slurmd\n", read("seen"));
    }

    @Test
    void anEpilogRunsOnceThroughARestartAndKeepsItsStatus() throws Exception {
        Hooks hooks = Hooks.NONE.withEpilogs(List.of(program("e", "echo ran >>runs\n" + AWAIT_GO + "exit 5")));
        configure(hooks);
        NodeOrder.Launch epilog = run(hook(StepId.EPILOG));
        awaitFile("runs");
        agent.close();
        assertEquals(List.of(epilog.key()), startAgent("boot-1").live());
        configure(hooks);
        deliver(epilog);
        write("go", "");
        assertEquals(new ExitStatus(5, 0), endOf(epilog).exit());
        assertEquals("ran\n", read("runs"));
    }

    @Test
    void aPrologThatHangsIsKilledAtItsLimit() throws Exception {
        configure(Hooks.NONE
                .withPrologs(List.of(program("p", "trap '' TERM; sleep 300")))
                .withPrologTimeout(Duration.ofMillis(100)));
        assertEquals(StopCause.TIME_LIMIT, endOf(run(hook(StepId.PROLOG))).stoppedFor());
    }

    @Test
    void aDaemonThatAPrologStartsOutlivesIt() throws Exception {
        String daemon = "setsid sh -c 'echo $$ >daemon; " + AWAIT_GO
                + "echo >ended' &\nuntil [ -s daemon ]; do sleep 0.01; done";
        configure(Hooks.NONE.withPrologs(List.of(program("p", daemon))));
        assertEquals(ExitStatus.SUCCESS, endOf(run(hook(StepId.PROLOG))).exit());
        write("go", "");
        awaitFile("ended");
    }

    @Test
    void unkillableStepProgramIsToldTheStep() throws Exception {
        Hooks hooks = Hooks.NONE.withUnkillableProgram(
                program("u", "echo $SLURM_JOB_ID.$SLURM_STEP_ID $SLURMD_NODENAME >told"));
        try (var steps = new UnkillableSteps(new NodeVariables(Map.of(), work))) {
            var key = new StepKey(new JobId(7), 0, new StepId(2));
            steps.announce(
                    NodeReport.StepEnded.without("n2", key, Instant.EPOCH, StopCause.KILLED),
                    ClusterConfig.DEFAULTS.withHooks(hooks));
            assertEquals("7.2 n2", awaitFile("told"));
        }
    }

    @Test
    void aMissingPrologIsNamed() throws Exception {
        configure(Hooks.NONE.withPrologs(List.of(work + "/gone")));
        assertEquals(
                work + "/gone does not exist", endOf(run(hook(StepId.PROLOG))).failure());
    }

    @Test
    void aCheckForIdleNodesPassesOverABusyOne() throws Exception {
        run(batch(AWAIT_GO));
        String check = program("check", "echo $SLURMD_NODENAME >>checked");
        configure(Hooks.NONE.withHealthCheck(
                new HealthCheck(check, Duration.ofMillis(10), Set.of(HealthCheck.State.IDLE), false)));
        await(
                "three checks",
                () -> Files.exists(work.resolve("checked"))
                        && read("checked").lines().count() >= 3);
        assertEquals(List.of("n2"), read("checked").lines().distinct().toList());
    }
}
