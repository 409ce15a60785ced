package sluice.node.confine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.model.text.Bytes;
import sluice.node.confine.Hierarchies.Home;
import sluice.node.hardware.SystemFiles;
import sluice.node.protocol.Cell;

/**
 * Makes one step's cgroups, {@code JOB/STEP} in each hierarchy that it needs. Every step writes its job's limits anew, so steps
 * need not know of each other. A method that fails leaves its hierarchy unused.
 */
final class StepGroups {
    /** The supervisor of the job's last step removes the job's folder, and may do so between our two calls. */
    private static final int MAX_ATTEMPTS = 8;

    private static final String OOM_SCORE = "/proc/self/oom_score_adj";

    /** {@code swapBytes} is on top of the memory. Either is negative for no limit. */
    record MemoryLimit(long bytes, long swapBytes) {
        static final MemoryLimit NONE = new MemoryLimit(-1, -1);
    }

    private final SystemFiles files;
    private final String jobName;
    private final String stepName;
    private final Set<Path> made = new LinkedHashSet<>();
    private final Set<String> entrances = new LinkedHashSet<>();
    private Cell.Freezer freezer = Cell.Freezer.NONE;
    private String killer = "";
    private String filteredFolder = "";
    private Bytes deviceFilter = Bytes.EMPTY;

    StepGroups(SystemFiles files, String jobName, String stepName) {
        this.files = files;
        this.jobName = jobName;
        this.stepName = stepName;
    }

    Cell.Memory limitMemory(Home home, MemoryLimit ofJob, MemoryLimit ofStep, Cell.Notes notes) throws IOException {
        Path step = make(home, Control.MEMORY);
        limit(home, home.folder().resolve(jobName), ofJob);
        limit(home, step, ofStep);
        enter(home, step);
        // The kernel must have a process that it may kill. This file takes the same "0" as an entrance does.
        if (files.field(OOM_SCORE, "-").isPresent()) entrances.add(OOM_SCORE);
        return new Cell.Memory(
                step.resolve(home.unified() ? "memory.events" : "memory.oom_control")
                        .toString(),
                step.resolve(home.unified() ? "memory.peak" : "memory.max_usage_in_bytes")
                        .toString(),
                0,
                notes);
    }

    void limitCpus(Home home, List<Integer> ofJob, List<Integer> ofStep) throws IOException {
        Path step = make(home, Control.CPUSET);
        Path job = home.folder().resolve(jobName);
        if (!home.unified()) {
            String domains = Files.readString(home.folder().resolve("cpuset.mems"));
            write(job, "cpuset.mems", domains);
            write(step, "cpuset.mems", domains);
        }
        write(job, "cpuset.cpus", joined(ofJob));
        write(step, "cpuset.cpus", joined(ofStep));
        enter(home, step);
    }

    void closeDevices(Home home, List<DeviceNumber> closed) throws IOException {
        Path step = make(home, Control.DEVICES);
        if (home.unified()) {
            filteredFolder = step.toString();
            deviceFilter = DeviceNumber.filter(closed);
        } else {
            for (DeviceNumber device : closed) write(step, "devices.deny", device.rule());
        }
        enter(home, step);
    }

    void track(Home home) throws IOException {
        Path step = make(home, Control.FREEZER);
        if (home.unified()) {
            freezer = new Cell.Freezer(step.resolve("cgroup.freeze").toString(), "1", "0");
            killer = step.resolve("cgroup.kill").toString();
        } else {
            freezer = new Cell.Freezer(step.resolve("freezer.state").toString(), "FROZEN", "THAWED");
        }
        enter(home, step);
    }

    boolean isEmpty() {
        return entrances.isEmpty();
    }

    Cell.Groups fields() {
        List<String> folders = new ArrayList<>();
        for (Path home : made) {
            folders.add(home.resolve(jobName).resolve(stepName).toString());
            folders.add(home.resolve(jobName).toString());
        }
        return new Cell.Groups(List.copyOf(entrances), folders, freezer, killer, filteredFolder, deviceFilter);
    }

    private Path make(Home home, Control control) throws IOException {
        boolean handedDown = home.unified() && control.needsEnabling();
        if (handedDown) new Delegation(files, home.folder()).enable(control);
        Path job = home.folder().resolve(jobName);
        Path step = job.resolve(stepName);
        if (made.add(home.folder())) {
            for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
                job.toFile().mkdir();
                if (step.toFile().mkdir() || Files.isDirectory(step)) break;
            }
        }
        // Fails with the system's own words for whatever kept the folder from being made.
        if (!Files.isDirectory(step)) Files.createDirectories(step);
        if (handedDown) write(job, "cgroup.subtree_control", "+" + control.word());
        return step;
    }

    /** Under v1, moving one thread spares the kernel a lock that stalls every fork on the machine. */
    private void enter(Home home, Path step) {
        entrances.add(step.resolve(home.unified() ? "cgroup.procs" : "tasks").toString());
    }

    private static void limit(Home home, Path folder, MemoryLimit limit) throws IOException {
        if (limit.bytes() < 0) return;
        write(folder, home.unified() ? "memory.max" : "memory.limit_in_bytes", Long.toString(limit.bytes()));
        if (limit.swapBytes() < 0) return;
        try {
            if (home.unified()) write(folder, "memory.swap.max", Long.toString(limit.swapBytes()));
            else write(folder, "memory.memsw.limit_in_bytes", Long.toString(limit.bytes() + limit.swapBytes()));
        } catch (IOException swapIsNotCounted) {
            if (!home.unified() && limit.swapBytes() == 0) write(folder, "memory.swappiness", "0");
        }
    }

    private static void write(Path folder, String file, String value) throws IOException {
        try {
            Files.writeString(folder.resolve(file), value);
        } catch (IOException refused) {
            throw new IOException("cannot write " + value.strip() + " to " + folder.resolve(file), refused);
        }
    }

    private static String joined(List<Integer> cpus) {
        return cpus.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
