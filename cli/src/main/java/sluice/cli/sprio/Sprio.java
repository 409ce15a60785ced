package sluice.cli.sprio;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.table.Columns;
import sluice.cli.table.Layout;
import sluice.cli.terminal.PacedOutput;
import sluice.model.account.PriorityParts;
import sluice.model.config.ClusterConfig;
import sluice.model.job.JobRef;
import sluice.model.text.Text;

/** Lists the jobs that wait only for their turn, once for each partition that they may run in. */
public final class Sprio implements UserCommand {
    private static final class Settings {
        final List<String> jobs = new ArrayList<>();
        final List<String> users = new ArrayList<>();
        final List<String> partitions = new ArrayList<>();

        @Nullable
        String format;

        @Nullable
        String clusters;

        String sort = "i";
        boolean headed = true;
        boolean detailed;
        boolean normalized;
        boolean weights;
    }

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sprio",
            """
            sprio [OPTION...]
            Shows what the priority of each waiting job is made of.

            In a format, %i is the job, %r its partition, %u user, %o account, %n QOS, %N nice value, %S site factor and
            %Y priority. %A age, %B association, %F fair-share, %J size, %P partition, %Q QOS and %T TRES are weighted,
            and their small letters are the factors before weighting.""",
            1,
            List.of(
                    Option.optionalValue(
                            'j', "jobs", "LIST", "these jobs", (s, list) -> s.jobs.addAll(Text.split(list, ','))),
                    Option.<Settings>value(
                                    'u',
                                    "user",
                                    "LIST",
                                    "these users' jobs",
                                    (s, list) -> s.users.addAll(Text.split(list, ',')))
                            .alias("users"),
                    Option.value(
                            'p',
                            "partition",
                            "LIST",
                            "in these partitions",
                            (s, list) -> s.partitions.addAll(Text.split(list, ','))),
                    Option.<Settings>value(
                                    'o',
                                    "format",
                                    "FORMAT",
                                    "the columns, each as %[.][WIDTH]LETTER",
                                    (s, format) -> s.format = format)
                            .variable("SPRIO_FORMAT"),
                    Option.value('S', "sort", "LETTERS", "the order, as in u,-y", (s, keys) -> s.sort = keys),
                    Option.flag('l', "long", "every factor, and whose job it is", s -> s.detailed = true),
                    Option.flag('n', "norm", "the factors before they are weighted", s -> s.normalized = true),
                    Option.flag('w', "weights", "the weights, in place of the jobs", s -> s.weights = true),
                    Option.flag('h', "noheader", "leave out the heading", s -> s.headed = false),
                    Option.<Settings>value(
                                    'M', "clusters", "NAME", "this cluster's name", (s, names) -> s.clusters = names)
                            .variable("SLURM_CLUSTERS"),
                    Option.harmless(Option.NO_LETTER, "federation", Argument.NONE, "there is one cluster"),
                    Option.harmless(Option.NO_LETTER, "local", Argument.NONE, "there is one cluster"),
                    Option.harmless(Option.NO_LETTER, "sibling", Argument.NONE, "there is one cluster"),
                    Option.harmless('v', "verbose", Argument.NONE, "there is nothing more to tell")));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        // The list of -j may be a word of its own.
        OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE)
                .forEach(list -> settings.jobs.addAll(Text.split(list, ',')));
        if (settings.clusters != null) ClusterNames.check(context, settings.clusters);
        ClusterConfig config = context.cluster().config();
        String format = settings.format != null
                ? settings.format
                : PriorityColumns.format(
                        config.priority(), settings.normalized, settings.detailed, !settings.users.isEmpty());
        if (settings.weights) {
            print(context, settings, PriorityColumns.ofWeights(config), format, List.of(config.priority()));
            return 0;
        }
        Columns<PriorityParts> columns = PriorityColumns.ofJobs(config);
        List<PriorityParts> rows = selected(context, settings)
                .sorted(columns.order(settings.sort, Map.of()))
                .toList();
        if (rows.isEmpty() && !(settings.jobs.isEmpty() && settings.users.isEmpty())) {
            context.terminal().out("Unable to find jobs matching user/id(s) specified\n");
        } else {
            print(context, settings, columns, format, rows);
        }
        return 0;
    }

    private static Stream<PriorityParts> selected(Context context, Settings settings) {
        List<JobRef> jobs = settings.jobs.stream().map(JobRef::parse).toList();
        Set<Integer> uids = settings.users.stream()
                .map(name -> context.cluster()
                        .users()
                        .user(name)
                        .orElseThrow(() -> Exit.error(1, "Invalid user: " + name))
                        .uid())
                .collect(Collectors.toSet());
        return context.cluster().priorities().stream()
                .filter(row -> jobs.isEmpty() || jobs.stream().anyMatch(ref -> ref.matches(row.job())))
                .filter(row -> uids.isEmpty() || uids.contains(row.job().owner().uid()))
                .filter(row -> settings.partitions.isEmpty() || settings.partitions.contains(row.partition()));
    }

    private static <T> void print(Context context, Settings settings, Columns<T> columns, String format, List<T> rows) {
        Layout<T> layout =
                columns.byLetters(format, letter -> context.error("Invalid job format specification: " + letter));
        var output = new PacedOutput(context.terminal());
        if (settings.headed) output.print(layout.header());
        rows.forEach(row -> output.print(layout.line(row)));
    }
}
