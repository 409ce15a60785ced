package sluice.api.json;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.GresText;
import sluice.api.JobView;
import sluice.model.config.ClusterConfig;
import sluice.model.gres.Licence;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.HetPart;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Labels;
import sluice.model.job.Mail;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.resource.TresRequests;
import sluice.model.size.Memory;
import sluice.model.time.TimeLimit;

/** A job as the controller knows it: the schema's job_info. */
final class QueuedJobJson {
    private final Json json;
    private final ClusterConfig config;
    private final JobView view;
    private final Job job;
    private final JobSpec spec;
    private final Resources resources;

    QueuedJobJson(Json json, ClusterConfig config, JobView view) {
        this.json = json;
        this.config = config;
        this.view = view;
        job = view.job();
        spec = job.spec();
        resources = spec.resources();
    }

    void write() {
        identity();
        family();
        state();
        times();
        request();
        genericResources();
        allocation();
        work();
        unset();
    }

    private void identity() {
        json.number("job_id", job.id().value());
        json.text("name", spec.name());
        json.text("cluster", config.name());
        json.text("partition", job.partition());
        json.number("user_id", job.owner().uid());
        json.text("user_name", job.owner().name());
        json.number("group_id", job.owner().gid());
        json.text("group_name", job.owner().group());
        json.text("allocating_node", spec.origin().host());
        Labels labels = spec.labels();
        json.text("account", labels.account());
        json.text("qos", labels.qos());
        json.text("wckey", labels.wckey());
        json.text("resv_name", labels.reservation());
        json.text("comment", labels.comment());
        json.text("admin_comment", labels.adminComment());
        json.text("extra", labels.extra());
        json.texts(
                "mail_type",
                spec.mail().types().stream()
                        .sorted()
                        .map(QueuedJobJson::mailWord)
                        .toList());
        json.text(
                "mail_user",
                Objects.requireNonNullElse(spec.mail().recipient(), job.owner().name()));
    }

    private static String mailWord(Mail.Type type) {
        return switch (type) {
            case INVALID_DEPEND -> "INVALID_DEPENDENCY";
            case TIME_LIMIT -> "TIME=100%";
            case TIME_LIMIT_90 -> "TIME=90%";
            case TIME_LIMIT_80 -> "TIME=80%";
            case TIME_LIMIT_50 -> "TIME=50%";
            case BEGIN, END, FAIL, REQUEUE, STAGE_OUT, ARRAY_TASKS -> type.name();
        };
    }

    private void family() {
        ArrayPart array = job.array();
        json.set("array_job_id", array == null ? 0 : array.id().value());
        json.optional("array_task_id", job.arrayTask());
        json.set("array_max_tasks", array == null ? 0 : array.throttle());
        json.text("array_task_string", array != null && array.folded() ? array.format() : "");
        HetPart het = job.het();
        json.set("het_job_id", het == null ? 0 : het.leader().value());
        json.text(
                "het_job_id_set",
                het == null ? "" : het.leader() + "-" + (het.leader().value() + het.size() - 1));
        json.set("het_job_offset", het == null ? 0 : het.offset());
    }

    private void state() {
        Ending ending = job.ending();
        json.texts("job_state", stateNames(ending));
        json.text("state_reason", view.reason().text());
        json.text("state_description", ending == null ? null : ending.cause());
        json.text("failed_node", ending == null ? null : ending.failedNode());
        json.exit("exit_code", ending == null ? ExitStatus.SUCCESS : ending.exit());
        json.exit("derived_exit_code", Accounting.derivedExit(job));
        json.text("dependency", job.dependency().describe());
        json.bool("hold", job.hold() != Hold.NONE);
        json.set("priority", view.priority());
        json.number("nice", spec.nice());
        json.bool("requeue", spec.mayRequeue());
        json.number("restart_cnt", job.restarts());
        var flags = new ArrayList<String>();
        if (Boolean.TRUE.equals(spec.killOnInvalidDependency())) flags.add("KILL_INVALID_DEPENDENCY");
        if (Boolean.FALSE.equals(spec.killOnInvalidDependency())) flags.add("NO_KILL_INVALID_DEPENDENCY");
        if (resources.spread()) flags.add("SPREAD_JOB");
        if (resources.tasks() > 0) flags.add("EXACT_TASK_COUNT_REQUESTED");
        if (resources.cpusPerTask() > 0) flags.add("EXACT_CPU_COUNT_REQUESTED");
        if (!job.dependency().isMet()) flags.add("DEPENDENT");
        json.texts("flags", flags);
    }

