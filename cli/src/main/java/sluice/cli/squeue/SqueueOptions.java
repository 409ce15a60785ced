package sluice.cli.squeue;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.table.Listing;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.text.Text;

/** What one run of squeue was asked for. A later option replaces an earlier one of the same name. */
final class SqueueOptions {
    private static final String STATE_NAMES =
            Arrays.stream(JobState.values()).map(JobState::name).collect(Collectors.joining(","));

    static final OptionTable<SqueueOptions> TABLE = new OptionTable<>(
            "squeue",
            """
            squeue [OPTION...]
            Lists the jobs that wait or run, or their steps.""",
            1,
            Stream.concat(
                            own().stream(),
                            Listing.options("SQUEUE", JobColumns.TABLE).stream()
                                    .map(option -> option.<SqueueOptions>within(o -> o.listing)))
                    .toList());

    final Listing listing = new Listing();
    /** By the letter of the option that gave each. */
    final Map<Character, Predicate<Job>> filters = new HashMap<>();
    /** Null for the jobs that have not ended. */
    @Nullable
    Set<JobState> states;

    @Nullable
    String jobs;

    @Nullable
    String steps;

    @Nullable
    String users;

    @Nullable
    String nodes;

    @Nullable
    List<String> partitions;

    boolean onlyMine;
    boolean onlyOthers;
    boolean taskRows;
    boolean partitionRows;
    boolean expectedStarts;
    boolean onlyStates;
    boolean expandPatterns;

    private static List<Option<SqueueOptions>> own() {
        return List.of(
                filter(
                                'A',
                                "account",
                                "of these accounts",
                                list -> JobFilters.anyOf(
                                        list, job -> job.spec().labels().account()))
                        .alias("accounts")
                        .variable("SQUEUE_ACCOUNT"),
                filter(
                                'n',
                                "name",
                                "with these names",
                                list -> JobFilters.anyOf(list, job -> job.spec().name()))
                        .alias("names")
                        .variable("SQUEUE_NAMES"),
                filter(
                                'q',
                                "qos",
                                "of these qualities of service",
                                list -> JobFilters.anyOf(
                                        list, job -> job.spec().labels().qos()))
                        .variable("SQUEUE_QOS"),
                filter('L', "licenses", "that ask for these licences", SqueueOptions::withLicences)
                        .variable("SQUEUE_LICENSES"),
                filter(
                        'R',
                        "reservation",
                        "in this reservation",
                        list -> JobFilters.anyOf(
                                list, job -> job.spec().labels().reservation())),
                Option.<SqueueOptions>value(
                                'p',
                                "partition",
                                "LIST",
                                "only jobs in these partitions",
                                (o, v) -> o.partitions = Text.split(v, ','))
                        .alias("partitions")
                        .variable("SQUEUE_PARTITION"),
                Option.<SqueueOptions>value(
                                't',
                                "states",
                                "LIST",
                                "only jobs in these states, or all",
                                (o, v) -> o.states = states(v))
                        .variable("SQUEUE_STATES"),
                Option.<SqueueOptions>value('u', "user", "LIST", "only jobs of these users", (o, v) -> {
                            o.users = v;
                            o.onlyMine = false;
                        })
                        .alias("users")
                        .variable("SQUEUE_USERS"),
                Option.flag(NO_LETTER, "me", "only your own jobs", o -> o.onlyMine = true),
                Option.flag(NO_LETTER, "notme", "only other users' jobs", o -> o.onlyOthers = true),
                Option.<SqueueOptions>value('w', "nodelist", "NODES", "only jobs on these nodes", (o, v) -> o.nodes = v)
                        .alias("node", "nodes"),
                Option.optionalValue(
                        'j', "jobs", "IDS", "only these jobs; with -t all, however old", (o, v) -> o.jobs = v),
                Option.optionalValue('s', "steps", "IDS", "list steps, or only these steps", (o, v) -> o.steps = v),
                Option.<SqueueOptions>flag('r', "array", "a row for each task of an array", o -> o.taskRows = true)
                        .variable("SQUEUE_ARRAY"),
                Option.<SqueueOptions>flag(
                                'P',
                                "priority",
                                "a row for each partition that a job waits in",
                                o -> o.partitionRows = true)
                        .variable("SQUEUE_PRIORITY"),
                Option.flag(
                        NO_LETTER, "start", "when waiting jobs are expected to start", o -> o.expectedStarts = true),
                Option.flag(NO_LETTER, "only-job-state", "ids and states alone", o -> o.onlyStates = true),
                Option.flag(
                        NO_LETTER,
                        "expand-patterns",
                        "fill in the patterns of output files",
                        o -> o.expandPatterns = true),
                Option.flag(NO_LETTER, "helpstate", "list the states of -t", _ -> {
                    throw Exit.printing(STATE_NAMES.replace(',', '\n') + "\n");
                }),
                Option.<SqueueOptions>harmless(NO_LETTER, "sibling", Option.Argument.NONE, "there is no federation")
                        .variable("SQUEUE_SIBLING"));
    }

    private static Option<SqueueOptions> filter(
            char letter, String name, String which, Function<String, Predicate<Job>> test) {
        return Option.value(
                letter, name, "LIST", "only jobs " + which, (o, list) -> o.filters.put(letter, test.apply(list)));
    }

    private static Predicate<Job> withLicences(String list) {
        List<String> names = Text.split(list, ',');
        return job -> job.spec().resources().licences().stream().anyMatch(licence -> names.contains(licence.name()));
    }

    private static Set<JobState> states(String list) {
        Set<JobState> states = EnumSet.noneOf(JobState.class);
        for (String word : Text.split(list, ',')) {
            if (word.equalsIgnoreCase("all")) return EnumSet.allOf(JobState.class);
            states.add(JobState.named(word)
                    .orElseThrow(() -> Exit.error(
                            1,
                            "Invalid job state specified: " + word,
                            "Valid job states include: " + STATE_NAMES + "\n")));
        }
        return states;
    }

    /** The values of -j and -s are optional, so one that stands apart from its option arrives as an operand. */
    void take(List<String> operands) {
        for (String operand : operands) {
            if ("".equals(jobs)) jobs = operand;
            else if ("".equals(steps)) steps = operand;
            else
                throw Exit.error(1, "Unrecognized option: " + operand)
                        .explained("Name jobs as in -j 12,13; --help lists the options.");
        }
    }
}
