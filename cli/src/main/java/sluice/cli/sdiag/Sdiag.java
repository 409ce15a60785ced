package sluice.cli.sdiag;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.api.Statistics;
import sluice.api.Statistics.Requests;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.JsonOption;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.model.text.Excerpt;
import sluice.model.time.TimeStyle;

/** Shows the controller's counters, or resets them. */
public final class Sdiag implements UserCommand {
    private static final class Settings {
        Comparator<Requests> order = Comparator.comparingLong(Requests::count).reversed();

        @Nullable
        String clusters;

        boolean reset;
        boolean json;
    }

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sdiag",
            """
            sdiag [OPTION...]
            Shows what the controller has done lately, and how long that took.""",
            1,
            List.of(
                    Option.flag('a', "all", "show everything, as is usual", s -> s.reset = false),
                    Option.flag('r', "reset", "set the counters to 0; for administrators", s -> s.reset = true),
                    Option.flag(
                            'i',
                            "sort-by-id",
                            "sort requests by number",
                            s -> s.order = Comparator.comparingInt(Requests::id)),
                    Option.flag(
                            't',
                            "sort-by-time",
                            "sort requests by their total time",
                            s -> s.order = Comparator.comparingLong(Requests::totalMicros)
                                    .reversed()),
                    Option.flag(
                            'T',
                            "sort-by-time2",
                            "sort requests by their mean time",
                            s -> s.order = Comparator.comparingLong(Requests::meanMicros)
                                    .reversed()),
                    Option.<Settings>value(
                                    'M', "cluster", "NAME", "this cluster's name", (s, name) -> s.clusters = name)
                            .alias("clusters")
                            .variable("SLURM_CLUSTERS"),
                    JsonOption.of(s -> s.json = true),
                    Option.unsupported(
                            Option.NO_LETTER, "yaml", Argument.OPTIONAL, "use --json, which YAML parsers read too")));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        List<String> operands = OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE);
        if (!operands.isEmpty()) {
            throw Exit.error(1, "Unrecognized option: " + Excerpt.of(operands.getFirst()))
                    .explained("sdiag takes only options; --help lists them.");
        }
        if (settings.clusters != null) ClusterNames.check(context, settings.clusters);
        if (settings.reset) {
            context.cluster().resetStatistics();
            context.terminal().out("Reset scheduling statistics\n");
            return 0;
        }
        Statistics statistics = context.cluster().statistics();
        if (settings.json) {
            JsonOption.document(context).statistics(statistics);
        } else {
            var report =
                    new Report(TimeStyle.of(context.invocation().environment()).zone());
            context.terminal().out(report.of(statistics, settings.order.thenComparingInt(Requests::id)));
        }
        return 0;
    }
}