    /** COMPLETING is a flag, which follows the state that the job is ending in. */
    private List<JobState> stateNames(@Nullable Ending ending) {
        if (ending == null || job.hasEnded()) return List.of(job.state());
        return List.of(ending.state() == JobState.REQUEUED ? JobState.PENDING : ending.state(), JobState.COMPLETING);
    }

    private void times() {
        Run run = job.run();
        Ending ending = job.ending();
        Timing timing = spec.timing();
        json.time("submit_time", job.submitted());
        json.time("eligible_time", job.eligible());
        json.time("accrue_time", job.eligible());
        json.time("last_sched_evaluation", run == null ? job.submitted() : run.started());
        json.time("start_time", run == null ? view.expectedStart() : run.started());
        json.time("end_time", ending == null ? job.limitFalls() : ending.at());
        json.time("suspend_time", job.phase() instanceof Phase.Suspended suspended ? suspended.since() : null);
        json.time("deadline", timing.deadline());
        json.limit("time_limit", timing.limit());
        TimeLimit least = timing.leastLimit();
        json.set("time_minimum", least == null ? 0 : least.minutes());
    }

    private void request() {
        json.set("cpus_per_task", resources.taskCpus());
        json.set("tasks_per_node", resources.tasksPerNode());
        json.set("max_nodes", job.run() == null ? resources.maxNodes() : 0);
        json.set(
                "minimum_cpus_per_node",
                Math.max(
                        resources.minCpusPerNode(),
                        (long) resources.taskCpus() * Math.max(1, resources.tasksPerNode())));
        json.set("minimum_tmp_disk_per_node", resources.tmpDiskMiB());
        json.memory("memory_per_cpu", resources.memory(), Memory.Scope.CPU);
        json.memory("memory_per_node", resources.memory(), Memory.Scope.NODE);
        json.given("sockets_per_node", resources.processors().sockets());
        json.given("cores_per_socket", resources.processors().coresPerSocket());
        json.given("threads_per_core", resources.processors().threadsPerCore());
        json.text("features", resources.constraint());
        json.text("prefer", resources.preferred());
        json.text("required_nodes", HostList.fold(resources.requiredNodes()));
        json.text("excluded_nodes", HostList.fold(resources.excludedNodes()));
        json.text("licenses", Licence.format(resources.licences()));
        json.bool("contiguous", resources.contiguous());
        Duration switchWait = resources.switches().maxWait();
        json.number("minimum_switches", resources.switches().count());
        json.number("maximum_switch_wait_time", switchWait == null ? 0 : switchWait.toSeconds());
        Resources.Sharing sharing = resources.sharing();
        boolean exclusive = sharing == Resources.Sharing.EXCLUSIVE;
        json.texts(
                "shared",
                switch (sharing) {
                    case DEFAULT -> List.of();
                    case OVERSUBSCRIBE -> List.of("oversubscribe");
                    case EXCLUSIVE -> List.of("none");
                    case SAME_USER -> List.of("user");
                });
        json.texts(
                "exclusive",
                switch (sharing) {
                    case DEFAULT -> List.of();
                    case OVERSUBSCRIBE -> List.of("false");
                    case EXCLUSIVE -> List.of("true");
                    case SAME_USER -> List.of("user");
                });
        json.bool("oversubscribe", !exclusive);
        json.text("tres_req_str", Accounting.requested(job));
    }

    private void genericResources() {
        gresRequest(json, resources);
        json.given("tasks_per_tres", resources.gres().tasksPerGpu());
    }

