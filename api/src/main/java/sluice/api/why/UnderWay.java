package sluice.api.why;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import sluice.api.JobView;
import sluice.model.hostlist.HostList;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Run;

/** Explains a job that has its nodes. */
final class UnderWay {
    private final Telling out;
    private final Job job;

    UnderWay(Telling out) {
        this.out = out;
        job = out.job;
    }

    void tell() {
        String subject = "Job " + out.id();
        String nodes = HostList.foldSorted(job.nodes());
        Run run = Objects.requireNonNull(job.run());
        Ending ending = job.ending();
        if (ending != null) {
            out.say(subject + " is ending as " + ending.state()
                    + ", and waits for its processes and any epilog to finish on " + nodes + ".");
        } else if (job.awaitsCpus()) {
            out.say(subject + " is suspended while other jobs use its CPUs on " + nodes
                    + ". It goes on by itself, and loses none of its time.");
            out.list(neighbours(), out::other);
        } else if (job.phase() instanceof Phase.Suspended) {
            out.say(subject + " was suspended by an administrator, who can let it go on with: scontrol resume "
                    + out.operand());
        } else if (run.configuring()) {
            out.say(subject + " has " + nodes + ", and waits for "
                    + (run.awaiting().contains(Run.Awaited.NODES)
                            ? "nodes to be powered up."
                            : "the controller's prolog."));
        } else {
            Instant falls = job.limitFalls();
            out.say(subject + " is running on " + nodes + ", since " + out.when(run.started()) + ". "
                    + (falls == null ? "It has no time limit." : "Its time limit falls at " + out.when(falls) + "."));
        }
        Run.Preempted notice = run.preempted();
        if (notice != null && ending == null) {
            out.say("It must give way to job " + notice.by() + ", and is "
                    + (notice.requeue() ? "requeued" : "cancelled") + " at " + out.when(notice.graceEnds()) + ".");
        }
        if (job.restarts() > 0) new Postmortem(out).tellEarlierAttempt();
    }

    private List<JobView> neighbours() {
        return out.cluster.queue().stream()
                .filter(view -> view.job().state() == JobState.RUNNING
                        && !Collections.disjoint(view.job().nodes(), job.nodes()))
                .toList();
    }
}
