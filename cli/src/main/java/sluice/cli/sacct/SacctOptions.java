package sluice.cli.sacct;

import static sluice.cli.command.Option.NO_LETTER;
import static sluice.cli.command.Option.flag;
import static sluice.cli.command.Option.harmless;
import static sluice.cli.command.Option.optionalValue;
import static sluice.cli.command.Option.unsupported;
import static sluice.cli.command.Option.value;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.JobView;
import sluice.cli.command.Exit;
import sluice.cli.command.JsonOption;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.report.JobOperands;
import sluice.cli.report.Layout;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobState;
import sluice.model.refusal.Refused;
import sluice.model.resource.Totals;
import sluice.model.size.SizeUnit;
import sluice.model.size.Sizes;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;

/** sacct's options, and the reading of their values. */
final class SacctOptions {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}[kKmM]?)(?:-(\\d{1,9}[kKmM]?))?");
    private static final List<String> FLAGS = List.of("SchedSubmit", "SchedMain", "SchedBackfill", "StartReceived");
    private static final Set<JobState> QUEUE_ONLY_STATES = EnumSet.complementOf(EnumSet.of(
            JobState.PENDING,
            JobState.RUNNING,
            JobState.SUSPENDED,
            JobState.COMPLETED,
            JobState.CANCELLED,
            JobState.FAILED,
            JobState.TIMEOUT,
            JobState.NODE_FAIL,
            JobState.PREEMPTED,
            JobState.BOOT_FAIL,
            JobState.DEADLINE,
            JobState.OUT_OF_MEMORY,
            JobState.REQUEUED,
            JobState.RESIZING,
            JobState.REVOKED));

    private static final List<Option<Settings>> SELECTING = List.of(
            value(
                    'j',
                    "jobs",
                    "LIST",
                    "these jobs or steps, however old",
                    (s, list) -> s.jobs.addAll(JobOperands.parse(list))),
            value('S', "starttime", "TIME", "from this time; midnight by default", (s, time) -> s.start = time),
            value('E', "endtime", "TIME", "until this time; now by default", (s, time) -> s.end = time),
            value('s', "state", "LIST", "jobs that were in these states within that time", SacctOptions::addStates),
            Option.<Settings>value('u', "user", "LIST", "jobs of these users", (s, list) -> s.users.addAll(items(list)))
                    .alias("uid"),
            flag('a', "allusers", "jobs of every user", s -> s.allUsers = true),
            Option.<Settings>value(
                            'g', "group", "LIST", "jobs of these groups", (s, list) -> s.groups.addAll(items(list)))
                    .alias("gid"),
            value(NO_LETTER, "name", "LIST", "jobs with these names", (s, list) -> s.names.addAll(items(list))),
            value(
                    'N',
                    "nodelist",
                    "NODES",
                    "what ran on any of these nodes",
                    (s, list) -> s.nodes.addAll(HostList.expand(list))),
            anyOf(
                    'r',
                    "partition",
                    "jobs in these partitions",
                    view -> view.job().partition()),
            anyOf(
                    'A',
                    "accounts",
                    "jobs of these accounts",
                    view -> view.job().spec().labels().account()),
            anyOf(
                    'q',
                    "qos",
                    "jobs with these qualities of service",
                    view -> view.job().spec().labels().qos()),
            anyOf(
                    'W',
                    "wckeys",
                    "jobs with these wckeys",
                    view -> view.job().spec().labels().wckey()),
            anyOf(
                    'R',
                    "reason",
                    "jobs that wait for these reasons",
                    view -> Accounting.reason(view).text()),
            anyOf('x', "associations", "jobs of these association ids", _ -> SacctFields.NO_ASSOCIATION),
            value(
                    'C',
                    "constraints",
                    "LIST",
                    "jobs that asked for all of these features",
                    SacctOptions::requireFeatures),
            value('F', "flags", "LIST", "jobs with any of these flags", SacctOptions::allowFlags),
            sized('i', "nnodes", "node", Totals::nodes),
            sized('I', "ncpus", "cpu", Totals::cpus),
            value(
                    'k',
                    "timelimit-min",
                    "TIME",
                    "jobs with this time limit, or from it up to -K",
                    (s, time) -> s.leastLimit = limit(time)),
            value('K', "timelimit-max", "TIME", "the upper end for -k", (s, time) -> s.mostLimit = limit(time)),
            Option.<Settings>value(
                            'M',
                            "clusters",
                            "LIST",
                            "jobs of these clusters, or of all",
                            (s, list) -> s.clusters.addAll(items(list)))
                    .alias("cluster"),
            flag('L', "allclusters", "jobs of every cluster", s -> s.allClusters = true),
            flag('D', "duplicates", "also the earlier runs of a requeued job", s -> s.duplicates = true),
            flag('X', "allocations", "jobs without their steps", s -> s.withSteps = false),
            optionalValue(
                    NO_LETTER,
                    "whole-hetjob",
                    "yes|no",
                    "whether one component stands for its whole job",
                    SacctOptions::setWholeHetJob));

    private static final List<Option<Settings>> SHOWING = List.of(
            Option.<Settings>value(
                            'o',
                            "format",
                            "FIELDS",
                            "the columns, each as NAME[%WIDTH]; else SACCT_FORMAT",
                            (s, list) -> s.formats.add(list))
                    .alias("fields"),
            flag('e', "helpformat", "list the fields", _ -> {
                throw Exit.printing(SacctFields.TABLE.listing());
            }),
            flag('b', "brief", "id, state and exit code", s -> s.brief = true),
            flag('l', "long", "most of what was measured", s -> s.lengthy = true),
            value(
                    NO_LETTER,
                    "delimiter",
                    "TEXT",
                    "use this in place of | with -p and -P",
                    (s, text) -> s.layout.useDelimiter(text)),
            value(NO_LETTER, "units", "K|M|G|T|P", "show sizes in this unit", (s, unit) -> s.unit = unit(unit)),
            flag(NO_LETTER, "noconvert", "show sizes in the unit that they are kept in", s -> s.noConversion = true),
            flag(NO_LETTER, "array", "one row for each waiting task of an array", s -> s.unfoldArrays = true),
            flag(NO_LETTER, "expand-patterns", "show StdIn, StdOut and StdErr as paths", s -> s.expandPatterns = true),
            flag('T', "truncate", "cut start and end times to those of -S and -E", s -> s.truncate = true),
            flag('B', "batch-script", "print the scripts of the jobs of -j", s -> choose(s, Settings.Output.SCRIPT)),
            flag(
                    NO_LETTER,
                    "env-vars",
                    "print the environments of the jobs of -j",
                    s -> choose(s, Settings.Output.ENVIRONMENT)),
            JsonOption.of(s -> s.output = Settings.Output.JSON),
            flag('v', "verbose", "say which period is searched", s -> s.verbose = true));

    private static final List<Option<Settings>> OTHERS = List.of(
            harmless(NO_LETTER, "local", Argument.NONE, "there is one cluster"),
            harmless(NO_LETTER, "federation", Argument.NONE, "there is one cluster"),
            harmless(NO_LETTER, "use-local-uid", Argument.NONE, "there is one cluster, and so one uid for a name"),
            unsupported('c', "completion", Argument.NONE, "no completion log is kept beside the accounting records"),
            unsupported('f', "file", Argument.REQUIRED, "no completion log is kept beside the accounting records"),
            unsupported(NO_LETTER, "yaml", Argument.OPTIONAL, "only --json is written, which YAML parsers also read"));

    static final OptionTable<Settings> TABLE = new OptionTable<Settings>(
                    "sacct",
                    "sacct [OPTION...]\nShows waiting, running and ended jobs and their steps; by default, today's.",
                    1,
                    Layout.optionsAfter(
                            Stream.of(SELECTING, SHOWING, OTHERS)
                                    .flatMap(List::stream)
                                    .toList(),
                            s -> s.layout))
            .withoutHint();

    private SacctOptions() {}

    /** Slurm drops the quotes that a careless script leaves around an item. */
    private static List<String> items(String list) {
        return Text.split(list, ',').stream()
                .map(item -> item.replaceAll("^([\"'])(.*)\\1$", "$2"))
                .toList();
    }

    private static Option<Settings> anyOf(
            char letter, String name, String description, Function<JobView, @Nullable String> property) {
        return value(letter, name, "LIST", description, (settings, list) -> {
            for (String item : items(list)) settings.allow(name, view -> item.equalsIgnoreCase(property.apply(view)));
        });
    }

    private static Option<Settings> sized(char letter, String name, String noun, ToLongFunction<Totals> size) {
        return value(letter, name, "MIN[-MAX]", "jobs that ran on so many " + noun + "s", (settings, text) -> {
            Matcher range = RANGE.matcher(text);
            if (!range.matches()) {
                throw Exit.error(1, "Invalid numeric value \"" + text + "\" for requested " + noun + " range.");
            }
            long least = Sizes.parseCount(range.group(1));
            long most = range.group(2) == null ? least : Sizes.parseCount(range.group(2));
            settings.allow(name, view -> {
                long count = view.job().run() == null
                        ? 0
                        : size.applyAsLong(view.job().size());
                return count >= least && count <= most;
            });
        });
    }

    private static void addStates(Settings settings, String list) {
        for (String word : items(list)) {
            JobState state = JobState.named(word)
                    .orElseThrow(() -> Exit.fatal("unrecognized job state value '" + word + "'")
                            .explained("Name states as sacct shows them, such as RUNNING or FAILED."));
            if (QUEUE_ONLY_STATES.contains(state)) {
                throw Exit.fatal("job state " + word + " is not supported / accounted")
                        .explained("squeue --states selects by this one.");
            }
            settings.states.add(state);
        }
    }

    private static void requireFeatures(Settings settings, String list) {
        for (String feature : items(list)) {
            settings.allow(
                    "constraint " + feature,
                    view -> SacctFields.constraints(view.job()).contains(feature));
        }
    }

    private static void allowFlags(Settings settings, String list) {
        for (String word : items(list)) {
            String flag = FLAGS.stream()
                    .filter(word::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> Exit.error(1, "str_2_job_flags: Invalid job flag " + word)
                            .explained("The flags are " + String.join(", ", FLAGS) + "."));
            settings.allow("flags", view -> Accounting.flags(view.job()).contains(flag));
        }
    }

    private static void setWholeHetJob(Settings settings, String answer) {
        settings.wholeHetJob = switch (answer.toLowerCase(Locale.ROOT)) {
            case "", "y", "yes" -> true;
            case "n", "no" -> false;
            default -> throw Exit.error(1, "Invalid --whole-hetjob value \"" + answer + "\". Valid values: [yes|no].");
        };
    }

    private static void choose(Settings settings, Settings.Output text) {
        if (settings.output != text
                && settings.output != Settings.Output.TABLE
                && settings.output != Settings.Output.JSON) {
            throw Exit.fatal("Options --batch-script and --env-vars are mutually exclusive");
        }
        settings.output = text;
    }

    private static TimeLimit limit(String text) {
        try {
            return TimeLimit.parse(text);
        } catch (Refused refused) {
            throw Exit.fatal("Invalid time limit specification")
                    .explained(refused.refusal().explanation());
        }
    }

    private static SizeUnit unit(String text) {
        try {
            return SizeUnit.parse(text);
        } catch (Refused _) {
            throw Exit.verbatim(
                    1,
                    "sacct: error: Invalid unit type '" + (text.isEmpty() ? "" : text.charAt(0))
                            + "'. Possible options are 'KMGTP'",
                    "sacct: fatal: Invalid unit type");
        }
    }
}
