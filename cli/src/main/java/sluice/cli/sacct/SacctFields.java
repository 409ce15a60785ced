package sluice.cli.sacct;

import static sluice.cli.report.Field.blank;
import static sluice.cli.report.Field.date;
import static sluice.cli.report.Field.number;
import static sluice.cli.report.Field.text;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.cli.report.Field;
import sluice.cli.report.FieldTable;
import sluice.cli.report.UsageFields;
import sluice.model.account.Billing;
import sluice.model.gres.Licence;
import sluice.model.hostlist.HostList;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Labels;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.resource.Tres;
import sluice.model.step.Step;
import sluice.model.step.StepSpec;
import sluice.model.text.Text;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/** sacct's fields, with the widths that Slurm gives them. */
final class SacctFields {
    /** The id of the association of a job that has none. */
    static final String NO_ASSOCIATION = "0";

    static final String DEFAULT = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    static final String BRIEF = "JobID,State,ExitCode";
    static final String LONG = """
            JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,
            MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,
            AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,
            ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,
            MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,
            TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutMax,
            TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot""";

    private static final List<Field<Row>> IDENTITY = List.of(
            text("JobID", -12, Row::id),
            text("JobIDRaw", -12, Row::rawId),
            text("JobName", 10, either(job -> job.spec().name(), Step::name)),
            number(
                    "DBIndex",
                    -10,
                    row -> Long.toString((long) row.job().restarts() << Integer.SIZE
                            | row.job().id().value())),
            text("Cluster", 10, row -> row.display().config().name()),
            text("Partition", 10, ofJob(Job::partition)),
            text("User", 9, ofJob(job -> job.owner().name())),
            number("UID", 6, ofJob(job -> job.owner().uid())),
            text("Group", 9, ofJob(job -> job.owner().group())),
            number("GID", 6, ofJob(job -> job.owner().gid())),
            text("Account", 10, row -> shown(row.job().spec().labels().account())),
            number("AssocID", 7, _ -> NO_ASSOCIATION),
            text("QOS", 10, label(Labels::qos)),
            number(
                    "QOSRAW",
                    6,
                    ofJob(job ->
                            Accounting.DEFAULT_QOS.equals(job.spec().labels().qos()) ? 1 : 0)),
            text("WCKey", 10, label(Labels::wckey)),
            number("WCKeyID", 10, ofJob(_ -> 0)),
            text("Comment", 14, label(Labels::comment)),
            text("AdminComment", 15, label(Labels::adminComment)),
            text("Extra", 14, label(Labels::extra)),
            text("SubmitLine", 20, either(job -> job.spec().origin().commandLine(), SacctFields::commandLine)),
            text("WorkDir", 20, ofJob(job -> job.spec().workDirectory())),
            text("StdIn", 20, onJobRow(row -> row.file(Work.Batch::input))),
            text("StdOut", 20, onJobRow(row -> row.file(Work.Batch::output))),
            text("StdErr", 20, onJobRow(row -> row.file(Work.Batch::error))));

    private static final List<Field<Row>> OUTCOME = List.of(
            text("State", 10, Row::state),
            text("ExitCode", 8, either(Accounting::exit, Accounting::exit)),
            text("DerivedExitCode", 15, ofJob(Accounting::derivedExit)),
            text("SystemComment", 15, SacctFields::systemComment),
            text("FailedNode", 10, ofJob(SacctFields::failedNode)),
            text("Flags", 19, ofJob(job -> String.join(",", Accounting.flags(job)))),
            number(
                    "Priority",
                    10,
                    onJobRow(row -> Long.toString(row.record().view().priority()))),
            text(
                    "Reason",
                    22,
                    onJobRow(row -> Accounting.reason(row.record().view()).text())));

    private static final List<Field<Row>> RESOURCES = List.of(
            number("AllocCPUS", 10, row -> Long.toString(row.size().cpus())),
            number("NCPUS", 10, row -> Long.toString(row.size().cpus())),
            number("ReqCPUS", 8, row -> Long.toString(row.requested().cpus())),
            text(
                    "AllocNodes",
                    10,
                    either(job -> job.nodes().size(), step -> step.shares().size())),
            text("NNodes", 8, row -> Integer.toString(row.size().nodes())),
            text("ReqNodes", 8, row -> Integer.toString(row.requested().nodes())),
            number("NTasks", 8, ofStep(Step::tasks)),
            text("NodeList", 15, either(Accounting::nodeList, step -> HostList.foldSorted(step.nodes()))),
            text("Layout", 9, ofStep(Accounting::layout)),
            text(
                    "ReqMem",
                    10,
                    onJobRow(row ->
                            row.display().sizes().formatMiB(row.requested().memoryMiB()))),
            text(
                    "ReqTRES",
                    10,
                    onJobRow(row -> Billing.tres(
                                    row.job(),
                                    row.job().requested(),
                                    row.display().config())
                            .formatSorted(row.display().sizes()))),
            text(
                    "AllocTRES",
                    10,
                    row -> allocated(row).formatSorted(row.display().sizes())),
            text("Constraints", 19, ofJob(SacctFields::constraints)),
            text(
                    "Licenses",
                    10,
                    ofJob(job -> Licence.format(job.spec().resources().licences()))));

