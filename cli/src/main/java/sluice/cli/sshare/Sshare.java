package sluice.cli.sshare;

import static sluice.cli.report.Field.number;
import static sluice.cli.report.Field.text;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.cli.accounts.TresList;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.report.Field;
import sluice.cli.report.FieldTable;
import sluice.cli.report.Layout;
import sluice.cli.report.Report;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Limit;
import sluice.model.account.Load;
import sluice.model.account.Share;
import sluice.model.config.ClusterConfig;
import sluice.model.text.Text;

/** Lists the fair-share tree as of now, with the usage of running jobs so far. */
public final class Sshare implements UserCommand {
    private static final class Settings {
        final Layout layout = new Layout();
        final Set<String> users = new HashSet<>();
        final Set<String> accounts = new HashSet<>();

        @Nullable
        String format;

        @Nullable
        String clusters;

        boolean detailed;
        boolean partitions;
        boolean allUsers;
        boolean usersOnly;

        String format() {
            if (format != null) return format;
            return "Account,User," + (partitions ? "Partition," : "") + "RawShares,NormShares,RawUsage,"
                    + (detailed
                            ? "NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"
                            : "EffectvUsage,FairShare");
        }

        boolean selects(Association each) {
            boolean shown = each.isAccount() ? !usersOnly : allUsers || users.contains(each.user());
            return shown && (accounts.isEmpty() || accounts.contains(each.account()));
        }
    }

    private record Row(Share share, Amounts secondsLeft, int indent, ClusterConfig config) {
        Association association() {
            return share.association();
        }

        String unlessRoot(String cell) {
            return association().isRoot() ? "" : cell;
        }

        String minutes(Amounts seconds) {
            return TresList.of(config).stream()
                    .map(tres -> tres.key() + "=" + (long) (seconds.get(tres.key()) / 60))
                    .collect(Collectors.joining(","));
        }

        String budget() {
            return association().caps().of(Limit.GRP_TRES_MINS).stream()
                    .map(cap -> cap.tres() + "=" + cap.value())
                    .collect(Collectors.joining(","));
        }

        String shares() {
            return association().shares() == Association.PARENT_SHARES
                    ? "parent"
                    : Integer.toString(association().shares());
        }
    }

    private static final FieldTable<Row> FIELDS = new FieldTable<>(List.of(
            text(
                    "Account",
                    -20,
                    row -> " ".repeat(row.indent()) + row.association().account()),
            text("Cluster", 10, row -> row.config().name()),
            number("EffectvUsage", 13, row -> decimal(row.share().effectiveUsage())),
            number(
                    "FairShare",
                    10,
                    row -> row.association().isAccount()
                            ? ""
                            : decimal(row.share().factor())),
            text("GrpTRESMins", 30, Row::budget),
            text("GrpTRESRaw", 30, row -> row.minutes(row.share().used())),
            number("ID", 6, row -> Integer.toString(row.association().id())),
            number(
                    "LevelFS",
                    10,
                    row -> row.shares().equals("parent")
                            ? ""
                            : row.unlessRoot(decimal(row.share().levelFairShare()))),
            number("NormShares", 11, row -> decimal(row.share().normalShares())),
            number("NormUsage", 11, row -> row.unlessRoot(decimal(row.share().normalUsage()))),
            text("Partition", 12, row -> row.association().partition()),
            number("RawShares", 10, row -> row.unlessRoot(row.shares())),
            number(
                    "RawUsage",
                    11,
                    row -> Long.toString(Math.round(row.share().used().get(Amounts.BILLING)))),
            text("TRESRunMins", 30, row -> row.minutes(row.secondsLeft())),
            text("User", 10, row -> row.association().user())));

    private static final List<Option<Settings>> OWN_OPTIONS = List.of(
            Option.value('A', "accounts", "LIST", "these accounts", (s, list) -> s.accounts.addAll(names(list))),
            Option.value(
                    'u',
                    "users",
                    "LIST",
                    "these users, in place of the caller",
                    (s, list) -> s.users.addAll(names(list))),
            Option.flag('a', "all", "every user", s -> s.allUsers = true),
            Option.flag('U', "Users", "users without the rows of their accounts", s -> s.usersOnly = true),
            Option.value('o', "format", "FIELDS", "the columns, each as NAME[%WIDTH]", (s, list) -> s.format = list),
            Option.flag('l', "long", "more columns", s -> s.detailed = true),
            Option.flag('m', "partition", "add the partition of each association", s -> s.partitions = true),
            Option.value('M', "clusters", "NAME", "this cluster's name", (s, names) -> s.clusters = names),
            Option.flag('e', "helpformat", "list the fields", _ -> {
                throw Exit.printing(FIELDS.listing());
            }),
            Option.harmless('v', "verbose", Argument.NONE, "there is nothing more to tell"),
            Option.unsupported(Option.NO_LETTER, "json", Argument.OPTIONAL, "shares are listed only as a table"),
            Option.unsupported(Option.NO_LETTER, "yaml", Argument.OPTIONAL, "shares are listed only as a table"));

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sshare",
            "sshare [OPTION...]\nLists accounts and their users, with their shares, their usage and the fair-share factor that follows.",
            1,
            Layout.optionsAfter(OWN_OPTIONS, s -> s.layout));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        List<String> operands = OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE);
        if (!operands.isEmpty())
            throw Exit.error(
                    1, "'" + operands.getFirst() + "' is not an option. Name users with -u, and accounts with -A.");
        if (settings.clusters != null) ClusterNames.check(context, settings.clusters);
        if (settings.users.isEmpty())
            settings.users.addAll(names(context.cluster().caller().user().name()));
        List<Field<Row>> fields = FIELDS.select(settings.format());
        var report = new Report<>(context.terminal(), settings.layout, fields);
        ClusterConfig config = context.cluster().config();
        // Going through every job is worth it only for the one column that needs it.
        Map<Holder, Amounts> secondsLeft =
                fields.stream().anyMatch(field -> field.name().equals("TRESRunMins"))
                        ? context.cluster().loads().stream().collect(Collectors.toMap(Load::holder, Load::secondsLeft))
                        : Map.of();
        // As in Slurm, a row is indented only beneath a parent that is shown.
        var indents = new HashMap<String, Integer>();
        for (Share share : context.cluster().shares()) {
            Association each = share.association();
            if (!settings.selects(each)) continue;
            int indent = indents.getOrDefault(each.above(), -1) + 1;
            if (each.isAccount()) indents.put(each.account(), indent);
            report.add(new Row(share, secondsLeft.getOrDefault(each.holder(), Amounts.NONE), indent, config));
        }
        return 0;
    }

    private static List<String> names(String list) {
        return Text.split(Directory.canonical(list), ',');
    }

    private static String decimal(double value) {
        return Double.isInfinite(value) ? "inf" : String.format(Locale.ROOT, "%.6f", value);
    }
}
