package sluice.cli.squeue;

import static sluice.cli.table.Column.NO_LETTER;
import static sluice.cli.table.Column.number;
import static sluice.cli.table.Column.text;
import static sluice.cli.table.Column.unset;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.cli.table.Column;
import sluice.cli.table.Columns;
import sluice.model.hostlist.HostList;
import sluice.model.job.Ending;
import sluice.model.job.HetPart;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.resource.Resources;
import sluice.model.resource.TresRequests;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/** Every column that squeue has for a job. */
final class JobColumns {
    private static final String NONE = "N/A";
    private static final BigDecimal HIGHEST_PRIORITY = BigDecimal.valueOf(0xFFFF_FFFFL);
    private static final int PRIORITY_DECIMALS = 14;

    /** The states in which the reason says more than the nodes do. */
    private static final Set<JobState> EXPLAINED =
            EnumSet.of(JobState.PENDING, JobState.FAILED, JobState.TIMEOUT, JobState.DEADLINE, JobState.OUT_OF_MEMORY);

    private static final Comparator<JobRow> BY_ID =
            Comparator.<JobRow, JobId>comparing(row -> row.job().family()).thenComparingInt(JobRow::placeInFamily);

    /** Of two jobs with the same priority the older goes first, unless they are held and so go nowhere. */
    private static final Comparator<JobRow> BY_PRIORITY = Comparator.<JobRow>comparingLong(
                    row -> row.view().priority())
            .thenComparingInt(
                    row -> row.view().priority() == 1 ? -row.job().spec().nice() : 0)
            .thenComparingLong(row -> row.view().priority() == 0
                    ? 0
                    : -row.job().spec().standing().turn(row.job().family()));

    static final Columns<JobRow> TABLE = new Columns<>(
            Stream.of(identity(), progress(), times(), request(), placement(), files(), absent())
                    .flatMap(List::stream)
                    .toList(),
            "%a|%b|%c|%d|%e|%f|%g|%h|%i|%j|%k|%l|%m|%n|%o|%p|%q|%r|%t|%u|%v|%w|%x|%y|%z|"
                    + "%A|%B|%C|%D|%E|%F|%G|%H|%I|%J|%K|%L|%M|%N|%O|%P|%Q|%R|%S|%T|%U|%V|%W|%X|%Y|%Z");

    private JobColumns() {}

    private static List<Column<JobRow>> identity() {
        return List.of(
                text('i', "JobArrayID", "JOBID", JobRow::id).sortedAs(BY_ID),
                number('A', "JobID", "JOBID", r -> r.job().id().value()),
                number(
                        'F',
                        "ArrayJobID",
                        "ARRAY_JOB_ID",
                        r -> (r.job().array() == null ? r.job().id() : r.job().family()).value()),
                text('K', "ArrayTaskID", "ARRAY_TASK_ID", JobRow::tasks).sortedBy(JobRow::placeInFamily),
                het("HetJobID PackJobID", "HET_JOB_ID", het -> het.leader().toString()),
                het("HetJobIDSet PackJobIDSet", "HET_JOB_ID_SET", JobRow::componentIds),
                het("HetJobOffset PackJobOffset", "HET_JOB_OFFSET", het -> Integer.toString(het.offset())),
                text('j', "Name", "NAME", r -> r.spec().name()),
                text('u', "UserName", "USER", r -> r.job().owner().name()),
                number('U', "UserID", "UID", r -> r.job().owner().uid()),
                text('g', "GroupName", "GROUP", r -> r.job().owner().group()),
                number('G', "GroupID", "GROUP", r -> r.job().owner().gid()),
                text('a', "Account", "ACCOUNT", r -> r.spec().labels().account()),
                text('q', "QOS", "QOS", r -> r.spec().labels().qos()),
                text('w', "WCKey", "WCKEY", r -> r.spec().labels().wckey()),
                text('k', "Comment", "COMMENT", r -> r.spec().labels().comment()),
                text("admin_comment", "ADMIN_COMMENT", r -> r.spec().labels().adminComment()),
                text("system_comment", "SYSTEM_COMMENT", r -> cause(r.job().ending())),
                text("Cluster", "CLUSTER", r -> r.viewing().config().name()),
                text("AllocNodes", "ALLOC_NODES", r -> r.spec().origin().host()),
                number("AllocSID", "ALLOC_SID", r -> r.spec().origin().pid()),
                flag(NO_LETTER, "BatchFlag", "BATCH_FLAG", r -> r.job().batch() != null));
    }