    private static final List<Field<Row>> TIMES = List.of(
            date(
                    "Submit",
                    19,
                    row -> row.display().time(row.step() == null ? row.job().submitted() : row.start())),
            date(
                    "Eligible",
                    19,
                    row -> row.display().time(row.step() == null ? row.job().eligible() : row.start())),
            date(
                    "Start",
                    19,
                    row -> row.start() == null && row.job().hasEnded()
                            ? "None"
                            : row.display().time(row.start())),
            date("End", 19, row -> row.display().time(row.end())),
            number("Elapsed", 10, row -> Durations.padded(row.elapsed())),
            number("ElapsedRaw", 10, row -> Long.toString(row.elapsed().toSeconds())),
            number("CPUTime", 10, row -> Durations.padded(row.reservedCpuTime())),
            number("CPUTimeRAW", 10, row -> Long.toString(row.reservedCpuTime().toSeconds())),
            number("Planned", 10, onJobRow(row -> Durations.padded(row.waited()))),
            number("PlannedCPU", 10, onJobRow(row -> Durations.padded(row.waitedCpuTime()))),
            number(
                    "PlannedCPURAW",
                    13,
                    onJobRow(row -> Long.toString(row.waitedCpuTime().toSeconds()))),
            number(
                    "Suspended",
                    10,
                    row -> Durations.padded(
                            row.step() == null
                                    ? Accounting.suspended(
                                            row.job(), row.display().now())
                                    : Duration.ZERO)),
            text("Timelimit", 10, onJobRow(row -> row.limit(TimeLimit::toString))),
            text("TimelimitRaw", 10, onJobRow(row -> row.limit(limit -> Integer.toString(limit.minutes())))),
            text("UserCPU", 10, row -> Durations.cpuTime(row.usage().userCpu())),
            text("SystemCPU", 10, row -> Durations.cpuTime(row.usage().systemCpu())),
            text("TotalCPU", 10, row -> Durations.cpuTime(row.usage().totalCpu())));

    /** What Slurm prints on a cluster that does not measure or set these. */
    private static final List<Field<Row>> UNSET = List.of(
            text("AveCPUFreq", 10, ofStep(_ -> 0)),
            text("ConsumedEnergy", 14, SacctFields::energy),
            number("ConsumedEnergyRaw", 17, SacctFields::energy),
            text("ReqCPUFreq", 10, SacctFields::frequency),
            text("ReqCPUFreqGov", 13, SacctFields::frequency),
            text("ReqCPUFreqMax", 13, SacctFields::frequency),
            text("ReqCPUFreqMin", 13, SacctFields::frequency),
            blank("BlockID", 16),
            blank("Container", 19),
            blank("McsLabel", 12),
            text("Reservation", 20, label(Labels::reservation)),
            blank("ReservationId", 8));

    /** Where Slurm's order, which decides what a short name means, is not the alphabet's. */
    private static final Map<String, String> SORTED_AS = Map.of("SystemComment", "System");

    static final FieldTable<Row> TABLE = new FieldTable<>(Stream.concat(
                    Stream.of(IDENTITY, OUTCOME, RESOURCES, TIMES, UNSET).flatMap(List::stream),
                    UsageFields.ofEndedSteps().stream().map(field -> field.within(Row::measured)))
            .sorted(Comparator.comparing(
                    field -> SORTED_AS.getOrDefault(field.name(), field.name()), String.CASE_INSENSITIVE_ORDER))
            .toList());

    private SacctFields() {}

    /** Reads a format list, in which ALL stands for every field. */
    static List<Field<Row>> select(String format) {
        var chosen = new ArrayList<Field<Row>>();
        for (String item : Text.split(format, ',')) {
            String[] nameAndWidth = item.strip().split("%", 2);
            if (nameAndWidth[0].isEmpty() || !"ALL".startsWith(nameAndWidth[0].toUpperCase(Locale.ROOT))) {
                chosen.addAll(TABLE.select(item));
                continue;
            }
            String width = nameAndWidth.length > 1 ? "%" + nameAndWidth[1] : "";
            TABLE.all().forEach(field -> chosen.addAll(TABLE.select(field.name() + width)));
        }
        return chosen;
    }

    static String constraints(Job job) {
        return shown(job.spec().resources().constraint());
    }

    private static Tres allocated(Row row) {
        if (row.step() != null) return Tres.ofStep(row.size());
        return row.job().run() == null
                ? Tres.NONE
                : Billing.tres(row.job(), row.size(), row.display().config());
    }

    private static @Nullable String commandLine(Step step) {
        StepSpec spec = step.spec();
        return spec == null ? null : spec.commandLine();
    }

    private static @Nullable String failedNode(Job job) {
        Ending ending = Accounting.ending(job);
        return ending == null ? null : ending.failedNode();
    }

    /** A job that has nothing to say for itself repeats what went wrong with a step. */
    private static String systemComment(Row row) {
        if (row.step() != null) return shown(row.step().cause());
        Ending ending = Accounting.ending(row.job());
        if (ending != null && ending.cause() != null) return ending.cause();
        Run run = row.job().run();
        return run == null ? "" : shown(run.stepTrouble());
    }

    private static String energy(Row row) {
        return row.step() == null && Accounting.state(row.job()) == JobState.RUNNING ? "" : "0";
    }

    private static String frequency(Row row) {
        return Accounting.frequency(row.step());
    }

    private static Function<Row, String> either(
            Function<Job, @Nullable Object> ofJob, Function<Step, @Nullable Object> ofStep) {
        return row -> {
            Step step = row.step();
            return shown(step == null ? ofJob.apply(row.job()) : ofStep.apply(step));
        };
    }

    private static Function<Row, String> ofJob(Function<Job, @Nullable Object> value) {
        return either(value, _ -> null);
    }

    private static Function<Row, String> ofStep(Function<Step, @Nullable Object> value) {
        return either(_ -> null, value);
    }

    private static Function<Row, String> label(Function<Labels, @Nullable String> label) {
        return ofJob(job -> label.apply(job.spec().labels()));
    }

    private static Function<Row, String> onJobRow(Function<Row, String> cell) {
        return row -> row.step() == null ? cell.apply(row) : "";
    }

    private static String shown(@Nullable Object value) {
        return value == null ? "" : value.toString();
    }
}
