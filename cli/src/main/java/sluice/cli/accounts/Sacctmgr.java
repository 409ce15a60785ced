package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import sluice.api.Accounting;
import sluice.cli.command.Context;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.report.Layout;
import sluice.cli.report.Report;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** Answers {@code show ENTITY [where] [NAME...] [KEY=LIST...]}. Every word may be cut short and in any case. */
public final class Sacctmgr implements UserCommand {
    private static final class Request {
        final Layout layout = new Layout();
        final List<String> formats = new ArrayList<>();
        final List<String> names = new ArrayList<>();
        final List<String> users = new ArrayList<>();
        final List<String> accounts = new ArrayList<>();
        final List<String> clusters = new ArrayList<>();
        final List<String> qualities = new ArrayList<>();
        boolean withAssociations;

        void read(String word) {
            String[] keyAndList = word.split("=", 2);
            if (keyAndList.length == 2) listFor(keyAndList[0]).addAll(Text.split(keyAndList[1], ','));
            else if (word.length() > "with".length() && abbreviates(word, "withassociations")) withAssociations = true;
            else if (!word.equalsIgnoreCase("where")) names.addAll(Text.split(word, ','));
        }

        private List<String> listFor(String key) {
            if (abbreviates(key, "format")) return formats;
            if (abbreviates(key, "names")) return names;
            if (abbreviates(key, "users")) return users;
            if (abbreviates(key, "accounts") || abbreviates(key, "acct")) return accounts;
            if (abbreviates(key, "clusters")) return clusters;
            if (abbreviates(key, "qoslevel")) return qualities;
            throw unsupported("The condition " + key + "=", "Select by name=, user=, account=, cluster= or qos=.");
        }

        boolean selects(Entity entity, Association row) {
            return entity.lists(row, withAssociations)
                    && Association.among(names, entity.nameOf(row))
                    && Association.among(
                            users, entity == Entity.ACCOUNTS && !withAssociations ? row.account() : row.user())
                    && Association.among(accounts, row.account())
                    && Association.among(clusters, row.cluster())
                    && Association.among(qualities, Accounting.DEFAULT_QOS);
        }
    }

    private static final List<Option<Request>> OWN_OPTIONS = List.of(
            Option.flag(
                    's',
                    "associations",
                    "show users and accounts with their associations",
                    request -> request.withAssociations = true),
            Option.harmless('i', "immediate", Argument.NONE, "nothing is changed, so nothing is asked"),
            Option.harmless('r', "readonly", Argument.NONE, "nothing is changed"),
            Option.harmless('Q', "quiet", Argument.NONE, "only the table is printed"),
            Option.harmless('v', "verbose", Argument.NONE, "there is nothing more to tell"),
            Option.unsupported(Option.NO_LETTER, "json", Argument.OPTIONAL, "accounts are listed only as tables"),
            Option.unsupported(Option.NO_LETTER, "yaml", Argument.OPTIONAL, "accounts are listed only as tables"));

    private static final OptionTable<Request> OPTIONS =
            new OptionTable<>("sacctmgr", """
            sacctmgr [OPTION...] show user|account|association|qos|cluster [NAME...] [KEY=LIST...] [format=FIELDS]
            Lists accounts. Each user has one of their own name, with the QOS normal and no limits.""", 1, Layout.optionsAfter(OWN_OPTIONS, request -> request.layout));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var request = new Request();
        List<String> words = OPTIONS.parse(context.invocation(), request, OptionTable.Operands.ANYWHERE);
        Entity entity = entity(words);
        words.stream().skip(2).forEach(request::read);
        String format = request.formats.isEmpty()
                ? entity.defaultFormat(request.withAssociations)
                : String.join(",", request.formats);
        var report =
                new Report<>(context.terminal(), request.layout, entity.fields().select(format));
        List<String> named = Stream.of(request.names, request.users, request.accounts)
                .flatMap(List::stream)
                .toList();
        for (Association row : Association.list(context.cluster(), named)) {
            if (request.selects(entity, row)) report.add(row);
        }
        return 0;
    }

    private static Entity entity(List<String> words) {
        String remedy = "It can show user, account, association, qos and cluster, and change nothing.";
        if (words.size() < 2 || !(abbreviates(words.getFirst(), "show") || abbreviates(words.getFirst(), "list"))) {
            throw unsupported(words.isEmpty() ? "sacctmgr without a command" : "sacctmgr " + words.getFirst(), remedy);
        }
        String noun = words.get(1).equalsIgnoreCase("acct") ? "account" : words.get(1);
        return Arrays.stream(Entity.values())
                .filter(entity -> abbreviates(noun, entity.name()))
                .findFirst()
                .orElseThrow(() -> unsupported("sacctmgr show " + noun, remedy));
    }

    private static boolean abbreviates(String word, String whole) {
        return !word.isEmpty() && whole.regionMatches(true, 0, word, 0, word.length());
    }

    private static Refused unsupported(String what, String remedy) {
        return new Refused(Code.UNSUPPORTED, what + " is not supported.", remedy);
    }
}
