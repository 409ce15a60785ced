package sluice.controller.hooks;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.hook.HookVariables;
import sluice.model.hostlist.HostList;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.Labels;
import sluice.model.job.Work;
import sluice.model.time.TimeLimit;

/** A job that has ended, as jobcomp/filetxt and jobcomp/script tell it. */
final class Completion {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);
    private static final Pattern LINE_BREAK = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Completion() {}

    /** With its line end. */
    static String line(Job job, String cluster, ZoneId zone) {
        Ending ending = Objects.requireNonNull(job.ending());
        Labels labels = job.spec().labels();
        Function<Instant, String> time = instant -> TIME.format(instant.atZone(zone));
        var fields = new LinkedHashMap<String, @Nullable Object>();
        fields.put("JobId", job.id());
        fields.put("UserId", job.owner().name() + "(" + job.owner().uid() + ")");
        fields.put("GroupId", job.owner().group() + "(" + job.owner().gid() + ")");
        fields.put("Name", job.spec().name());
        fields.put("JobState", ending.state());
        fields.put("Partition", job.partition());
        fields.put("TimeLimit", limit(job));
        fields.put("StartTime", time.apply(start(job, ending)));
        fields.put("EndTime", time.apply(ending.at()));
        fields.put("NodeList", job.run() == null ? "(null)" : HostList.fold(job.nodes()));
        fields.put("NodeCnt", job.nodes().size());
        fields.put("ProcCnt", cpus(job));
        fields.put("WorkDir", job.spec().workDirectory());
        fields.put("ReservationName", labels.reservation());
        fields.put("Tres", Accounting.requested(job));
        fields.put("Account", labels.account());
        fields.put("QOS", labels.qos());
        fields.put("WcKey", labels.wckey());
        fields.put("Cluster", cluster);
        fields.put("SubmitTime", time.apply(job.submitted()));
        fields.put("EligibleTime", job.eligible() == null ? "Unknown" : time.apply(job.eligible()));
        if (job.array() != null) {
            fields.put("ArrayJobId", job.family());
            fields.put("ArrayTaskId", job.array().format());
        }
        if (job.het() != null) {
            fields.put("HetJobId", job.family());
            fields.put("HetJobOffset", job.het().offset());
        }
        fields.put("DerivedExitCode", Accounting.derivedExit(job));
        fields.put("ExitCode", ending.exit());
        var line = new StringBuilder();
        fields.forEach((key, value) -> line.append(key)
                .append('=')
                .append(harmless(Objects.toString(value, "")))
                .append(' '));
        return line.append('\n').toString();
    }

    static Map<String, String> variables(Job job, String cluster) {
        Ending ending = Objects.requireNonNull(job.ending());
        Labels labels = job.spec().labels();
        Work.Batch batch = job.batch();
        var values = new LinkedHashMap<String, @Nullable Object>();
        values.put("JOBID", job.id());
        values.put("JOBNAME", job.spec().name());
        values.put("JOBSTATE", ending.state());
        values.put("STATEREASONPREV", ending.reason().text());
        values.put("EXITCODE", ending.exit());
        values.put("DERIVED_EC", Accounting.derivedExit(job));
        values.put("ARRAYJOBID", job.array() == null ? 0 : job.family());
        // Slurm's "no value".
        values.put(
                "ARRAYTASKID", job.array() == null ? "4294967294" : job.array().format());
        if (job.het() != null) {
            values.put("HETJOBID", job.family());
            values.put("HETJOBOFFSET", job.het().offset());
        }
        values.put("UID", job.owner().uid());
        values.put("GID", job.owner().gid());
        values.put("USERNAME", job.owner().name());
        values.put("GROUPNAME", job.owner().group());
        values.put("SUBMIT", job.submitted().getEpochSecond());
        values.put("START", start(job, ending).getEpochSecond());
        values.put("END", ending.at().getEpochSecond());
        values.put("LIMIT", limit(job));
        values.put("PROCS", cpus(job));
        values.put("NODECNT", job.nodes().size());
        values.put("NODES", HostList.fold(job.nodes()));
        values.put("BATCH", batch == null ? "no" : "yes");
        values.put("CLUSTER", cluster);
        values.put("PARTITION", job.partition());
        values.put("ACCOUNT", labels.account());
        values.put("QOS", labels.qos());
        values.put("RESERVATION", labels.reservation());
        values.put("DEPENDENCY", job.dependency().isMet() ? "" : job.dependency());
        values.put("WORK_DIR", job.spec().workDirectory());
        if (batch != null) {
            values.put("STDIN", job.batchFile(batch.input()));
            values.put("STDOUT", job.batchFile(batch.output()));
            values.put("STDERR", job.batchFile(Objects.requireNonNullElse(batch.error(), batch.output())));
        }
        var variables = new LinkedHashMap<String, String>();
        values.forEach((name, value) -> variables.put(name, oneLine(Objects.toString(value, ""))));
        return HookVariables.fitted(variables);
    }

    /** Text that can pass neither for another line nor for another field. */
    private static String harmless(String text) {
        return text.contains("=") ? oneLine(text).replaceAll("\\p{Zs}", "_") : oneLine(text);
    }

    private static String oneLine(String text) {
        return LINE_BREAK.matcher(text).replaceAll("?");
    }

    private static Instant start(Job job, Ending ending) {
        return Objects.requireNonNullElse(Accounting.started(job), ending.at());
    }

    private static long cpus(Job job) {
        return job.run() == null ? 0 : job.size().cpus();
    }

    private static String limit(Job job) {
        TimeLimit limit = job.spec().timing().limit();
        return limit.isUnlimited() ? "UNLIMITED" : Long.toString(limit.minutes());
    }
}
