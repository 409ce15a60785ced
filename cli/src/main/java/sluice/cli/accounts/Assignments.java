package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.cli.scontrol.Keywords;
import sluice.model.account.Account;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Caps;
import sluice.model.account.Qos;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Labels;
import sluice.model.job.Standing;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** The {@code KEY=VALUE} words of an add, a modify or a line of a dump, read into changes for each kind of record. */
final class Assignments {
    enum Subject {
        ACCOUNT,
        USER,
        CLUSTER
    }

    private interface Key {
        void read(Assignments into, Word word);
    }

    private static final Keywords<Key> OF_ACCOUNTS = new Keywords<Key>()
            .add(
                    "Des|criptions",
                    (a, word) -> a.accountChanges.add(account -> account.withDescription(word.lowerCase())))
            .add(
                    "O|rganizations",
                    (a, word) -> a.accountChanges.add(account -> account.withOrganization(word.lowerCase())))
            .add("Pa|rentName", (a, word) -> a.parent = word.lowerCase());

    private static final Keywords<Key> OF_USERS = new Keywords<Key>()
            .add("Ad|minLevel", (a, word) -> a.adminLevel = adminLevel(word))
            .add("DefaultA|ccount", (a, word) -> a.defaultAccount = word.lowerCase());

    private static final Keywords<Key> OF_ASSOCIATIONS = new Keywords<Key>()
            .add("Fa|irshare Sh|ares", Assignments::shares)
            .add("Pr|iority", Assignments::priority)
            .add("DefaultQ|OS DefQ|OS", Assignments::defaultQos)
            .add("Q|osLevel", Assignments::qos)
            .add("RawU|sage", (a, word) -> a.clearsUsage = isZero(word));

    private final Draft draft;
    private final List<UnaryOperator<Account>> accountChanges = new ArrayList<>();
    private final List<UnaryOperator<Association>> associationChanges = new ArrayList<>();

    @Nullable
    String parent;

    @Nullable
    String defaultAccount;

    AccountUser.@Nullable AdminLevel adminLevel;
    boolean clearsUsage;

    Assignments(Subject subject, List<Word> words, Draft draft, ClusterConfig config) {
        this.draft = draft;
        for (Word word : words) {
            if (word.isBare()) throw word.unknownOption();
            Optional<Key> key = switch (subject) {
                case ACCOUNT -> OF_ACCOUNTS.find(word.key());
                case USER -> OF_USERS.find(word.key());
                case CLUSTER -> Optional.empty();
            };
            key = key.or(() -> OF_ASSOCIATIONS.find(word.key()));
            if (key.isPresent()) {
                key.get().read(this, word);
                continue;
            }
            UnaryOperator<Caps> change = LimitKey.find(word.key())
                    .filter(limit -> limit.limit().suitsAssociations())
                    .orElseThrow(word::unknownOption)
                    .read(word, config);
            associationChanges.add(association -> association.withCaps(change.apply(association.caps())));
        }
    }

    boolean changesAccounts() {
        return !accountChanges.isEmpty();
    }

    boolean changesUsers() {
        return defaultAccount != null || adminLevel != null;
    }

    boolean changesAssociations() {
        return !associationChanges.isEmpty() || parent != null;
    }

    Account applyTo(Account account) {
        Account changed = account;
        for (UnaryOperator<Account> change : accountChanges) changed = change.apply(changed);
        return changed;
    }

    AccountUser applyTo(AccountUser user) {
        return new AccountUser(
                user.name(),
                Objects.requireNonNullElse(defaultAccount, user.defaultAccount()),
                Objects.requireNonNullElse(adminLevel, user.adminLevel()));
    }

    Association applyTo(Association association) {
        Association changed = parent != null && association.isAccount() ? association.withParent(parent) : association;
        for (UnaryOperator<Association> change : associationChanges) changed = change.apply(changed);
        return changed;
    }

    static AccountUser.AdminLevel adminLevel(Word word) {
        return new Keywords<AccountUser.AdminLevel>()
                .add("N|one", AccountUser.AdminLevel.NONE)
                .add("O|perator", AccountUser.AdminLevel.OPERATOR)
                .add("A|dministrator S|uperUser", AccountUser.AdminLevel.ADMINISTRATOR)
                .find(word.plain())
                .orElseThrow(() -> word.invalid("Give None, Operator or Administrator."));
    }

    static boolean isZero(Word word) {
        if (word.plain().equals("0")) return true;
        throw word.invalid("Usage can only be cleared, with RawUsage=0.");
    }

    private String knownQos(String name) {
        if (draft.qos(name) != null) return name;
        String valid = draft.records().qos().stream().map(Qos::name).collect(Collectors.joining(","));
        throw new Refused(Code.BAD_VALUE, "You gave a bad qos '" + name + "'.", "Valid QOS's are " + valid);
    }

    private void shares(Word word) {
        int shares = word.clears()
                ? 1
                : word.plain().equalsIgnoreCase("parent")
                        ? Association.PARENT_SHARES
                        : (int) word.number(Integer.MAX_VALUE);
        associationChanges.add(association -> association.withShares(shares));
    }

    private void priority(Word word) {
        Long priority = word.clears() ? null : word.number(Standing.MAX_PRIORITY);
        associationChanges.add(association -> association.withPriority(priority));
    }

    private void defaultQos(Word word) {
        String name = word.clears() ? null : knownQos(word.lowerCase());
        associationChanges.add(association -> association.withDefaultQos(name));
    }

    /** A sign may come with the operator, as in {@code qos+=a}, or with each name, as in {@code qos=+a,-b}. */
    private void qos(Word word) {
        if (word.clears()) {
            associationChanges.add(each -> each.withQos(each.isRoot() ? List.of(Labels.DEFAULT_QOS) : List.of()));
            return;
        }
        String sign = word.operator() == Word.Operator.ADD ? "+" : word.operator() == Word.Operator.REMOVE ? "-" : "";
        List<String> items = word.names().stream().map(name -> sign + name).toList();
        items.forEach(item -> knownQos(Association.unsigned(item)));
        List<String> plain =
                items.stream().filter(Assignments::isPlain).sorted().toList();
        if (!plain.isEmpty()) associationChanges.add(association -> association.withQos(plain));
        for (String item : items) {
            if (!isPlain(item))
                associationChanges.add(association -> association.withQos(amended(association.qos(), item)));
        }
    }

    /** A list of its own stays one, and goes on hiding its parent's even when it has lost its last name. */
    private static List<String> amended(List<String> list, String signed) {
        String name = Association.unsigned(signed);
        boolean ownList = list.stream().anyMatch(Assignments::isPlain);
        var next = new ArrayList<>(list);
        next.removeIf(item -> Association.unsigned(item).equals(name));
        if (!ownList) next.add(signed);
        else if (signed.startsWith("+")) next.add(name);
        else if (next.stream().noneMatch(Assignments::isPlain)) next.addAll(List.of(name, signed));
        return next;
    }

    private static boolean isPlain(String item) {
        return Association.unsigned(item).equals(item);
    }
}
