package sluice.cli.sreport;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.report.Layout;
import sluice.cli.scontrol.Keywords;

/** Answers {@code sreport TYPE REPORT [CONDITION...]}. Every word may be cut short and in any case. */
public final class Sreport implements UserCommand {
    private static final Keywords<Keywords<Consumer<Reports>>> REPORTS = new Keywords<Keywords<Consumer<Reports>>>()
            .add(
                    "c|luster",
                    new Keywords<Consumer<Reports>>()
                            .add("A|ccountUtilizationByUser", Reports::accountsByUser)
                            .add("Us|erUtilizationByAccount UA", Reports::usersByAccount)
                            .add("Ut|ilization", Reports::utilization))
            .add("u|ser", new Keywords<Consumer<Reports>>().add("T|opUsage TopUsers", Reports::topUsers));

    private static final List<Option<Question>> OWN_OPTIONS = List.of(
            Option.value(
                    't',
                    "time",
                    "UNIT",
                    "Seconds, Minutes, Hours, Percent, SecPer, MinPer or HourPer",
                    (q, unit) -> q.time = TimeFormat.parse(unit)),
            Option.<Question>value('T', "tres", "LIST", "these resources in place of CPUs, or ALL", Question::readTres)
                    .variable("SREPORT_TRES"),
            Option.value(
                    'M', "cluster", "NAME", "this cluster's name", (q, names) -> ClusterNames.check(q.context, names)),
            Option.harmless('a', "all_clusters", Argument.NONE, "there is one cluster"),
            Option.harmless(Option.NO_LETTER, "federation", Argument.NONE, "there is one cluster"),
            Option.harmless(Option.NO_LETTER, "local", Argument.NONE, "there is one cluster"),
            Option.harmless('Q', "quiet", Argument.NONE, "only the report is printed"),
            Option.harmless('v', "verbose", Argument.NONE, "there is nothing more to tell"));

    private static final OptionTable<Question> OPTIONS =
            new OptionTable<>("sreport", """
            sreport [OPTION...] REPORT [start=TIME] [end=TIME] [accounts=LIST] [users=LIST] [format=FIELDS]
            Sums what jobs were given in a period: yesterday, unless start= or end= says otherwise. The reports are:

              cluster AccountUtilizationByUser [tree]
              cluster UserUtilizationByAccount
              cluster Utilization
              user TopUsage [topcount=N] [group]""", 1, Layout.optionsAfter(OWN_OPTIONS, question -> question.layout));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var question = new Question(context);
        List<String> words = OPTIONS.parse(context.invocation(), question, OptionTable.Operands.ANYWHERE);
        Optional<Consumer<Reports>> report = words.size() < 2
                ? Optional.empty()
                : REPORTS.find(words.getFirst()).flatMap(type -> type.find(words.get(1)));
        if (report.isEmpty()) {
            throw Exit.verbatim(
                    1,
                    ("Not valid report " + String.join(" ", words.subList(0, Math.min(2, words.size())))).strip(),
                    "Valid reports are cluster AccountUtilizationByUser, UserUtilizationByAccount and Utilization, and user TopUsage.");
        }
        words.stream().skip(2).forEach(question::read);
        report.get().accept(new Reports(question));
        return 0;
    }
}