    private static List<Column<JobRow>> progress() {
        return List.of(
                text('t', "StateCompact", "ST", r -> r.job().state().compact()),
                text('T', "State", "STATE", r -> r.job().state().name()),
                text('r', "Reason", "REASON", JobRow::reason),
                text(
                        'R',
                        "ReasonList",
                        "NODELIST(REASON)",
                        r -> EXPLAINED.contains(r.job().state()) ? "(" + r.reason() + ")" : r.nodeList()),
                text('E', "Dependency", "DEPENDENCY", JobRow::dependency),
                text('p', "Priority", "PRIORITY", JobColumns::priorityFraction).sortedAs(BY_PRIORITY),
                Column.<JobRow>number(
                                'Q', "PriorityLong", "PRIORITY", r -> r.view().priority())
                        .sortedAs(BY_PRIORITY),
                number('y', "Nice", "NICE", r -> r.spec().nice()),
                text("exit_code", "EXIT_CODE", r -> r.exit().toString()),
                text("DerivedEC", "DERIVED_EC", r -> r.worstStepExit().toString()),
                flag(NO_LETTER, "Requeue", "REQUEUE", r -> r.spec().mayRequeue()),
                number("RestartCnt", "RESTART_COUNT", r -> r.job().restarts()));
    }

    private static List<Column<JobRow>> times() {
        return List.of(
                time('V', "SubmitTime", "SUBMIT_TIME", r -> r.job().submitted()),
                time('S', "StartTime", "START_TIME", JobRow::start),
                Column.<JobRow>text(
                                'e',
                                "EndTime",
                                "END_TIME",
                                r -> r.viewing().time(r.end(), r.job().run() == null ? NONE : "NONE"))
                        .sortedBy(r -> sortKey(r.end())),
                time(NO_LETTER, "EligibleTime", "ELIGIBLE_TIME", r -> r.job().eligible()),
                time(NO_LETTER, "AccrueTime", "ACCRUE_TIME", JobRow::accrueTime),
                time(NO_LETTER, "Deadline", "DEADLINE", r -> r.spec().timing().deadline()),
                time(NO_LETTER, "LastSchedEval", "LAST_SCHED_EVAL", JobRow::lastScheduled),
                Column.<JobRow>text('l', "TimeLimit", "TIME_LIMIT", r -> Durations.compact(r.limit()))
                        .sortedBy(r -> r.limit().minutes()),
                Column.<JobRow>text('M', "TimeUsed", "TIME", r -> Durations.compact(r.elapsed()))
                        .sortedBy(r -> r.elapsed().toSeconds()),
                text('L', "TimeLeft", "TIME_LEFT", JobColumns::timeLeft).sortedBy(r -> left(r).toSeconds()),
                text(
                        "MinTime",
                        "TIME_MIN",
                        r -> Durations.compact(
                                Objects.requireNonNullElse(r.spec().timing().leastLimit(), new TimeLimit(0)))),
                number("PendingTime", "PENDING_TIME", JobColumns::pendingSeconds));
    }

