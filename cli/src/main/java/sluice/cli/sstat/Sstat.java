package sluice.cli.sstat;

import static sluice.cli.command.Option.NO_LETTER;
import static sluice.cli.command.Option.flag;
import static sluice.cli.report.Field.number;
import static sluice.cli.report.Field.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.api.Accounting;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.report.Field;
import sluice.cli.report.FieldTable;
import sluice.cli.report.JobOperands;
import sluice.cli.report.Layout;
import sluice.cli.report.Report;
import sluice.cli.report.UsageFields;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobRef;
import sluice.model.size.SizeStyle;
import sluice.model.step.Reading;
import sluice.model.step.Step;

/** Measures running steps, when it is called. As in Slurm, a job with nothing to measure is an error but not a failure. */
public final class Sstat implements UserCommand {
    private static final String DEFAULT_FORMAT = """
            JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,
            MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,ReqCPUFreqMin,
            ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,
            MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,TRESUsageInAve,TRESUsageInMax,
            TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,
            TRESUsageOutAve,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutMin,
            TRESUsageOutMinNode,TRESUsageOutMinTask,TRESUsageOutTot""";

    private static final class Settings {
        final Layout layout = new Layout();
        final List<JobRef> jobs = new ArrayList<>();
        final List<String> formats = new ArrayList<>();
        boolean allSteps;
        SizeStyle sizes = SizeStyle.EXACT;
    }

    private record Row(Step step, Reading reading, SizeStyle sizes) {
        UsageFields.Measured measured() {
            return new UsageFields.Measured(reading.usage(), sizes);
        }
    }

    private static final List<Field<Row>> OWN_FIELDS = List.of(
            text("JobID", -12, row -> row.step().key().toString()),
            text("Nodelist", 20, row -> HostList.foldSorted(row.step().nodes())),
            text(
                    "Pids",
                    20,
                    row -> row.reading().pids().stream().map(String::valueOf).collect(Collectors.joining(","))),
            number("NTasks", 8, row -> Integer.toString(row.step().tasks())),
            text("AveCPUFreq", 10, _ -> "0"),
            text("ConsumedEnergy", 14, _ -> "0"),
            number("ConsumedEnergyRaw", 17, _ -> "0"),
            text("ReqCPUFreq", 10, row -> Accounting.frequency(row.step())),
            text("ReqCPUFreqGov", 13, row -> Accounting.frequency(row.step())),
            text("ReqCPUFreqMax", 13, row -> Accounting.frequency(row.step())),
            text("ReqCPUFreqMin", 13, row -> Accounting.frequency(row.step())));

    private static final FieldTable<Row> FIELDS = new FieldTable<>(Stream.concat(
                    OWN_FIELDS.stream(),
                    UsageFields.ofRunningSteps().stream().map(field -> field.within(Row::measured)))
            .sorted(Comparator.comparing(Field::name, String.CASE_INSENSITIVE_ORDER))
            .toList());

    private static final List<Option<Settings>> OWN_OPTIONS = List.of(
            Option.value(
                    'j', "jobs", "LIST", "these jobs or steps", (s, list) -> s.jobs.addAll(JobOperands.parse(list))),
            flag('a', "allsteps", "every running step, and not just the first", s -> s.allSteps = true),
            Option.<Settings>value(
                            'o',
                            "format",
                            "FIELDS",
                            "the columns, each as NAME[%WIDTH]",
                            (s, list) -> s.formats.add(list))
                    .alias("fields"),
            flag('e', "helpformat", "list the fields", _ -> {
                throw Exit.printing(FIELDS.listing());
            }),
            flag(NO_LETTER, "noconvert", "show sizes in bytes", s -> s.sizes = SizeStyle.UNCONVERTED),
            Option.harmless('v', "verbose", Argument.NONE, "there is nothing more to tell"),
            flag('i', "pidformat", "each step's nodes and process ids", s -> s.formats.add("JobID,Nodelist,Pids")));

    private static final OptionTable<Settings> OPTIONS = new OptionTable<Settings>(
                    "sstat",
                    "sstat [OPTION...] -j JOB[.STEP],...\nShows what running steps have used so far.",
                    1,
                    Layout.optionsAfter(OWN_OPTIONS, s -> s.layout))
            .withoutHint();

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        for (String list : OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE)) {
            settings.jobs.addAll(JobOperands.parse(list));
        }
        List<Field<Row>> fields =
                FIELDS.select(settings.formats.isEmpty() ? DEFAULT_FORMAT : String.join(",", settings.formats));
        if (settings.jobs.isEmpty())
            throw Exit.error(1, "You didn't give me any jobs to stat.").explained("Name them with -j.");
        var report = new Report<>(context.terminal(), settings.layout, fields);
        for (JobRef ref : settings.jobs) {
            for (Step step : steps(context, ref, settings.allSteps)) {
                report.add(new Row(step, context.cluster().sample(step.key()), settings.sizes));
            }
        }
        return 0;
    }

    /** Says why, if there are none. */
    private static List<Step> steps(Context context, JobRef ref, boolean allSteps) {
        Cluster cluster = context.cluster();
        var steps = new ArrayList<Step>();
        boolean onlyBatch = false;
        for (JobView view : cluster.live(List.of(ref))) {
            List<Step> all = cluster.liveSteps(view.job().id());
            onlyBatch |= !all.isEmpty();
            Stream<Step> live = all.stream();
            if (ref.step() != null) live = live.filter(step -> step.key().step().equals(ref.step()));
            else if (!allSteps)
                live = live.filter(step -> !step.key().step().isBatch()).limit(1);
            live.forEach(steps::add);
        }
        if (!steps.isEmpty()) return steps;
        if (ref.step() != null) {
            context.error("StepId=" + ref + " not found running.");
        } else if (cluster.job(ref.id()).isEmpty()) {
            context.error("couldn't get steps for job " + ref);
        } else if (onlyBatch) {
            context.explain("Only the batch script of job " + ref + " is running. --allsteps includes it.");
        } else {
            context.error("No steps running for job " + ref);
            context.explain("sacct shows the steps that have ended.");
        }
        return steps;
    }
}
