package sluice.cli.scontrol;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.api.Listings;
import sluice.cli.squeue.JobFilters;
import sluice.cli.squeue.JobRefs;
import sluice.cli.squeue.JobRow;
import sluice.cli.squeue.StepRow;
import sluice.cli.table.Viewing;
import sluice.model.array.IndexSet;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.Phase;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.resource.Tres;
import sluice.model.resource.TresRequests;
import sluice.model.size.SizeStyle;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.time.Durations;

/** {@code scontrol show job} and {@code show step}. A job that is named is found however long ago it ended. */
final class ShowJobs {
    private ShowJobs() {}

    static void jobs(Session session, @Nullable String id) {
        Viewing viewing = session.viewing();
        List<JobRow> rows = id == null ? all(session, viewing) : named(session, id, viewing);
        if (rows.isEmpty() && id == null) session.nothingToShow("No jobs in the system");
        if (session.json)
            session.document().jobs(rows.stream().map(JobRow::view).toList());
        else session.print(rows.stream().map(row -> JobStanza.of(row, session.details)));
    }

    private static List<JobRow> all(Session session, Viewing viewing) {
        Predicate<Job> visible = visible(session);
        return Listings.liveAndRecent(session.cluster()).stream()
                .filter(view -> visible.test(view.job()))
                .map(view -> JobRow.of(view, viewing))
                .toList();
    }

    private static Predicate<Job> visible(Session session) {
        return session.hiddenToo ? _ -> true : Listings.visibleTo(session.cluster());
    }

    private static List<JobRow> named(Session session, String id, Viewing viewing) {
        JobRef ref = JobRefs.read(id).orElse(null);
        if (ref == null) {
            session.refused("scontrol_print_job error: ", Session.noSuchJob(id), "");
            return List.of();
        }
        List<JobView> found = session.cluster().find(List.of(ref));
        if (found.isEmpty() && session.cluster().job(ref.id()).isPresent()) session.notFound("Job " + id);
        else if (found.isEmpty()) session.refused("slurm_load_jobs error: ", Session.noSuchJob(id), "");
        IndexSet tasks = ref.tasks();
        // Slurm shows the record that has the array's own id first, and then the latest tasks.
        return found.stream()
                .sorted(Comparator.comparingInt(
                        view -> view.job().array() == null || view.job().id().equals(ref.id())
                                ? Integer.MIN_VALUE
                                : -view.job().id().value()))
                .map(view -> JobRow.of(view, viewing))
                .map(row -> tasks == null ? row : row.narrowedTo(tasks, false))
                .toList();
    }

    static void steps(Session session, @Nullable String id) {
        Cluster cluster = session.cluster();
        JobRef ref = id == null
                ? null
                : JobRefs.read(id)
                        .filter(named -> cluster.job(named.id()).isPresent())
                        .orElse(null);
        if (id != null && ref == null) {
            session.refused("slurm_get_job_steps error: ", Session.noSuchJob(id), "");
            return;
        }
        StepId wanted = ref == null ? null : ref.step();
        Predicate<Job> visible = ref == null ? visible(session) : _ -> true;
        List<JobRecord> jobs = JobFilters.withSteps(
                cluster,
                (ref == null ? cluster.queue() : cluster.live(List.of(ref)))
                        .stream().filter(view -> visible.test(view.job())),
                (_, step) -> wanted == null || step.key().step().equals(wanted));
        if (jobs.isEmpty() && id == null) session.nothingToShow("No job steps in the system");
        else if (jobs.isEmpty()) session.notFound("Job step " + id + (wanted == null ? "." : ""));
        if (session.json) session.document().steps(jobs);
        else session.print(StepRow.allOf(jobs, session.viewing()).map(ShowJobs::stanza));
    }

    private static Stanza stanza(StepRow row) {
        Step step = row.step();
        Totals size = step.totals();
        Resources asked = row.request();
        var out = new Stanza()
                .line("StepId", row.id())
                .and("UserId", row.job().owner().uid())
                .and("StartTime", row.viewing().time(step.started(), ""))
                .and("TimeLimit", row.limit())
                .line("State", row.state())
                .and("Partition", row.job().partition())
                .and("NodeList", row.nodeList())
                .line("Nodes", size.nodes())
                .and("CPUs", size.cpus())
                .and("Tasks", size.tasks())
                .and("Name", step.name())
                .and("Network", null)
                .line("TRES", Tres.ofStep(size).formatSorted(SizeStyle.EXACT))
                .line("ResvPorts", null)
                .line("CPUFreqReq", "Default");
        if (step.spec() != null) out.and("Dist", Accounting.layout(step));
        return out.line("SrunHost:Pid", "(null):0")
                .lineIfSet("CpusPerTres", TresRequests.cpusPerGpu(asked))
                .lineIfSet("MemPerTres", TresRequests.memoryPerGpu(asked))
                .lineIfSet("TresPerStep", TresRequests.perJob(asked))
                .lineIfSet("TresPerNode", TresRequests.perNode(asked))
                .lineIfSet("TresPerTask", TresRequests.perTask(asked));
    }

    static void completing(Session session) {
        Viewing viewing = session.viewing();
        for (JobView view : session.cluster().queue()) {
            if (!(view.job().phase() instanceof Phase.Stopping stopping)) continue;
            Instant ended = stopping.ending().at();
            List<String> nodes = session.cluster().liveSteps(view.job().id()).stream()
                    .flatMap(step -> step.unfinished().stream())
                    .toList();
            session.println("JobId=" + view.job().id() + " EndTime=" + viewing.time(ended, "")
                    + " CompletingTime="
                    + Durations.padded(Duration.between(ended, viewing.now()).abs())
                    + " Nodes(COMPLETING)=" + HostList.foldSorted(nodes) + " ");
        }
    }
}
