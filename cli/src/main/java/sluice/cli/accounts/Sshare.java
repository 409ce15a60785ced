package sluice.cli.accounts;

import static sluice.cli.report.Field.blank;
import static sluice.cli.report.Field.text;

import java.util.ArrayList;
import java.util.List;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.report.FieldTable;
import sluice.cli.report.Layout;
import sluice.cli.report.Report;
import sluice.model.text.Text;

/** Lists the share tree as Slurm does when priority takes no account of usage: one share each, and nothing charged. */
public final class Sshare implements UserCommand {
    private static final String USUAL = "Account,User,RawShares,NormShares,RawUsage,EffectvUsage,FairShare";
    private static final String LONG =
            "Account,User,RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins";
    private static final String NOTHING = "0.000000";

    private static final class Settings {
        final Layout layout = new Layout();
        final List<String> users = new ArrayList<>();
        final List<String> accounts = new ArrayList<>();
        String format = USUAL;
        boolean allUsers;
        boolean usersOnly;
    }

    private record Row(Association association, boolean indented) {
        String account() {
            return " ".repeat(indented ? association.depth() : 0) + association.account();
        }
    }

    private static final FieldTable<Row> FIELDS = new FieldTable<>(List.of(
            text("Account", -20, Row::account),
            text("Cluster", 10, row -> row.association().cluster()),
            text("EffectvUsage", 13, _ -> NOTHING),
            text("FairShare", 10, row -> row.association().isAccount() ? "" : NOTHING),
            blank("GrpTRESMins", 30),
            blank("GrpTRESRaw", 30),
            text("LevelFS", 10, _ -> NOTHING),
            blank("NormShares", 11),
            blank("NormUsage", 11),
            blank("Partition", 12),
            text("RawShares", 10, row -> row.association().isRootAccount() ? "" : "1"),
            text("RawUsage", 11, _ -> "0"),
            blank("TRESRunMins", 30),
            text("User", 10, row -> row.association().user())));

    private static final List<Option<Settings>> OWN_OPTIONS = List.of(
            Option.value(
                    'A', "accounts", "LIST", "these accounts", (s, list) -> s.accounts.addAll(Text.split(list, ','))),
            Option.value(
                    'u',
                    "users",
                    "LIST",
                    "these users, in place of the caller",
                    (s, list) -> s.users.addAll(Text.split(list, ','))),
            Option.flag('a', "all", "every user", s -> s.allUsers = true),
            Option.flag('U', "Users", "users without the rows of their accounts", s -> s.usersOnly = true),
            Option.value('o', "format", "FIELDS", "the columns, each as NAME[%WIDTH]", (s, list) -> s.format = list),
            Option.flag('l', "long", "more columns", s -> s.format = s.format.equals(USUAL) ? LONG : s.format),
            Option.flag('e', "helpformat", "list the fields", _ -> {
                throw Exit.printing(FIELDS.listing());
            }),
            Option.harmless('v', "verbose", Argument.NONE, "there is nothing more to tell"),
            Option.unsupported('m', "partition", Argument.NONE, "accounts do not depend on partitions"),
            Option.unsupported('M', "clusters", Argument.REQUIRED, "there is one cluster"),
            Option.unsupported(Option.NO_LETTER, "json", Argument.OPTIONAL, "shares are listed only as a table"),
            Option.unsupported(Option.NO_LETTER, "yaml", Argument.OPTIONAL, "shares are listed only as a table"));

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sshare",
            "sshare [OPTION...]\nLists accounts and their users. All have equal shares, and usage does not change priority.",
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
        if (settings.users.isEmpty())
            settings.users.add(context.cluster().caller().user().name());
        var report = new Report<>(context.terminal(), settings.layout, FIELDS.select(settings.format));
        for (Association each : Association.list(context.cluster(), settings.users)) {
            boolean shown = each.isAccount()
                    ? !settings.usersOnly
                    : settings.allUsers || Association.among(settings.users, each.user());
            if (shown && Association.among(settings.accounts, each.account()))
                report.add(new Row(each, !settings.usersOnly));
        }
        return 0;
    }
}
