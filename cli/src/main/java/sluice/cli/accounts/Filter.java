package sluice.cli.accounts;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sluice.cli.command.Exit;
import sluice.cli.scontrol.Keywords;
import sluice.model.account.Account;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Qos;
import sluice.model.config.ClusterConfig;

/** The conditions after {@code where}, or after the entity. A list that is not given selects all. */
final class Filter {
    enum By {
        ACCOUNT,
        USER,
        PARTITION,
        CLUSTER,
        QOS,
        DEFAULT_QOS,
        PARENT,
        DEFAULT_ACCOUNT,
        ADMIN_LEVEL,
        DESCRIPTION,
        ORGANIZATION,
        ID,
        TYPE,
        NAME
    }

    private static final Keywords<By> KEYS = new Keywords<By>()
            .add("Ac|counts Acct", By.ACCOUNT)
            .add("U|sers", By.USER)
            .add("Part|itions", By.PARTITION)
            .add("Pare|nts", By.PARENT)
            .add("C|lusters", By.CLUSTER)
            .add("Q|osLevel", By.QOS)
            .add("DefaultQ|OS", By.DEFAULT_QOS)
            .add("DefaultA|ccounts", By.DEFAULT_ACCOUNT)
            .add("Ad|minLevel", By.ADMIN_LEVEL)
            .add("Des|criptions", By.DESCRIPTION)
            .add("O|rganizations", By.ORGANIZATION)
            .add("Id|s", By.ID)
            .add("Ty|pes", By.TYPE)
            .add("N|ames", By.NAME);

    private final Entity entity;
    private final Map<By, Set<String>> lists = new EnumMap<>(By.class);

    Filter(Entity entity) {
        this.entity = entity;
    }

    static Optional<By> keyOf(Word word) {
        return word.isBare() ? Optional.of(By.NAME) : KEYS.find(word.key());
    }

    Filter read(List<Word> words) {
        for (Word word : words) {
            if (word.text().equalsIgnoreCase("where")) continue;
            By by = keyOf(word).orElseThrow(() -> unknown(word));
            if (by == By.NAME) by = nameKey();
            // A condition that was passed over would select more than was meant, for a delete too.
            if (by != By.CLUSTER && !suits(by)) throw unknown(word);
            Set<String> list = lists.computeIfAbsent(by, _ -> new LinkedHashSet<>());
            if (by == By.ADMIN_LEVEL) list.add(Assignments.adminLevel(word).name());
            // An empty value selects what has none, and never everything: a script's variable may be unset.
            else list.addAll(word.names().isEmpty() ? List.of("") : word.names());
        }
        return this;
    }

    /** Whether it has a condition besides the cluster. */
    boolean picksAmong() {
        return lists.keySet().stream().anyMatch(by -> by != By.CLUSTER);
    }

    boolean has(By by) {
        return lists.containsKey(by);
    }

    List<String> list(By by) {
        return List.copyOf(lists.getOrDefault(by, Set.of()));
    }

    /** Whether it picks among a user's or an account's associations, and not only among the users or accounts. */
    boolean narrowsAssociations() {
        return Stream.of(
                        entity == Entity.USER ? By.ACCOUNT : By.USER,
                        By.PARTITION,
                        By.QOS,
                        By.DEFAULT_QOS,
                        By.PARENT,
                        By.ID)
                .anyMatch(this::has);
    }

    /** Without a slurm.conf, this cluster stands in for whichever a script names. */
    boolean selects(ClusterConfig cluster) {
        return cluster.detected()
                || allows(By.CLUSTER, Directory.canonical(cluster.name()))
                || allows(By.CLUSTER, "all");
    }

    boolean selects(Account account) {
        return allows(By.ACCOUNT, account.name())
                && allows(By.DESCRIPTION, account.description())
                && allows(By.ORGANIZATION, account.organization());
    }

    boolean selects(AccountUser user) {
        return allows(By.USER, user.name())
                && allows(By.DEFAULT_ACCOUNT, user.defaultAccount())
                && allows(By.ADMIN_LEVEL, user.adminLevel().name());
    }

    boolean selects(Qos qos) {
        return allows(By.QOS, qos.name())
                && allows(By.DESCRIPTION, Directory.canonical(qos.description()))
                && allows(By.ID, Integer.toString(qos.id()));
    }

    boolean selects(Association association, Directory directory, boolean withSubAccounts) {
        boolean inAccount = withSubAccounts
                ? directory.lineage(association).stream().anyMatch(level -> allows(By.ACCOUNT, level.account()))
                : allows(By.ACCOUNT, association.account());
        if (!inAccount
                || !allows(By.USER, association.user())
                || !allows(By.PARTITION, association.partition())
                || !allows(By.PARENT, association.parent())
                || !allows(By.ID, Integer.toString(association.id()))) return false;
        if (!has(By.QOS) && !has(By.DEFAULT_QOS)) return true;
        Association effective = directory.effective(association);
        return allows(By.DEFAULT_QOS, Objects.requireNonNullElse(effective.defaultQos(), ""))
                && (!has(By.QOS) || effective.qos().stream().anyMatch(qos -> allows(By.QOS, qos)));
    }

    boolean allows(By by, String value) {
        Set<String> list = lists.get(by);
        return list == null || list.contains(value);
    }

    private boolean suits(By by) {
        boolean ofAssociation = EnumSet.of(By.ACCOUNT, By.USER, By.PARTITION, By.QOS, By.DEFAULT_QOS, By.PARENT, By.ID)
                .contains(by);
        return switch (entity) {
            case ACCOUNT -> ofAssociation || by == By.DESCRIPTION || by == By.ORGANIZATION;
            case USER -> ofAssociation || by == By.DEFAULT_ACCOUNT || by == By.ADMIN_LEVEL;
            case ASSOCIATION -> ofAssociation;
            case COORDINATOR -> by == By.ACCOUNT || by == By.USER;
            case QOS -> by == By.QOS || by == By.DESCRIPTION || by == By.ID;
            case TRES -> by == By.NAME || by == By.TYPE || by == By.ID;
            case CLUSTER -> false;
        };
    }

    private static Exit unknown(Word word) {
        return Exit.verbatim(1, " Unknown condition: " + word.text(), " Use keyword 'set' to modify value");
    }

    private By nameKey() {
        return switch (entity) {
            case ACCOUNT, ASSOCIATION -> By.ACCOUNT;
            case CLUSTER -> By.CLUSTER;
            case COORDINATOR, USER -> By.USER;
            case QOS -> By.QOS;
            case TRES -> By.NAME;
        };
    }
}