    private static List<Column<JobRow>> request() {
        return List.of(
                number('D', "NumNodes", "NODES", JobRow::nodeCount),
                number('C', "NumCPUs", "CPUS", r -> r.job().size().cpus()),
                number("NumTasks", "TASKS", r -> r.job().size().tasks()),
                number("MaxCPUs", "MAX_CPUS", r -> r.job().size().cpus()),
                number(
                        "MaxNodes",
                        "MAX_NODES",
                        r -> Math.max(
                                r.job().size().nodes(),
                                r.job().run() == null ? r.resources().maxNodes() : 0)),
                number('c', "MinCpus", "MIN_CPUS", JobRow::minCpusPerNode),
                number("cpus-per-task", "CPUS_PER_TASK", JobRow::cpusPerTask),
                number("NTPerNode", "NTASKS_PER_NODE", r -> r.resources().tasksPerNode()),
                size('m', "MinMemory", "MIN_MEMORY", JobRow::minMemoryMiB),
                size('d', "MinTmpDisk", "MIN_TMP_DISK", r -> r.resources().tmpDiskMiB()),
                processors('H', "Sockets", "SOCKETS_PER_NODE", Resources.Processors::sockets),
                processors('I', "Cores", "CORES_PER_SOCKET", Resources.Processors::coresPerSocket),
                processors('J', "Threads", "THREADS_PER_CORE", Resources.Processors::threadsPerCore),
                text('z', "SCT", "S:C:T", r -> socketsCoresThreads(r.resources().processors())),
                text(
                        'f',
                        "Feature",
                        "FEATURES",
                        r -> Objects.toString(r.resources().constraint(), null)),
                text("Prefer", "PREFER", r -> Objects.toString(r.resources().preferred(), null)),
                text('W', "Licenses", "LICENSES", JobRow::licences),
                text("tres-alloc tres", "TRES_ALLOC", r -> r.tres(r.job().size())),
                tres('b', "tres-per-node gres", "TRES_PER_NODE", TresRequests::perNode),
                tres(NO_LETTER, "tres-per-job", "TRES_PER_JOB", TresRequests::perJob),
                tres(NO_LETTER, "tres-per-task", "TRES_PER_TASK", TresRequests::perTask),
                tres(NO_LETTER, "cpus-per-tres", "CPUS_PER_TRES", TresRequests::cpusPerGpu),
                tres(NO_LETTER, "mem-per-tres", "MEM_PER_TRES", TresRequests::memoryPerGpu));
    }

    private static List<Column<JobRow>> placement() {
        return List.of(
                text('P', "Partition", "PARTITION", r -> r.job().partition()),
                text('N', "NodeList", "NODELIST", JobRow::nodeList)
                        .sortedAs(Comparator.comparing(
                                r -> r.job().nodes().stream().findFirst().orElse(""), HostList.ORDER)),
                text('B', "BatchHost", "EXEC_HOST", r -> Objects.requireNonNullElse(r.batchHost(), "n/a")),
                text(
                        'n',
                        "ReqNodes",
                        "REQ_NODES",
                        r -> HostList.foldSorted(r.resources().requiredNodes())),
                text(
                        'x',
                        "ExcNodes",
                        "EXC_NODES",
                        r -> HostList.foldSorted(r.resources().excludedNodes())),
                text(
                        'Y',
                        "SchedNodes",
                        "SCHEDNODES",
                        r -> r.view().plannedNodes().isEmpty()
                                ? null
                                : HostList.foldSorted(r.view().plannedNodes())),
                text('h', "OverSubscribe Shared", "OVER_SUBSCRIBE", JobRow::sharing),
                number("ReqSwitch", "REQ_SWITCH", r -> r.resources().switches().count()),
                text(
                        "Wait4Switch",
                        "WAIT4SWITCH",
                        r -> Durations.compact(r.resources()
                                .switches()
                                .waitWithin(r.viewing().config().scheduling().maxSwitchWait()))),
                flag('O', "Contiguous", "CONTIGUOUS", r -> r.resources().contiguous()));
    }

    private static List<Column<JobRow>> files() {
        return List.of(
                text('o', "Command", "COMMAND", JobRow::command),
                text('Z', "WorkDir", "WORK_DIR", r -> r.spec().workDirectory()),
                text("STDIN", "STDIN", JobRow::input),
                text("STDOUT", "STDOUT", JobRow::output),
                text("STDERR", "STDERR", JobRow::error));
    }

