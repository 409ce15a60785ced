package sluice.cli.squeue;

import static sluice.cli.table.Column.number;
import static sluice.cli.table.Column.text;
import static sluice.cli.table.Column.unset;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import sluice.cli.table.Column;
import sluice.cli.table.Columns;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobId;
import sluice.model.resource.TresRequests;
import sluice.model.time.Durations;

/** Every column that squeue has for a step. */
final class StepColumns {
    /** Slurm numbers the batch step near the top of an unsigned range, so it comes last. */
    private static final Comparator<StepRow> BY_ID = Comparator.<StepRow, JobId>comparing(
                    row -> row.job().family())
            .thenComparingInt(row -> Objects.requireNonNullElse(
                    row.job().arrayTask(), row.job().id().value()))
            .thenComparingLong(
                    row -> Integer.toUnsignedLong(row.step().key().step().value()));

    static final Columns<StepRow> TABLE = new Columns<StepRow>(
            List.of(
                    text('i', "StepID", "STEPID", StepRow::id).sortedAs(BY_ID),
                    number("JobID", "JOB_ID", r -> r.job().id().value()),
                    number(
                            "ArrayJobID",
                            "ARRAY_JOB_ID",
                            r -> r.job().array() == null ? 0 : r.job().family().value()),
                    text(
                            "ArrayTaskID",
                            "ARRAY_TASK_ID",
                            r -> Objects.toString(r.job().arrayTask(), "N/A")),
                    text('j', "StepName Name", "NAME", r -> r.step().name()),
                    text("StepState", "STATE", r -> r.state().name()),
                    text('u', "UserName", "USER", r -> r.job().owner().name()),
                    number('U', "UserID", "UID", r -> r.job().owner().uid()),
                    text('P', "Partition", "PARTITION", r -> r.job().partition()),
                    text("Cluster", "CLUSTER", r -> r.viewing().config().name()),
                    text('N', "Nodes", "NODELIST", StepRow::nodeList)
                            .sortedAs(Comparator.comparing(r -> r.step().nodes().getFirst(), HostList.ORDER)),
                    number(
                            'A',
                            "NumTasks NumTask",
                            "TASKS",
                            r -> r.step().totals().tasks()),
                    number("NumCPUs", "NUM_CPUS", r -> r.step().totals().cpus()),
                    Column.<StepRow>text(
                                    'S',
                                    "StartTime",
                                    "START_TIME",
                                    r -> r.viewing().time(r.step().started(), ""))
                            .sortedBy(r -> r.step().started().getEpochSecond()),
                    Column.<StepRow>text(
                                    'M',
                                    "TimeUsed",
                                    "TIME",
                                    r -> Durations.compact(
                                            r.step().elapsed(r.viewing().now())))
                            .sortedBy(r -> -r.step().started().getEpochSecond()),
                    Column.<StepRow>text('l', "TimeLimit", "TIME_LIMIT", r -> Durations.compact(r.limit()))
                            .sortedBy(r -> r.limit().minutes()),
                    text('b', "tres-per-node gres", "TRES_PER_NODE", r -> TresRequests.perNode(r.request())),
                    text("tres-per-step tres-per-job", "TRES_PER_STEP", r -> TresRequests.perJob(r.request())),
                    text("tres-per-task", "TRES_PER_TASK", r -> TresRequests.perTask(r.request())),
                    text("cpus-per-tres", "CPUS_PER_TRES", r -> TresRequests.cpusPerGpu(r.request())),
                    text("mem-per-tres", "MEM_PER_TRES", r -> TresRequests.memoryPerGpu(r.request())),
                    unset("Container", "CONTAINER", null),
                    unset("ContainerID", "CONTAINERID", null),
                    unset("CPUFreq", "CPU_FREQ", "Unknown-Unknown:Unknown"),
                    unset("Network", "NETWORK", null),
                    unset("ResvPort ResvPorts", "RESERVED_PORTS", null),
                    unset("tres-bind", "TRES_BIND", null),
                    unset("tres-freq", "TRES_FREQ", null),
                    unset("tres-per-socket", "TRES_PER_SOCKET", null)),
            "%b|%i|%j|%l|%u|%A|%M|%N|%P|%S|%U|");

    private StepColumns() {}
}
