package sluice.cli.seff;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import sluice.api.Accounting;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.resource.Totals;
import sluice.model.size.Memory;
import sluice.model.size.SizeUnit;
import sluice.model.step.Usage;
import sluice.model.time.Durations;

/** seff's report. A job's memory is that of its hungriest step, taken as the sum of its tasks' peaks. */
record Efficiency(Job job, List<Usage> steps, Instant now) {
    String report(String clusterName) {
        var lines = new ArrayList<String>();
        JobState state = Accounting.state(job);
        Totals size = job.size();
        lines.add("Job ID: " + job.id());
        if (job.array() != null) lines.add("Array Job ID: " + job.displayId());
        lines.add("Cluster: " + clusterName);
        lines.add("User/Group: " + job.owner().name() + "/" + job.owner().group());
        lines.add("State: " + state
                + (job.hasEnded() ? " (exit code " + Accounting.exit(job).code() + ")" : ""));
        if (size.cpus() == 1) {
            lines.add("Cores: 1");
        } else {
            lines.add("Nodes: " + size.nodes());
            lines.add("Cores per node: " + size.cpus() / size.nodes());
        }
        if (state == JobState.PENDING) {
            lines.add("Efficiency not available for jobs in the PENDING state.");
        } else {
            lines.addAll(cpu(size));
            lines.addAll(memory(size));
        }
        if (state == JobState.RUNNING) lines.add("WARNING: Efficiency statistics may be misleading for RUNNING jobs.");
        return String.join("\n", lines) + "\n";
    }

    private List<String> cpu(Totals size) {
        Duration used = steps.stream().map(Usage::totalCpu).reduce(Duration.ZERO, Duration::plus);
        Duration elapsed = job.elapsed(now);
        Duration reserved = elapsed.multipliedBy(size.cpus());
        return List.of(
                "CPU Utilized: " + Durations.padded(used.plusMillis(500)),
                "CPU Efficiency: " + percent(used.toMillis(), reserved.toMillis()) + " of " + Durations.padded(reserved)
                        + " core-walltime",
                "Job Wall-clock time: " + Durations.padded(elapsed));
    }

    private List<String> memory(Totals size) {
        Usage peak = steps.stream()
                .max(Comparator.comparingLong(step -> step.residentBytes().total()))
                .orElse(Usage.NONE);
        long usedBytes = peak.residentBytes().total();
        long reservedBytes = size.memoryMiB() * SizeUnit.MIB.bytes();
        String used = "Memory Utilized: " + size(usedBytes) + (peak.tasks() > 1 ? " (estimated maximum)" : "");
        if (reservedBytes == 0) return List.of(used, "Memory Efficiency: not available, as the job reserved no memory");
        String efficiency = "Memory Efficiency: " + percent(usedBytes, reservedBytes) + " of " + size(reservedBytes);
        if (peak.tasks() == 1) return List.of(used, efficiency);
        Memory asked = job.spec().resources().memory();
        String share = asked != null && asked.scope() == Memory.Scope.CPU
                ? size(reservedBytes / size.cpus()) + "/core"
                : size(reservedBytes / size.nodes()) + "/node";
        return List.of(used, efficiency + " (" + share + ")");
    }

    private static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.2f%%", whole == 0 ? 0 : 100.0 * part / whole);
    }

    private static String size(long bytes) {
        SizeUnit unit = bytes == 0 ? SizeUnit.MIB : SizeUnit.KIB;
        for (SizeUnit larger : List.of(SizeUnit.MIB, SizeUnit.GIB, SizeUnit.TIB, SizeUnit.PIB)) {
            if (bytes >= larger.bytes()) unit = larger;
        }
        return String.format(Locale.ROOT, "%.2f %sB", (double) bytes / unit.bytes(), unit.letter());
    }
}
