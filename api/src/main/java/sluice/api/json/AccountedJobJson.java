package sluice.api.json;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.model.gres.Licence;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.HetPart;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.Labels;
import sluice.model.job.Work;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.user.User;

/** A job as accounting tells it: the schema's job. */
final class AccountedJobJson {
    private final Json json;
    private final Cluster cluster;
    private final JobRecord record;
    private final Job job;
    private final Instant now;
    private final TresJson tres;

    AccountedJobJson(Json json, Cluster cluster, JobRecord record, Instant now) {
        this.json = json;
        this.cluster = cluster;
        this.record = record;
        this.job = record.view().job();
        this.now = now;
        this.tres = new TresJson(json, cluster.config());
    }

    void write() {
        identity();
        family();
        outcome();
        json.object("time", this::times);
        resources();
        files();
        json.objects("steps", record.steps(), step -> {
            StepJson.accounted(json, tres, job, step, now);
            json.text("kill_request_user", canceller(step.ending()));
        });
        json.emptyTexts("block container script used_gres");
        json.object("mcs", () -> json.emptyTexts("label"));
        json.object("reservation", () -> {
            json.zeros("id");
            json.text("name", job.spec().labels().reservation());
        });
    }

    private void identity() {
        Labels labels = job.spec().labels();
        json.number("job_id", job.id().value());
        json.text("name", job.spec().name());
        json.text("cluster", cluster.config().name());
        json.text("partition", job.partition());
        json.text("user", job.owner().name());
        json.text("group", job.owner().group());
        json.text("account", labels.account());
        json.text("qos", labels.qos());
        json.text("extra", labels.extra());
        json.text("submit_line", job.spec().origin().commandLine());
        json.object("association", () -> {
            json.text("account", labels.account());
            json.text("cluster", cluster.config().name());
            json.text("partition", "");
            json.text("user", job.owner().name());
            json.zeros("id");
        });
        json.object("comment", () -> {
            json.text("administrator", labels.adminComment());
            json.text("job", labels.comment());
            json.text("system", "");
        });
        json.object("wckey", () -> {
            json.text("wckey", labels.wckey());
            json.texts("flags", List.of());
        });
    }

    private void family() {
        ArrayPart array = job.array();
        json.object("array", () -> {
            json.number("job_id", array == null ? 0 : array.id().value());
            json.object(
                    "limits",
                    () -> json.object(
                            "max",
                            () -> json.object(
                                    "running", () -> json.number("tasks", array == null ? 0 : array.throttle()))));
            json.optional("task_id", job.arrayTask());
            json.text("task", array != null && array.folded() ? array.format() : "");
        });
        HetPart het = job.het();
        json.object("het", () -> {
            json.number("job_id", het == null ? 0 : het.leader().value());
            json.optional("job_offset", het == null ? null : het.offset());
        });
    }

    private void outcome() {
        Ending ending = Accounting.ending(job);
        json.object("state", () -> {
            json.texts("current", List.of(Accounting.state(job)));
            json.text("reason", Accounting.reason(record.view()).text());
        });
        json.exit("exit_code", Accounting.exit(job));
        json.exit("derived_exit_code", Accounting.derivedExit(job));
        json.text("failed_node", ending == null ? null : ending.failedNode());
        json.text("kill_request_user", canceller(ending));
        json.texts(
                "flags",
                job.run() == null ? List.of("START_RECEIVED") : List.of("STARTED_ON_SCHEDULE", "START_RECEIVED"));
        json.bool("hold", job.hold() != Hold.NONE);
        json.set("priority", record.view().priority());
    }

    private String canceller(@Nullable Ending ending) {
        Integer uid = ending == null ? null : ending.cancelledBy();
        return uid == null
                ? ""
                : cluster.users().user(uid.toString()).map(User::name).orElse(uid.toString());
    }

    private void times() {
        json.seconds("submission", job.submitted());
        json.seconds("eligible", job.eligible());
        json.seconds("start", Accounting.started(job));
        json.seconds("end", Accounting.ended(job));
        json.number("elapsed", job.elapsed(now).toSeconds());
        json.set("planned", Accounting.waited(job, now).toSeconds());
        json.number("suspended", Accounting.suspended(job, now).toSeconds());
        json.limit("limit", job.spec().timing().limit());
        StepJson.cpuTimes(json, Accounting.usage(record));
    }

    private void resources() {
        Resources resources = job.spec().resources();
        json.number("allocation_nodes", job.nodes().size());
        json.text("nodes", Accounting.nodeList(job));
        json.text("constraints", resources.constraint());
        json.text("licenses", Licence.format(resources.licences()));
        json.object("required", () -> {
            json.number("CPUs", job.requested().cpus());
            json.memory("memory_per_cpu", resources.memory(), Memory.Scope.CPU);
            json.memory("memory_per_node", resources.memory(), Memory.Scope.NODE);
        });
        json.object("tres", () -> {
            tres.list("allocated", Accounting.allocated(job));
            tres.list("requested", Accounting.requested(job));
        });
    }

    private void files() {
        Work.Batch batch = job.batch();
        json.text("working_directory", job.spec().workDirectory());
        file("stdin", batch == null ? null : batch.input());
        file("stdout", batch == null ? null : batch.output());
        file("stderr", batch == null ? null : batch.error());
    }

    private void file(String key, @Nullable String pattern) {
        json.text(key, pattern);
        json.text(key + "_expanded", pattern == null ? null : job.batchFile(pattern));
    }
}
