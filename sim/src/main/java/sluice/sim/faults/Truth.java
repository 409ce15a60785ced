package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sluice.model.command.Command;
import sluice.model.dependency.Dependency;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.node.NodeOrder;
import sluice.model.step.StepKey;
import sluice.node.spool.StepPlace;

/** What really happened, as users and nodes saw it, for {@link Outcomes} to hold against the store. Jobs go by their names. */
final class Truth {
    private final Map<String, Command.Submit> submissions = new HashMap<>();
    private final Map<String, JobId> acknowledged = new LinkedHashMap<>();
    private final List<JobId> known = new ArrayList<>();
    private final Set<String> refused = new HashSet<>();
    private final Set<StepPlace> executions = new HashSet<>();
    private final Set<StepKey> writtenOff = new HashSet<>();
    private final Map<StepKey, ExitStatus> exits = new LinkedHashMap<>();

    static String nameOf(Command.Submit submit) {
        return submit.components().getFirst().spec().name();
    }

    void submitted(Command.Submit submit) {
        submissions.put(nameOf(submit), submit);
    }

    void acknowledged(String name, JobId id) {
        require(!known.contains(id), "id %s was given twice", id);
        acknowledged.put(name, id);
        known.add(id);
    }

    void refused(String name) {
        refused.add(name);
    }

    void executed(NodeOrder.Launch launch) {
        var place = new StepPlace(launch.node(), launch.key());
        require(
                executions.add(place),
                "attempt %d of step %s ran twice",
                launch.key().restarts(),
                place);
    }

    void exited(StepKey key, ExitStatus exit) {
        if (key.step().isBatch()) exits.put(key, exit);
    }

    /** The controller had cause to end the step without waiting for its node. */
    void writtenOff(StepKey key) {
        writtenOff.add(key);
    }

    boolean wasWrittenOff(StepKey key) {
        return writtenOff.contains(key);
    }

    void exitLost(StepKey key) {
        exits.remove(key);
    }

    Map<String, JobId> acknowledgedJobs() {
        return acknowledged;
    }

    List<JobId> knownIds() {
        return known;
    }

    Set<String> refusedJobs() {
        return refused;
    }

    /** How many jobs the submission stands for. */
    int sizeOf(String name) {
        List<Command.Component> components = componentsOf(name);
        var array = components.getFirst().array();
        return array == null ? components.size() : array.indices().size();
    }

    Dependency dependencyOf(String name) {
        return componentsOf(name).getFirst().dependency();
    }

    Map<StepKey, ExitStatus> scriptExits() {
        return exits;
    }

    int executionCount() {
        return executions.size();
    }

    private List<Command.Component> componentsOf(String name) {
        return Objects.requireNonNull(submissions.get(name)).components();
    }
}
