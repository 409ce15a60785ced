package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.report.Field;
import sluice.cli.report.FieldTable;
import sluice.model.account.Account;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Qos;
import sluice.model.config.Preemption;
import sluice.model.time.Durations;

/** The columns of {@code sacctmgr show}. Each is empty in a row that lacks its record. */
final class AccountFields {
    /** Slurm's number for the protocol of the version that is spoken. */
    private static final String RPC_VERSION = "10496";

    /** A line of any listing. Its association has what it inherits, unless that was turned off. */
    record Line(
            String name,
            @Nullable Account account,
            @Nullable AccountUser user,
            @Nullable Association association,
            @Nullable Qos qos,
            TresList.@Nullable Item tres) {}

    private final Directory directory;
    private final Map<String, List<String>> coordinated;
    private final String cluster;
    private final @Nullable Set<Holder> tree;

    private AccountFields(Directory directory, String cluster, @Nullable Set<Holder> tree) {
        this.directory = directory;
        coordinated = directory.accountsByCoordinator();
        this.cluster = cluster;
        this.tree = tree;
    }

    /** For a tree, the associations that it shows: as in Slurm, a row is indented only beneath one of those. */
    static FieldTable<Line> table(Directory directory, String cluster, @Nullable Set<Holder> tree) {
        var own = new AccountFields(directory, cluster, tree);
        var fields = new ArrayList<>(own.general());
        fields.addAll(own.ofAssociations());
        fields.addAll(ofQos());
        for (LimitKey key : LimitKey.ALL)
            fields.add(field(key.name(), key.heading(), key.width(), line -> limit(key, line)));
        // So that a whole name wins over the longer ones that it begins.
        fields.sort(Comparator.comparingInt(field -> field.name().length()));
        return new FieldTable<>(fields, name -> Exit.verbatim(1, "Unknown field '" + name + "'"));
    }

    private List<Field<Line>> general() {
        return List.of(
                field("Names", "Name", 10, Line::name),
                field("Accounts", "Account", tree != null ? -20 : 10, this::account),
                field("Acct", "Account", tree != null ? -20 : 10, this::account),
                field(
                        "Users",
                        "User",
                        10,
                        line -> first(of(line.user(), AccountUser::name), of(line.association(), Association::user))),
                field(
                        "AdminLevel",
                        "Admin",
                        9,
                        line -> of(line.user(), user -> user.adminLevel().text())),
                field("DefaultAccount", "Def Acct", 10, line -> of(line.user(), AccountUser::defaultAccount)),
                field("DefaultWCKey", "Def WCKey", 10, _ -> ""),
                field(
                        "Description",
                        "Descr",
                        20,
                        line -> first(of(line.account(), Account::description), of(line.qos(), Qos::description))),
                field("Organization", "Org", 20, line -> of(line.account(), Account::organization)),
                field("Coordinators", "Coord Accounts", 20, this::coordination),
                field(
                        "Priority",
                        "Priority",
                        10,
                        line -> first(of(line.association(), Association::priority), of(line.qos(), Qos::priority))),
                field(
                        "ID",
                        "ID",
                        6,
                        line -> first(
                                of(line.association(), Association::id),
                                first(of(line.qos(), Qos::id), of(line.tres(), TresList.Item::id)))),
                field("Type", "Type", 8, line -> of(line.tres(), TresList.Item::type)),
                field("ControlHost", "ControlHost", 15, _ -> ""),
                field("ControlPort", "ControlPort", 12, _ -> "0"),
                field("RPC", "RPC", 5, _ -> RPC_VERSION));
    }

