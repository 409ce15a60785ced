package sluice.api.json;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import sluice.api.Accounting;
import sluice.model.config.ClusterConfig;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.resource.Tres;
import sluice.model.step.Step;
import sluice.model.step.StepSpec;
import sluice.model.step.Usage;
import sluice.model.time.TimeLimit;

/** A step, in the controller's shape and in accounting's. */
final class StepJson {
    private StepJson() {}

    static void live(Json json, ClusterConfig config, Job job, Step step, Instant now) {
        StepSpec spec = step.spec();
        ArrayPart array = job.array();
        Totals size = step.totals();
        json.text("id", step.key());
        json.text("name", step.name());
        json.object("array", () -> {
            json.number("job_id", array == null ? 0 : array.id().value());
            json.number("task_id", Objects.requireNonNullElse(job.arrayTask(), 0));
        });
        json.text("cluster", config.name());
        json.text("partition", job.partition());
        json.text("user", job.owner().name());
        json.texts("state", List.of(Accounting.state(job, step)));
        json.text("nodes", HostList.foldSorted(step.nodes()));
        json.number("number_cpus", size.cpus());
        json.number("number_tasks", step.tasks());
        json.object("task", () -> json.text("distribution", Accounting.layout(step)));
        json.time("start_time", step.started());
        json.number("time_running", step.elapsed(now).toSeconds());
        json.limit("time_limit", spec == null ? TimeLimit.UNLIMITED : spec.limit());
        json.text("submit_line", spec == null ? "" : spec.commandLine());
        json.text("tres_allocation", Tres.ofStep(size));
        QueuedJobJson.gresRequest(json, spec == null ? Resources.NONE : spec.resources());
        json.emptyTexts("container container_id network reserved_ports srun_host");
        json.zeros("srun_pid");
        json.object("cpu", () -> json.object("frequency", () -> json.unset("min max governor")));
    }

    static void accounted(Json json, TresJson tres, Job job, Step step, Instant now) {
        Usage usage = Accounting.usage(step);
        json.object("step", () -> {
            json.text("id", job.id() + "." + step.key().step());
            json.text("name", step.name());
        });
        json.texts("state", List.of(Accounting.state(job, step)));
        json.exit("exit_code", step.ending() == null ? null : Accounting.exit(step));
        json.object("time", () -> {
            json.time("start", step.started());
            json.time("end", Accounting.ended(step));
            json.number("elapsed", step.elapsed(now).toSeconds());
            json.zeros("suspended");
            cpuTimes(json, usage);
        });
        json.object("nodes", () -> {
            json.number("count", step.shares().size());
            json.text("range", HostList.foldSorted(step.nodes()));
            json.texts("list", step.nodes());
        });
        json.object("tasks", () -> json.number("count", step.tasks()));
        json.object("task", () -> json.text("distribution", Accounting.layout(step)));
        json.object("tres", () -> {
            tres.usage(usage);
            tres.list("allocated", Tres.ofStep(step.totals()));
        });
        json.emptyTexts("pid");
        json.object("CPU", () -> {
            json.object("requested_frequency", () -> json.unset("min max"));
            json.text("governor", "0");
        });
        json.object("statistics", () -> {
            json.object("CPU", () -> json.zeros("actual_frequency"));
            json.object("energy", () -> json.set("consumed", 0));
        });
    }

    static void cpuTimes(Json json, Usage usage) {
        cpuTime(json, "system", usage.systemCpu());
        cpuTime(json, "total", usage.totalCpu());
        cpuTime(json, "user", usage.userCpu());
    }

    private static void cpuTime(Json json, String key, Duration time) {
        json.object(key, () -> {
            json.number("seconds", time.toSeconds());
            json.number("microseconds", TimeUnit.NANOSECONDS.toMicros(time.toNanosPart()));
        });
    }
}
