package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sluice.api.StepAccess;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Confinement;
import sluice.model.config.Device;
import sluice.model.config.Hooks;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.step.CpuBinding;
import sluice.model.step.StopCause;
import sluice.node.confine.Confiner;
import sluice.node.confine.Control;
import sluice.node.confine.Hierarchies;
import sluice.node.hardware.Processors;
import sluice.node.hardware.SystemFiles;

/** Steps under the real kernel, with each version of cgroups that this machine has, and with none. */
class ConfinementTest extends Testbed {
    /** Holds all that it reads, which has no end. */
    private static final String HOG = "head -c 400M /dev/zero | tail | sleep 300";

    private static final String SHOW_CPUS = "awk '/^Cpus_allowed_list/ {print $2}' /proc/self/status";

    /** The hierarchies that the agent is shown. */
    enum Kernel {
        V1(" - cgroup "),
        V2(" - cgroup2 "),
        WITHOUT_CGROUPS(" - nothing ");

        private final String mounts;

        Kernel(String mounts) {
            this.mounts = mounts;
        }
    }

    private final List<Path> links = new ArrayList<>();
    private Hierarchies hierarchies;

    @AfterEach
    void unlinkTheRealMachine() throws IOException {
        for (Path link : links) Files.delete(link);
    }

    /** Starts the agent again, on a machine whose /proc lists only some of the real mounts. */
    private void boot(Kernel kernel, Control needed, NodeConfig... nodes) throws IOException {
        machineRoot = work.resolve("machine");
        Path self = Files.createDirectories(machineRoot.resolve("proc/self"));
        for (String file : List.of("status", "cgroup", "uid_map"))
            links.add(Files.createSymbolicLink(self.resolve(file), Path.of("/proc/self", file)));
        Files.createDirectories(machineRoot.resolve("sys"));
        for (String folder : List.of("sys/fs", "sys/devices", "dev"))
            links.add(Files.createSymbolicLink(machineRoot.resolve(folder), Path.of("/", folder)));
        Predicate<String> shown = line -> line.contains(kernel.mounts);
        Files.write(
                self.resolve("mountinfo"),
                SystemFiles.lines(Path.of("/proc/self/mountinfo")).stream()
                        .filter(shown)
                        .toList());
        hierarchies = Hierarchies.of(new SystemFiles(machineRoot), "self");
        assumeTrue(
                kernel == Kernel.WITHOUT_CGROUPS || hierarchies.homes().containsKey(needed),
                () -> hierarchies.obstacles().get(needed));
        config = ClusterConfig.DEFAULTS.withConfinement(Confinement.ALL).withNodes(List.of(nodes));
        agent.close();
        startAgent("boot-1");
    }

    @ParameterizedTest
    @EnumSource
    void aJobOverItsMemoryIsKilledAndToldItsLimitAndPeak(Kernel kernel) throws Exception {
        boot(kernel, Control.MEMORY);
        batchShare = new NodeShare("n1", 1, 2, 40, List.of());
        var job = batch(kernel == Kernel.WITHOUT_CGROUPS ? HOG : HOG.replace("sleep 300", "cat") + "; exit 0");
        String log = outputOf(job);
        assertEquals(ExitStatus.OUT_OF_MEMORY, endOf(job).exit());
        assertTrue(log.contains(kernel == Kernel.WITHOUT_CGROUPS ? "exceeded memory limit (" : "oom_kill event"), log);
        assertTrue(log.matches("(?s).*its limit was 40 MiB, and its peak \\d\\d+ MiB.*"), log);
        assertTrue(log.contains(endOf(job).remark()));
        assertEquals(
                ExitStatus.SUCCESS,
                endOf(run(batch("head -c 5M /dev/zero | tail | wc"))).exit());
        assertEquals(List.of(), cgroupsLeft());
    }

