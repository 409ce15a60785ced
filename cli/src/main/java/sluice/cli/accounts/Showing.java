package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.cli.report.Report;
import sluice.cli.scontrol.Keywords;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Qos;

/** {@code sacctmgr show}. */
final class Showing {
    private enum Switch {
        WITH_ASSOCIATIONS,
        WITH_COORDINATORS,
        WITH_SUB_ACCOUNTS,
        WITHOUT_LIMITS,
        OWN_VALUES,
        ONLY_DEFAULTS,
        TREE,
        /** Nothing that was deleted is kept, and there is no federation. */
        NEEDLESS
    }

    private static final Keywords<Switch> SWITCHES = new Keywords<Switch>()
            .add("WithA|ssociations", Switch.WITH_ASSOCIATIONS)
            .add("WithC|oordinators", Switch.WITH_COORDINATORS)
            .add("WithS|ubAccounts", Switch.WITH_SUB_ACCOUNTS)
            .add("WOL|imits", Switch.WITHOUT_LIMITS)
            .add("WOPL|imits WOPI|nfo WithR|awQOSLevel", Switch.OWN_VALUES)
            .add("OnlyD|efaults", Switch.ONLY_DEFAULTS)
            .add("Tree", Switch.TREE)
            .add("WithD|eleted WithF|ed", Switch.NEEDLESS);

    private static final Keywords<Boolean> FORMAT = new Keywords<Boolean>().add("F|ormat", true);

    private final Desk desk;
    private final Entity entity;
    private final Filter filter;
    private final Set<Switch> switches = EnumSet.noneOf(Switch.class);
    private final List<String> formats = new ArrayList<>();
    private final Directory directory;

    private Showing(Desk desk, Entity entity, List<Word> words) {
        this.desk = desk;
        this.entity = entity;
        filter = new Filter(entity);
        if (desk.withAssociations) switches.add(Switch.WITH_ASSOCIATIONS);
        for (Word word : words) {
            Optional<Switch> named = word.isBare() ? SWITCHES.find(word.key()) : Optional.empty();
            if (named.isPresent()) switches.add(named.get());
            else if (!word.isBare() && FORMAT.find(word.key()).isPresent()) formats.add(word.value());
            else filter.read(List.of(word));
        }
        var draft = new Draft(desk.context.cluster().accounts());
        desk.imply(draft, filter.list(Filter.By.USER));
        directory = draft.directory();
    }

    static void show(Desk desk, Entity entity, List<Word> words) {
        if (entity == Entity.COORDINATOR)
            throw Desk.unsupported("sacctmgr show coordinator", "Use show account withcoord.");
        var showing = new Showing(desk, entity, words);
        Set<Holder> tree = showing.switches.contains(Switch.TREE)
                ? showing.associations().map(Association::holder).collect(Collectors.toSet())
                : null;
        var fields = AccountFields.table(showing.directory, desk.clusterName(), tree);
        var report = new Report<>(desk.context.terminal(), desk.layout, fields.select(showing.format()));
        if (showing.filter.selects(desk.config())) showing.lines().forEach(report::add);
    }

    private String format() {
        if (!formats.isEmpty()) return String.join(",", formats);
        if (switches.contains(Switch.WITHOUT_LIMITS) && entity == Entity.ASSOCIATION)
            return "Cluster,Account,User,Partition";
        if (switches.contains(Switch.WITHOUT_LIMITS) && entity == Entity.CLUSTER)
            return "Cluster,ControlHost,ControlPort,RPC";
        return entity.format(switches.contains(Switch.WITH_ASSOCIATIONS))
                + (switches.contains(Switch.WITH_COORDINATORS) ? ",Coordinators" : "");
    }

    private Stream<AccountFields.Line> lines() {
        AccountRecords records = directory.records();
        return switch (entity) {
            case ACCOUNT -> {
                Map<String, List<Association>> places =
                        associations().collect(Collectors.groupingBy(Association::account));
                yield records.accounts().stream()
                        .filter(filter::selects)
                        .sorted(Comparator.comparing(Account::name))
                        .flatMap(account -> lines(account.name(), account, null, places));
            }
            case USER -> {
                Map<String, List<Association>> places = associations()
                        .sorted(Directory.SIBLING_ORDER)
                        .collect(Collectors.groupingBy(Association::user));
                yield records.users().stream()
                        .filter(filter::selects)
                        .sorted(Comparator.comparing(AccountUser::name))
                        .flatMap(user -> lines(user.name(), null, user, places));
            }
            case ASSOCIATION -> associations().map(each -> line(each.account(), null, null, each));
            case CLUSTER -> Stream.of(line(desk.clusterName(), null, null, directory.root()));
            case QOS ->
                records.qos().stream()
                        .filter(filter::selects)
                        .sorted(Comparator.comparingInt(Qos::id))
                        .map(qos -> new AccountFields.Line(qos.name(), null, null, null, qos, null));
            case TRES ->
                TresList.of(desk.config()).stream()
                        .filter(tres -> filter.allows(Filter.By.TYPE, tres.type())
                                && filter.allows(Filter.By.NAME, tres.name())
                                && filter.allows(Filter.By.ID, Integer.toString(tres.id())))
                        .map(tres -> new AccountFields.Line(tres.name(), null, null, null, null, tres));
            case COORDINATOR -> Stream.empty();
        };
    }

    /** As in Slurm, withassoc lists even a user or an account none of whose associations is selected. */
    private Stream<AccountFields.Line> lines(
            String name, @Nullable Account account, @Nullable AccountUser user, Map<String, List<Association>> places) {
        List<Association> own = places.getOrDefault(name, List.of());
        boolean withAssociations = switches.contains(Switch.WITH_ASSOCIATIONS);
        if (withAssociations && !own.isEmpty()) return own.stream().map(each -> line(name, account, user, each));
        boolean leftOut = !withAssociations && own.isEmpty() && filter.narrowsAssociations();
        return leftOut ? Stream.empty() : Stream.of(line(name, account, user, null));
    }

    private AccountFields.Line line(
            String name, @Nullable Account account, @Nullable AccountUser user, @Nullable Association association) {
        boolean asItIs = association == null || switches.contains(Switch.OWN_VALUES);
        return new AccountFields.Line(
                name,
                account,
                user,
                asItIs ? association : directory.effective(Objects.requireNonNull(association)),
                null,
                null);
    }

    private Stream<Association> associations() {
        return directory.subtree(directory.root()).stream()
                .filter(each -> filter.selects(each, directory, switches.contains(Switch.WITH_SUB_ACCOUNTS)))
                .filter(each -> !switches.contains(Switch.ONLY_DEFAULTS)
                        || (!each.isAccount()
                                && directory.defaultAccount(each.user()).equals(each.account())));
    }
}
