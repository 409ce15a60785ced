package sluice.core.lifecycle;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import sluice.core.state.Turn;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.step.Step;
import sluice.model.step.StopCause;

/**
 * Takes nodes away from a job that goes on running. A node that is leaving stays in the allocation until the steps that
 * used it have ended, so nothing new starts beside their processes.
 */
public final class Shrinking {
    private Shrinking() {}

    /** Whether the job could go on without these nodes: it needs one, and a script needs the one that it runs on. */
    public static boolean canSpare(Job job, Collection<String> nodes) {
        Run run = job.run();
        if (run == null || job.ending() != null) return false;
        List<String> staying = run.staying().nodeNames();
        return job.batch() != null ? !nodes.contains(staying.getFirst()) : !nodes.containsAll(staying);
    }

    /** Stops the steps on nodes that the job {@linkplain #canSpare can spare}, and frees the nodes once they have ended. */
    public static void release(Turn turn, Job job, Collection<String> nodes, StopCause cause) {
        Run run = Objects.requireNonNull(job.run());
        Set<String> leaving =
                Set.copyOf(Stream.concat(run.leaving().stream(), nodes.stream()).toList());
        Job shrinking = turn.save(job.withRun(run.withLeaving(leaving)));
        stepsOn(turn, job, leaving).forEach(step -> Stopping.stopStep(turn, step, cause));
        finishIfQuiet(turn, shrinking);
    }

    static void finishIfQuiet(Turn turn, Job job) {
        Run run = job.run();
        if (run == null
                || run.leaving().isEmpty()
                || !stepsOn(turn, job, run.leaving()).isEmpty()) return;
        if (!NodeHooks.startEpilog(turn, job, List.copyOf(run.leaving()))) giveUp(turn, job, run.leaving());
    }

    /** Frees nodes that are leaving, and on which nothing of the job is left. */
    static void giveUp(Turn turn, Job job, Collection<String> nodes) {
        Run run = Objects.requireNonNull(job.run());
        Set<String> gone = Set.copyOf(nodes);
        Set<String> rest = Set.copyOf(
                run.leaving().stream().filter(node -> !gone.contains(node)).toList());
        turn.save(
                job.withRun(run.withAllocation(run.withLeaving(gone).staying()).withLeaving(rest)));
    }

    private static List<Step> stepsOn(Turn turn, Job job, Set<String> nodes) {
        return turn.cluster().stepsOf(job.id()).stream()
                .filter(step -> step.nodes().stream().anyMatch(nodes::contains))
                .toList();
    }
}
