package sluice.sim.faults;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.node.NodeOrder;
import sluice.model.step.StepKey;

/** What really happened, as users and nodes saw it, for {@link Invariants} to hold against the store. */
final class Ledger {
    private final Map<String, JobId> acknowledged = new LinkedHashMap<>();
    private final Set<String> refused = new HashSet<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private final Set<String> executions = new HashSet<>();
    private final Map<StepKey, ExitStatus> exits = new LinkedHashMap<>();

    /** For each step that was on a node while that was cut off, whether the node was given up. */
    private final Map<StepKey, Boolean> cutOff = new HashMap<>();

    void wereCutOff(Set<StepKey> steps, boolean givenUp) {
        steps.forEach(step -> cutOff.merge(step, givenUp, Boolean::logicalOr));
    }

    /** A cut that is shorter than the timeout may cost a job its result only if the job was cancelled. */
    boolean mayHaveLostItsResult(StepKey key, boolean cancelled) {
        Boolean givenUp = cutOff.get(key);
        return givenUp != null && (givenUp || cancelled);
    }

    void submitted(String name, int jobs) {
        sizes.put(name, jobs);
    }

    void acknowledged(String name, JobId id) {
        Invariants.require(!acknowledged.containsValue(id), "id " + id + " was given twice");
        acknowledged.put(name, id);
    }

    void refused(String name) {
        refused.add(name);
    }

    void executed(NodeOrder.Launch launch) {
        StepKey key = launch.key();
        String execution = key + " attempt " + key.restarts() + " on " + launch.node();
        Invariants.require(executions.add(execution), execution + " ran twice");
    }

    void exited(StepKey key, ExitStatus exit) {
        if (key.step().isBatch()) exits.put(key, exit);
    }

    void exitLost(StepKey key) {
        exits.remove(key);
    }

    Map<String, JobId> acknowledgedJobs() {
        return acknowledged;
    }

    Set<String> refusedJobs() {
        return refused;
    }

    int sizeOf(String name) {
        return sizes.getOrDefault(name, 0);
    }

    Map<StepKey, ExitStatus> scriptExits() {
        return exits;
    }

    int executionCount() {
        return executions.size();
    }
}
