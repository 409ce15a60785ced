package sluice.cli.scontrol;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.GresText;
import sluice.cli.squeue.JobRow;
import sluice.cli.table.Viewing;
import sluice.model.array.IndexSet;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.HetPart;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.job.Mail;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Timing;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.resource.Switches;
import sluice.model.resource.Totals;
import sluice.model.resource.TresRequests;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;
import sluice.model.time.Durations;
import sluice.model.user.User;

/** A job in the layout of Slurm 24.05, whose keys and their order tools depend on. */
final class JobStanza {
    private static final String UNKNOWN = "Unknown";

    private final Stanza out = new Stanza();
    private final JobRow row;
    private final Job job;
    private final JobSpec spec;
    private final Resources asked;
    private final Viewing viewing;
    private final boolean details;

    private JobStanza(JobRow row, boolean details) {
        this.row = row;
        this.details = details;
        job = row.job();
        spec = row.spec();
        asked = row.resources();
        viewing = row.viewing();
    }

    static Stanza of(JobRow row, boolean details) {
        var stanza = new JobStanza(row, details);
        stanza.identity();
        stanza.state();
        stanza.times();
        stanza.placement();
        stanza.request();
        stanza.work();
        stanza.extras();
        // Slurm's last line is an indented nothing.
        return stanza.out.text("");
    }

    private void identity() {
        out.line("JobId", job.id());
        ArrayPart array = job.array();
        if (array != null) {
            out.and("ArrayJobId", array.id()).and("ArrayTaskId", row.tasks());
            if (array.throttle() > 0) out.and("ArrayTaskThrottle", array.throttle());
        }
        HetPart het = job.het();
        if (het != null) out.and("HetJobId", het.leader()).and("HetJobOffset", het.offset());
        out.and("JobName", spec.name());
        if (het != null) out.line("HetJobIdSet", JobRow.componentIds(het));
        User owner = job.owner();
        out.line("UserId", owner.name() + "(" + owner.uid() + ")")
                .and("GroupId", owner.group() + "(" + owner.gid() + ")")
                .and("MCS_label", "N/A");
        Labels labels = spec.labels();
        out.line("Priority", row.view().priority())
                .and("Nice", spec.nice())
                .and("Account", labels.account())
                .and("QOS", labels.qos());
        if (labels.wckey() != null) out.and("WCKey", labels.wckey());
    }

    private void state() {
        Ending ending = job.ending();
        out.line("JobState", job.state()).and("Reason", row.reason().replace(' ', '_'));
        if (ending != null && ending.failedNode() != null) out.and("FailedNode", ending.failedNode());
        out.and("Dependency", row.dependency());
        out.line("Requeue", bit(spec.mayRequeue()))
                .and("Restarts", job.restarts())
                .and("BatchFlag", bit(job.batch() != null))
                .and("Reboot", 0)
                .and("ExitCode", row.exit());
        if (details) out.line("DerivedExitCode", row.worstStepExit());
    }

    private void times() {
        Timing timing = spec.timing();
        out.line("RunTime", Durations.padded(row.elapsed()))
                .and("TimeLimit", row.limit())
                .and("TimeMin", Objects.toString(timing.leastLimit(), "N/A"));
        out.line("SubmitTime", viewing.time(job.submitted(), UNKNOWN))
                .and("EligibleTime", viewing.time(job.eligible(), UNKNOWN));
        out.line("AccrueTime", viewing.time(row.accrueTime(), UNKNOWN));
        out.line("StartTime", viewing.time(row.start(), UNKNOWN))
                .and("EndTime", viewing.time(row.end(), UNKNOWN))
                .and("Deadline", viewing.time(timing.deadline(), "N/A"));
        if (job.preemptedAt() != null) out.line("PreemptTime", viewing.time(job.preemptedAt(), "None"));
        Instant suspended = job.phase() instanceof Phase.Suspended phase ? phase.since() : null;
        out.line("SuspendTime", viewing.time(suspended, "None"))
                .and("SecsPreSuspend", suspended == null ? 0 : row.elapsed().toSeconds())
                .and("LastSchedEval", viewing.time(row.lastScheduled(), UNKNOWN))
                .and("Scheduler", "Main");
    }

    private void placement() {
        out.line("Partition", job.partition())
                .and("AllocNode:Sid", spec.origin().host() + ":" + spec.origin().pid());
        out.line("ReqNodeList", Stanza.hostsOrNull(asked.requiredNodes()))
                .and("ExcNodeList", Stanza.hostsOrNull(asked.excludedNodes()));
        out.line("NodeList", row.nodeList());
        List<String> planned = row.view().plannedNodes();
        if (!planned.isEmpty()) out.and("SchedNodeList", HostList.foldSorted(planned));
        out.lineIfSet("BatchHost", row.batchHost());
    }