    /** The keys that a job and a step share. */
    static void gresRequest(Json json, Resources resources) {
        json.text("tres_per_node", TresRequests.perNode(resources));
        json.text("tres_per_job", TresRequests.perJob(resources));
        json.text("tres_per_task", TresRequests.perTask(resources));
        json.text("cpus_per_tres", TresRequests.cpusPerGpu(resources));
        json.text("memory_per_tres", TresRequests.memoryPerGpu(resources));
        json.emptyTexts("tres_per_socket tres_bind tres_freq");
    }

    private void allocation() {
        Run run = job.run();
        List<NodeShare> shares = run == null ? List.of() : run.allocation().shares();
        Totals size = job.size();
        json.set("cpus", size.cpus());
        json.set("node_count", size.nodes());
        json.set("tasks", size.tasks());
        json.given("billable_tres", run == null ? 0 : size.cpus());
        json.text("nodes", HostList.foldSorted(job.nodes()));
        json.text("scheduled_nodes", HostList.foldSorted(view.plannedNodes()));
        json.text("batch_host", shares.isEmpty() ? "" : shares.getFirst().node());
        json.text("tres_alloc_str", Accounting.allocated(job));
        json.texts(
                "gres_detail",
                shares.stream()
                        .filter(share -> !share.gres().isEmpty())
                        .map(share -> GresText.held(share.gres()))
                        .toList());
        json.object("job_resources", () -> jobResources(shares));
    }

    /** Also for a job that has none, since clients that were generated from the schema refuse an empty object. */
    private void jobResources(List<NodeShare> shares) {
        json.texts("select_type", PartitionJson.selectType(config));
        json.number("cpus", shares.isEmpty() ? 0 : job.size().cpus());
        json.unset("threads_per_core");
        json.object("nodes", () -> {
            boolean whole = resources.sharing() == Resources.Sharing.EXCLUSIVE;
            json.number("count", shares.size());
            json.texts("select_type", List.of(whole ? "RESERVED" : "ONE_ROW"));
            json.text("list", HostList.foldSorted(job.nodes()));
            json.bool("whole", whole);
            json.objects(
                    "allocation",
                    IntStream.range(0, shares.size()).boxed().toList(),
                    index -> share(index, shares.get(index)));
        });
    }

    /** CPUs are counted and not named, so no socket is listed. */
    private void share(int index, NodeShare share) {
        json.number("index", index);
        json.text("name", share.node());
        json.object("cpus", () -> {
            json.number("count", share.cpus());
            json.zeros("used");
        });
        json.object("memory", () -> {
            json.zeros("used");
            json.number("allocated", share.memoryMiB());
        });
        json.texts("sockets", List.of());
    }

    private void work() {
        Work.Batch batch = job.batch();
        json.bool("batch_flag", batch != null);
        json.text("current_working_directory", spec.workDirectory());
        if (batch == null) {
            json.emptyTexts("command standard_input standard_output standard_error");
            return;
        }
        json.text("command", batch.command());
        json.text("standard_input", job.batchFile(batch.input()));
        json.text("standard_output", job.batchFile(batch.output()));
        json.text("standard_error", job.batchFile(Objects.requireNonNullElse(batch.error(), batch.output())));
    }

    private void unset() {
        json.emptyTexts("batch_features burst_buffer burst_buffer_state cluster_features container container_id cron"
                + " federation_origin federation_siblings_active federation_siblings_viable mcs_label network"
                + " selinux_context system_comment");
        json.zeros("association_id core_spec thread_spec sockets_per_board");
        json.unset("cpu_frequency_minimum cpu_frequency_maximum cpu_frequency_governor");
        for (String key : List.of(
                "delay_boot",
                "max_cpus",
                "preempt_time",
                "preemptable_time",
                "pre_sus_time",
                "resize_time",
                "tasks_per_board")) {
            json.set(key, 0);
        }
        json.infinite("tasks_per_core");
        json.infinite("tasks_per_socket");
        json.bool("reboot", false);
        json.texts("job_size_str", List.of());
        json.texts("profile", List.of("NOT_SET"));
        json.texts("show_flags", List.of("ALL", "DETAIL", "LOCAL"));
        json.object("power", () -> json.texts("flags", List.of()));
    }
}