    private static List<Column<JobRow>> absent() {
        return List.of(
                text('v', "Reservation", "RESERVATION", r -> r.spec().labels().reservation()),
                unset('X', "CoreSpec", "CORE_SPEC", NONE),
                unset("AssocID", "ASSOC_ID", "0"),
                unset("BoardsPerNode", "BOARDS_PER_NODE", "0"),
                unset("BurstBuffer", "BURST_BUFFER", null),
                unset("BurstBufferState", "BURST_BUFFER_STATE", null),
                unset("ClusterFeature", "CLUSTER_FEATURES", null),
                unset("Container", "CONTAINER", null),
                unset("ContainerID", "CONTAINERID", null),
                unset("DelayBoot", "DELAY_BOOT", "0:00"),
                unset("MCSLabel", "MCSLABEL", null),
                unset("Network", "NETWORK", null),
                unset("NTPerBoard", "NTASKS_PER_BOARD", "0"),
                unset("NTPerCore", "NTASKS_PER_CORE", NONE),
                unset("NTPerSocket", "NTASKS_PER_SOCKET", NONE),
                unset("Origin", "ORIGIN", "NA"),
                unset("OriginRaw", "ORIGIN_RAW", "NA"),
                text(
                        "PreemptTime",
                        "PREEMPT_TIME",
                        r -> r.viewing().time(r.job().preemptedAt(), NONE)),
                unset("Profile", "PROFILE", "NotSet"),
                unset("Reboot", "REBOOT", "0"),
                unset("ResizeTime", "RESIZE_TIME", NONE),
                unset("SiblingsActive", "ACTIVE_SIBLINGS", "NA"),
                unset("SiblingsActiveRaw", "ACTIVE_SIBLINGS_RAW", "NA"),
                unset("SiblingsViable", "VIABLE_SIBLINGS", "NA"),
                unset("SiblingsViableRaw", "VIABLE_SIBLINGS_RAW", "NA"),
                unset("SPerBoard", "SOCKETS_PER_BOARD", "0"),
                unset("tres-bind", "TRES_BIND", NONE),
                unset("tres-freq", "TRES_FREQ", NONE),
                unset("tres-per-socket", "TRES_PER_SOCKET", NONE));
    }

    private static Column<JobRow> time(
            char letter, String name, String header, Function<JobRow, @Nullable Instant> value) {
        return Column.<JobRow>text(letter, name, header, r -> r.viewing().time(value.apply(r), NONE))
                .sortedBy(r -> sortKey(value.apply(r)));
    }

    /** A time that is not known sorts after those that are. */
    private static long sortKey(@Nullable Instant time) {
        return time == null ? Long.MAX_VALUE : time.getEpochSecond();
    }

    private static Column<JobRow> size(char letter, String name, String header, ToLongFunction<JobRow> mib) {
        return Column.<JobRow>text(
                        letter, name, header, r -> r.viewing().sizes().formatMiB(mib.applyAsLong(r)))
                .sortedBy(mib);
    }

    private static Column<JobRow> flag(char letter, String name, String header, Predicate<JobRow> isSet) {
        return number(letter, name, header, r -> isSet.test(r) ? 1 : 0);
    }

    private static Column<JobRow> het(String names, String header, Function<HetPart, String> value) {
        return text(
                names,
                header,
                r -> Optional.ofNullable(r.job().het()).map(value).orElse(NONE));
    }

    private static Column<JobRow> tres(
            char letter, String names, String header, Function<Resources, @Nullable String> value) {
        return text(letter, names, header, r -> Objects.requireNonNullElse(value.apply(r.resources()), NONE));
    }

    private static Column<JobRow> processors(
            char letter, String name, String header, ToIntFunction<Resources.Processors> count) {
        ToIntFunction<JobRow> asked = r -> count.applyAsInt(r.resources().processors());
        return Column.<JobRow>text(letter, name, header, r -> JobRow.orStar(asked.applyAsInt(r)))
                .sortedBy(asked::applyAsInt);
    }

    private static String socketsCoresThreads(Resources.Processors asked) {
        return JobRow.orStar(asked.sockets()) + ":" + JobRow.orStar(asked.coresPerSocket()) + ":"
                + JobRow.orStar(asked.threadsPerCore());
    }

    private static @Nullable String cause(@Nullable Ending ending) {
        return ending == null ? null : ending.cause();
    }

    private static String priorityFraction(JobRow row) {
        return BigDecimal.valueOf(row.view().priority())
                .divide(HIGHEST_PRIORITY, PRIORITY_DECIMALS, RoundingMode.HALF_EVEN)
                .toPlainString();
    }

    private static Duration left(JobRow row) {
        return row.limit().duration().minus(row.elapsed());
    }

    private static String timeLeft(JobRow row) {
        if (row.limit().isUnlimited()) return Durations.compact(row.limit());
        return left(row).isNegative() ? "INVALID" : Durations.compact(left(row));
    }

    private static long pendingSeconds(JobRow row) {
        Instant start = row.job().state() == JobState.PENDING ? null : row.start();
        return Objects.requireNonNullElse(start, row.viewing().now()).getEpochSecond()
                - row.job().submitted().getEpochSecond();
    }
}