    private void request() {
        Totals size = job.size();
        Run run = job.run();
        Resources.Processors processors = asked.processors();
        out.line("NumNodes", size.nodes() + (run == null && asked.maxNodes() > 0 ? "-" + asked.maxNodes() : ""))
                .and("NumCPUs", size.cpus())
                .and("NumTasks", size.tasks())
                .and("CPUs/Task", row.cpusPerTask())
                .and(
                        "ReqB:S:C:T",
                        "0:0:" + JobRow.orStar(processors.coresPerSocket()) + ":"
                                + JobRow.orStar(processors.threadsPerCore()));
        out.line("ReqTRES", row.tres(job.requested()));
        out.line("AllocTRES", run == null ? null : row.tres(size));
        out.line("Socks/Node", JobRow.orStar(processors.sockets()))
                .and("NtasksPerN:B:S:C", asked.tasksPerNode() + ":0:*:*")
                .and("CoreSpec", "*");
        if (details && run != null) shares(run.allocation());
        Memory memory = asked.memory();
        out.line("MinCPUsNode", row.minCpusPerNode())
                .and(
                        memory != null && memory.scope() == Memory.Scope.CPU ? "MinMemoryCPU" : "MinMemoryNode",
                        Sizes.formatMiB(row.minMemoryMiB()))
                .and("MinTmpDiskNode", Sizes.formatMiB(asked.tmpDiskMiB()));
        out.line("Features", asked.constraint()).and("DelayBoot", "00:00:00");
        out.lineIfSet("Prefer", asked.preferred());
        out.lineIfSet("Reservation", spec.labels().reservation());
        out.line("OverSubscribe", row.sharing())
                .and("Contiguous", bit(asked.contiguous()))
                .and("Licenses", row.licences())
                .and("Network", null);
    }

    /** CPUs are counted here and not numbered, so a job's are numbered from 0 on each node. */
    private void shares(Allocation allocation) {
        out.line("JOB_GRES", GresText.configured(allocation.totals().gres()));
        Map<String, List<String>> alike = new LinkedHashMap<>();
        for (NodeShare share : allocation.shares()) {
            String held = "CPU_IDs=" + IndexSet.range(0, share.cpus() - 1).format() + " Mem=" + share.memoryMiB()
                    + " GRES=" + GresText.held(share.gres());
            alike.computeIfAbsent(held, _ -> new ArrayList<>()).add(share.node());
        }
        alike.forEach(
                (held, nodes) -> out.line("  Nodes", HostList.foldSorted(nodes)).andText(held));
    }

    private void work() {
        out.line("Command", row.command());
        out.line("WorkDir", spec.workDirectory());
        Ending ending = job.ending();
        remark("AdminComment", spec.labels().adminComment());
        remark("SystemComment", ending == null ? null : ending.cause());
        remark("Comment", spec.labels().comment());
        remark("Extra", spec.labels().extra());
        out.lineIfSet("StdErr", row.error()).lineIfSet("StdIn", row.input()).lineIfSet("StdOut", row.output());
        Switches switches = spec.resources().switches();
        Duration wait = switches.waitWithin(row.viewing().config().scheduling().maxSwitchWait());
        if (switches.count() > 0) out.line("Switches", switches.count() + "@" + Durations.padded(wait));
    }

    /** Slurm ends free text with a space. */
    private void remark(String key, @Nullable String text) {
        if (text != null) out.line(key, text + " ");
    }

    private void extras() {
        Boolean kill = spec.killOnInvalidDependency();
        if (kill != null) out.line("KillOInInvalidDependent", kill ? "Yes" : "No");
        if (asked.spread()) out.line("SpreadJob", "Yes");
        out.lineIfSet("CpusPerTres", TresRequests.cpusPerGpu(asked))
                .lineIfSet("MemPerTres", TresRequests.memoryPerGpu(asked))
                .lineIfSet("TresPerJob", TresRequests.perJob(asked))
                .lineIfSet("TresPerNode", TresRequests.perNode(asked))
                .lineIfSet("TresPerTask", TresRequests.perTask(asked));
        Mail mail = spec.mail();
        if (!mail.types().isEmpty()) {
            out.line(
                            "MailUser",
                            Objects.requireNonNullElse(
                                    mail.recipient(), job.owner().name()))
                    .and(
                            "MailType",
                            mail.types().stream().sorted().map(Mail.Type::name).collect(Collectors.joining(",")));
        }
        if (asked.gres().tasksPerGpu() > 0)
            out.line("NtasksPerTRES", asked.gres().tasksPerGpu());
    }

    private static int bit(boolean set) {
        return set ? 1 : 0;
    }
}