    @ParameterizedTest
    @EnumSource
    void twoJobsGetDifferentCpusThoughTheAgentRestartsBetweenThem(Kernel kernel) throws Exception {
        assumeTrue(cpus().size() > 1, "needs two CPUs");
        boot(kernel, Control.CPUSET);
        batchShare = new NodeShare("n1", 1, 1, 0, List.of());
        // Only a cgroup keeps a job from widening its own affinity.
        String widen = kernel == Kernel.WITHOUT_CGROUPS ? "" : "taskset -pc 0-1023 $$\n";
        var first = run(batch(widen + SHOW_CPUS + " >first\n" + AWAIT_GO));
        String firstCpus = awaitFile("first");
        agent.close();
        startAgent("boot-1");
        endOf(run(batch(widen + SHOW_CPUS + " >second")));
        assertTrue(firstCpus.matches("\\d+"), firstCpus);
        assertTrue(awaitFile("second").matches("\\d+"));
        assertNotEquals(firstCpus, awaitFile("second"));
        write("go", "");
        endOf(first);
        assertEquals(firstCpus, outputOf(batch(SHOW_CPUS)).strip());
        assertEquals(List.of(), cgroupsLeft());
    }

    @Test
    void tasksAreBoundAsTheMapSaysAndSaySo() throws Exception {
        assumeTrue(cpus().size() > 1, "needs two CPUs");
        boot(Kernel.WITHOUT_CGROUPS, Control.CPUSET);
        List<Integer> cpus = cpus();
        var binding = CpuBinding.parse("v,map_cpu:" + cpus.get(1) + "," + cpus.get(0));
        var step = run(step(2, SHOW_CPUS, program -> program.withCpuBinding(binding)));
        var heard = new Follower().toEnd(agent.attach(step.key(), "n1", StepAccess.Role.OWNER, 0));
        assertEquals(List.of(cpus.get(1) + "\n", cpus.get(0) + "\n"), List.of(heard.out(0), heard.out(1)));
        assertTrue(heard.err(1).matches("cpu-bind=MASK - n1, task  1  1 \\[\\d+]: mask 0x\\w+ set\n"), heard.err(1));
    }

    @ParameterizedTest
    @EnumSource
    void aJobCanOpenOnlyItsOwnGpuWhichIsThenTheFirst(Kernel kernel) throws Exception {
        var standIns = Stream.of("/dev/zero", "/dev/full")
                .map(file -> new Device("gpu", null, List.of(file)))
                .toList();
        boot(
                kernel,
                Control.DEVICES,
                NodeConfig.local("n1", 4, 1000)
                        .withGres(Gres.parseList("gpu:2"))
                        .withDevices(standIns));
        batchShare = new NodeShare("n1", 1, 2, 0, List.of(new GresShare(new Gres("gpu", null, 1), List.of(1))));
        String opened = outputOf(batch("""
                for device in zero full null; do (: </dev/$device) 2>/dev/null && printf '%s ' $device; done
                echo $CUDA_VISIBLE_DEVICES $ROCR_VISIBLE_DEVICES $SLURM_JOB_GPUS"""));
        assertEquals(kernel == Kernel.WITHOUT_CGROUPS ? "zero full null 1 1 1\n" : "full null 0 0 1\n", opened);
        assertEquals(List.of(), cgroupsLeft());
    }

    @ParameterizedTest
    @EnumSource(names = {"V1", "V2"})
    void aSuspendedJobStaysFrozenThoughSignalledToGoOnAndCanStillBeEnded(Kernel kernel) throws Exception {
        boot(kernel, Control.FREEZER);
        config = config.withPreemption(config.preemption().withGang(true));
        agent.configure(config);
        var job = run(batch(LEAVE_STRAYS + "wait"));
        List<Long> strays = awaitPids("strays");
        deliver(new NodeOrder.Pace("n1", job.key(), true, null));
        Path step = cgroupsLeft().stream()
                .filter(folder -> folder.startsWith(
                        hierarchies.homes().get(Control.FREEZER).folder()))
                .findFirst()
                .orElseThrow()
                .resolve("step_batch");
        await("the freezer", () -> isFrozen(step));
        deliver(new NodeOrder.Signal("n1", job.key(), 18, true));
        agent.sample(job.key(), "n1");
        assertTrue(isFrozen(step));
        assertTrue(SystemFiles.lines(step.resolve("cgroup.procs"))
                .containsAll(strays.stream().map(String::valueOf).toList()));
        deliver(new NodeOrder.Pace("n1", job.key(), false, null));
        await("the thaw", () -> !isFrozen(step));
        deliver(new NodeOrder.Pace("n1", job.key(), true, null), stop(job, StopCause.CANCELLED));
        endOf(job);
        assertDead(strays);
        assertEquals(List.of(), cgroupsLeft());
    }

