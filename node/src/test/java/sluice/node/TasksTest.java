package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.api.StepAccess;
import sluice.model.array.IndexSet;
import sluice.model.gres.Gres;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.step.Program;
import sluice.model.step.Stdio;
import sluice.model.step.StepId;
import sluice.model.step.StepShare;
import sluice.model.step.Usage;

class TasksTest extends Testbed {
    private static final List<GresShare> TWO_GPUS = List.of(new GresShare(new Gres("gpu", null, 2), List.of(0, 1)));
    private static final StepShare ON_N1 = new StepShare(new NodeShare("n1", 1, 1, 0, List.of()), List.of(1));
    private static final StepShare ON_N2 = new StepShare(new NodeShare("n2", 2, 4, 0, TWO_GPUS), List.of(0, 2));

    @Test
    void aTaskKnowsItsPlaceInTheStep() {
        Program show = show(
                "PROCID LOCALID NODEID GTIDS NTASKS NNODES STEP_ID STEP_NODELIST TASKS_PER_NODE CPUS_ON_NODE STEP_GPUS UMASK");
        assertEquals(
                "2 1 1 0,2 3 2 0 n[1-2] 1,2 4 0,1 0022\n",
                follow(step("n2", List.of(ON_N1, ON_N2), show)).out(2));
    }

    @Test
    void aHeterogeneousStepCountsRanksAndNodesAcrossItsComponents() {
        var place = new Program.HetPlace(
                new StepId(0), 5, 1, List.of("n0", "n1", "n2"), List.of(5, 1, 2), List.of(0, 0, 0, 0, 0, 1, 2, 2), 0);
        Program show = show("PROCID NODEID GTIDS NTASKS NODELIST").withHet(place);
        assertEquals(
                "7 2 5,7 8 n[0-2]\n",
                follow(step("n2", List.of(ON_N1, ON_N2), show)).out(2));
    }

    @Test
    void aTaskSeesOnlyTheGpusThatItWasGiven() {
        environment.put("CUDA_VISIBLE_DEVICES", "7");
        Program show = program("sh", "-c", "echo ${CUDA_VISIBLE_DEVICES-unset} ${ROCR_VISIBLE_DEVICES-unset}");
        assertEquals("0,1 0,1\n", follow(step("n2", List.of(ON_N2), show)).out(2));
        Follower bound = follow(step("n2", List.of(ON_N2), show.withGpusPerTask(1)));
        assertEquals(List.of("0 0\n", "1 1\n"), List.of(bound.out(0), bound.out(2)));
        var without = new StepShare(ON_N2.resources().withGres(List.of()), List.of(0));
        assertEquals("unset unset\n", follow(step("n2", List.of(without), show)).out(0));
    }

    @Test
    void aProgramThatCannotRunExitsWithTheSystemsError() throws IOException {
        Follower missing = follow(step(1, "", _ -> program("no-such")));
        assertEquals("slurmstepd: error: execve(): no-such: No such file or directory\n", missing.err(0));
        assertEquals(new ExitStatus(2, 0), missing.exits.get(0));
        Files.createFile(work.resolve("plain"));
        assertEquals(
                new ExitStatus(13, 0),
                follow(step(1, "", _ -> program("./plain"))).exits.get(0));
    }

    @Test
    void aBareNameIsSoughtAlongThePathAndThenInTheDirectory() throws IOException {
        write("echo", "#!/bin/sh\nexit 1");
        write("mine", "#!/bin/sh\necho mine");
        assertEquals("path\n", follow(step(1, "", _ -> program("echo", "path"))).out(0));
        assertEquals("mine\n", follow(step(1, "", _ -> program("mine"))).out(0));
    }

    @Test
    void eachRankRunsTheFirstCommandThatListsIt() {
        var commands = List.of(
                new Program.TaskCommand(IndexSet.of(1, 3), List.of("echo", "listed %t %o"), true),
                new Program.TaskCommand(null, List.of("echo", "other %t %o"), true));
        Follower srun = follow(step(4, "", program -> program.withCommands(commands)));
        assertEquals(
                "other 0 0\nlisted 1 0\nother 2 1\nlisted 3 1\n",
                srun.out(0) + srun.out(1) + srun.out(2) + srun.out(3));
    }

    @Test
    void aPrologShapesItsTaskAndAnEpilogFollowsIt() throws IOException {
        environment.put("OLD", "old");
        write("before", "#!/bin/sh\necho export NEW=a $SLURM_PROCID; echo unset OLD; echo print hello; echo ignored");
        write("after", "#!/bin/sh\ncat task >epilog");
        Follower srun = follow(step(
                1,
                "echo $NEW ${OLD-unset}; echo done >task; exit 3",
                p -> p.withTaskProlog("./before").withTaskEpilog("./after")));
        assertEquals("hello\na 0 unset\n", srun.out(0));
        assertEquals("done\n", read("epilog"));
        assertEquals(new ExitStatus(3, 0), srun.exits.get(0));
    }

    @Test
    void aPrologThatFailsKeepsItsTaskFromRunning() throws IOException {
        write("before", "#!/bin/sh\nexit 4");
        Follower srun = follow(step(1, "echo ran", program -> program.withTaskProlog("./before")));
        assertEquals(
                List.of("", "slurmstepd: error: --task-prolog failed status=4\n"), List.of(srun.out(0), srun.err(0)));
        assertEquals(new ExitStatus(4, 0), srun.exits.get(0));
    }

    @Test
    void usageIsKeptApartByTask() throws Exception {
        var step = step(3, "head -c ${SLURM_PROCID}000000 /dev/zero >/dev/null");
        follow(step);
        Usage.Spread written = endOf(step).usage().writtenBytes();
        assertEquals(
                new Usage.Spread(new Usage.Sample(0, "n1", 0), new Usage.Sample(2_000_000, "n1", 2), 3_000_000),
                written);
    }

    @Test
    void aLateNodeDoesNotEraseTheFileThatItShares() throws IOException {
        Program show = show("PROCID").withStdio(Stdio.RELAYED.withOutput(new Stdio.Route.File("shared")));
        follow(step("n1", List.of(ON_N1, ON_N2), show));
        follow(step("n2", List.of(ON_N1, ON_N2), show));
        assertEquals(List.of("0", "1", "2"), read("shared").lines().sorted().toList());
    }

    private Program show(String names) {
        return program("sh", "-c", "echo $SLURM_" + names.replace(" ", " $SLURM_"));
    }

    private Follower follow(NodeOrder.Launch step) {
        return new Follower().toEnd(agent.attach(run(step).key(), step.node(), StepAccess.Role.OWNER, 0));
    }
}
