package sluice.model.config;

import java.util.List;
import java.util.function.UnaryOperator;

/** Warns of settings that are each well formed, but together do not do what they seem to. */
final class Coherence {
    private static final List<String> PROGRAMS = List.of(
            "Prolog",
            "Epilog",
            "PrologSlurmctld",
            "EpilogSlurmctld",
            "HealthCheckProgram",
            "UnkillableStepProgram",
            "SuspendProgram",
            "ResumeProgram",
            "ResumeFailProgram");

    private final ClusterConfig config;
    private final Findings findings;
    private final UnaryOperator<String> placeOfKey;

    private Coherence(ClusterConfig config, Findings findings, UnaryOperator<String> placeOfKey) {
        this.config = config;
        this.findings = findings;
        this.placeOfKey = placeOfKey;
    }

    static void check(ClusterConfig config, Findings findings, UnaryOperator<String> placeOfKey) {
        var coherence = new Coherence(config, findings, placeOfKey);
        coherence.layout();
        coherence.hooks();
        coherence.preemption();
    }

    private void layout() {
        boolean open = config.partitions().stream()
                .anyMatch(partition ->
                        partition.allNodes() || !partition.nodeFeatures().isEmpty());
        if (config.nodes().isEmpty() && !open)
            warn("NodeName", "No node is defined, so no job can run.", "Add a NodeName line.");
        if (config.partitions().isEmpty())
            warn("PartitionName", "No partition is defined, so no job can run.", "Add a PartitionName line.");
    }

    private void hooks() {
        for (String key : PROGRAMS) {
            String program = config.settings().getOrDefault(key, "");
            if (!program.isEmpty() && !program.startsWith("/"))
                warn(key, key + " is not an absolute path, so it will fail.", "Start it with /.");
        }
        HealthCheck health = config.hooks().healthCheck();
        if (health.program() != null && health.interval().isZero()) {
            warn("HealthCheckProgram", "HealthCheckProgram never runs.", "Set HealthCheckInterval to some seconds.");
        }
        if (config.hooks().completion().type() == JobCompletion.Type.SCRIPT
                && !config.settings().containsKey("JobCompLoc")) {
            warn("JobCompType", "jobcomp/script has no program to run.", "Name one with JobCompLoc.");
        }
        Power power = config.power();
        if (!power.hasPrograms() && !power.suspendTime(List.of()).equals(Power.NEVER)) {
            warn("SuspendTime", "SuspendTime has no effect.", "Set both SuspendProgram and ResumeProgram.");
        }
    }

    private void preemption() {
        Preemption preemption = config.preemption();
        if (preemption.type() == Preemption.Type.NONE && preemption.mode() != Preemption.Mode.OFF) {
            warn(
                    "PreemptMode",
                    "No job is preempted without a PreemptType.",
                    "Set it to preempt/partition_prio or preempt/qos.");
        }
    }

    private void warn(String key, String cause, String remedy) {
        findings.at(placeOfKey.apply(key));
        findings.warn(cause, remedy);
    }
}