    @ParameterizedTest
    @EnumSource(names = {"V1", "V2"})
    void theNextAgentEmptiesAndRemovesTheFrozenCgroupOfAKilledSupervisor(Kernel kernel) throws Exception {
        boot(kernel, Control.FREEZER);
        agent.configure(config.withPreemption(config.preemption().withGang(true)));
        var job = run(batch("#!/bin/bash\necho $PPID >supervisor; ulimit -Sx 5\n" + LEAVE_STRAYS + "wait", b -> b));
        List<Long> strays = awaitPids("strays");
        deliver(new NodeOrder.Pace("n1", job.key(), true, null));
        agent.sample(job.key(), "n1");
        agent.close();
        long supervisor = awaitPids("supervisor").getFirst();
        ProcessHandle.of(supervisor).orElseThrow().destroyForcibly();
        await("the supervisor's death", () -> stateOf(supervisor) == 'Z');
        assertFalse(cgroupsLeft().isEmpty());
        startAgent("boot-1");
        assertEquals(StopCause.LOST, endOf(job).stoppedFor());
        for (long stray : strays) await("a stray's death", () -> stateOf(stray) == 'Z');
        assertEquals(List.of(), cgroupsLeft());
    }

    @Test
    void whatTheFabricsPortsCountWhileAStepRunsIsItsUsage() throws Exception {
        Path counters = Files.createDirectories(work.resolve("machine/sys/class/infiniband/mlx5_0/ports/1/counters"));
        Files.writeString(counters.resolve("port_rcv_data"), "1000\n");
        Files.writeString(counters.resolve("port_xmit_data"), "5000\n");
        boot(Kernel.WITHOUT_CGROUPS, Control.MEMORY);
        var job = batch("cd " + counters + "; echo 1250 >port_rcv_data; echo 5001 >port_xmit_data");
        var fabric = endOf(run(job)).usage().fabric();
        assertEquals(
                List.of(1000L, 4L),
                List.of(fabric.receivedBytes().total(), fabric.sentBytes().total()));
    }

    @Test
    void theSitesTaskHooksSurroundEachTaskWithinTheirTimeLimit() throws Exception {
        Hooks hooks = Hooks.NONE
                .withTaskProlog(
                        write("before", "#!/bin/sh\necho export SITE=yes").toString())
                .withTaskEpilog(write("after", "#!/bin/sh\necho done >epilog").toString());
        agent.configure(ClusterConfig.DEFAULTS.withHooks(hooks));
        assertEquals("yes\n", outputOf(batch("echo $SITE")));
        assertEquals("done\n", read("epilog"));
        write("before", "#!/bin/sh\nsleep 300");
        agent.configure(ClusterConfig.DEFAULTS.withHooks(hooks.withPrologTimeout(Duration.ofSeconds(1))));
        assertEquals(
                "slurmstepd: error: TaskProlog failed status=timeout, after 1 s\n", outputOf(batch("echo too late")));
    }

    private static boolean isFrozen(Path step) {
        return SystemFiles.lines(step.resolve("cgroup.events")).contains("frozen 1")
                || SystemFiles.lines(step.resolve("freezer.state")).contains("FROZEN");
    }

    private List<Path> cgroupsLeft() throws IOException {
        String prefix = Confiner.prefixOf(spool);
        return hierarchies.homes().values().stream()
                .flatMap(home -> Stream.of(home.folder().toFile().listFiles()))
                .filter(folder -> folder.getName().startsWith(prefix))
                .map(folder -> folder.toPath())
                .toList();
    }

    private static List<Integer> cpus() {
        return Processors.detect(new SystemFiles(Path.of("/"))).cpus().stream()
                .map(Processors.Cpu::id)
                .toList();
    }
}