    private List<Field<Line>> ofAssociations() {
        Function<Association, @Nullable Object> shares =
                each -> each.shares() == Association.PARENT_SHARES ? "parent" : Integer.toString(each.shares());
        return List.of(
                ofAssociation("Clusters", "Cluster", 10, _ -> cluster),
                ofAssociation("Partitions", "Partition", 10, Association::partition),
                ofAssociation("Shares", "Share", 9, shares),
                ofAssociation("Fairshare", "Share", 9, shares),
                ofAssociation("Parent", "ParentName", 10, Association::parent),
                ofAssociation("ParentName", "ParentName", 10, Association::parent),
                ofAssociation(
                        "ParentID",
                        "ParentID",
                        8,
                        each -> directory
                                .orImplied(Holder.account(each.above()))
                                .id()),
                ofAssociation("Lineage", "Lineage", -20, this::lineage),
                ofAssociation("QOSLevel", "QOS", 20, each -> String.join(",", each.qos())),
                ofAssociation("DefaultQOS", "Def QOS", 9, Association::defaultQos));
    }

    private static List<Field<Line>> ofQos() {
        return List.of(
                ofQos("GraceTime", 10, qos -> Durations.padded(qos.graceTime())),
                ofQos("Preempt", 10, qos -> String.join(",", new TreeSet<>(qos.preempt()))),
                ofQos("PreemptExemptTime", 19, qos -> of(qos.preemptExemptTime(), Durations::padded)),
                ofQos("PreemptMode", 11, AccountFields::preemptMode),
                ofQos("Flags", 40, qos -> QosAssignments.text(qos.flags())),
                ofQos("UsageFactor", 11, qos -> decimal(qos.usageFactor())),
                ofQos("LimitFactor", 11, qos -> of(qos.limitFactor(), AccountFields::decimal)),
                field("UsageThreshold", "UsageThres", 10, _ -> ""));
    }

    private String account(Line line) {
        Association association = line.association();
        if (association == null) return of(line.account(), Account::name);
        Set<Holder> shown = tree;
        if (shown == null) return association.account();
        long depth = directory.lineage(association).stream()
                .skip(1)
                .takeWhile(level -> shown.contains(level.holder()))
                .count();
        return " ".repeat((int) depth) + association.account();
    }

    private String lineage(Association association) {
        return directory.lineage(association).reversed().stream()
                .map(level -> level.isRoot() ? "" : level.isAccount() ? level.account() : "0-" + level.user())
                .collect(Collectors.joining("/", "", "/"));
    }

    /** An account's coordinators, or the accounts that a user coordinates; those that follow from the tree too. */
    private String coordination(Line line) {
        AccountUser user = line.user();
        Account account = line.account();
        Stream<String> names = Stream.empty();
        if (user != null) {
            names = coordinated.getOrDefault(user.name(), List.of()).stream()
                    .flatMap(name -> directory.subtree(directory.orImplied(Holder.account(name))).stream())
                    .map(Association::account);
        } else if (account != null) {
            names = directory.lineage(directory.orImplied(Holder.account(account.name()))).stream()
                    .flatMap(level ->
                            Objects.requireNonNull(directory.account(level.account())).coordinators().stream());
        }
        return names.distinct().sorted().collect(Collectors.joining(","));
    }

    private static String preemptMode(Qos qos) {
        String mode = Directory.canonical(of(qos.preemptMode(), Preemption.Mode::name));
        if (qos.preemptsWithin()) return mode.isEmpty() ? "within" : "within," + mode;
        return first(mode, "cluster");
    }

    private static String limit(LimitKey key, Line line) {
        return first(
                of(line.association(), each -> key.show(each.caps())),
                of(line.qos(), qos -> key.forQos().show(qos.caps())));
    }

    private static String decimal(double value) {
        return String.format(Locale.ROOT, "%.6f", value);
    }

    private static Field<Line> ofAssociation(
            String name, String heading, int width, Function<Association, @Nullable Object> cell) {
        return field(name, heading, width, line -> of(line.association(), cell));
    }

    private static Field<Line> ofQos(String name, int width, Function<Qos, @Nullable Object> cell) {
        return field(name, name, width, line -> of(line.qos(), cell));
    }

    private static Field<Line> field(String name, String heading, int width, Function<Line, String> cell) {
        return Field.text(name, width, cell).headed(heading);
    }

    private static <T> String of(@Nullable T record, Function<T, @Nullable Object> part) {
        return record == null ? "" : Objects.toString(part.apply(record), "");
    }

    private static String first(String one, String otherwise) {
        return one.isEmpty() ? otherwise : one;
    }
}
