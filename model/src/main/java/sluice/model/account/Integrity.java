package sluice.model.account;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import sluice.model.event.Entry;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Tres;
import sluice.model.text.Excerpt;

/** What must hold of the account records after every change. */
public final class Integrity {
    public static final int MAX_RECORDS = 500_000;
    public static final int MAX_DEPTH = 32;
    public static final int MAX_NAME_LENGTH = 128;
    public static final int MAX_TEXT_LENGTH = 1_024;
    public static final int MAX_LIST_LENGTH = 1_024;

    /** The characters left out part the fields of lists, tables and dumps. */
    private static final Pattern NAME = Pattern.compile("[^\\p{Cntrl},/|:='\"+-][^\\p{Cntrl},/|:='\"]*");

    private final Directory directory;

    private Integrity(Directory directory) {
        this.directory = directory;
    }

    /** Throws {@link Refused} with the first fault. */
    public static Directory check(AccountRecords records) {
        if (records.size() > MAX_RECORDS)
            throw overLimit("A cluster may have " + MAX_RECORDS + " accounts, users, associations and QOS.");
        var integrity = new Integrity(new Directory(records));
        for (Entry builtIn : AccountRecords.BUILT_IN.entries()) {
            if (integrity.directory.current(builtIn) == null)
                throw invalid("The account root, its user root and the QOS normal cannot be deleted.", "");
        }
        records.accounts().forEach(integrity::checkAccount);
        records.users().forEach(integrity::checkUser);
        records.qos().forEach(integrity::checkQos);
        records.associations().forEach(integrity::checkPlace);
        records.associations().forEach(integrity::checkSettings);
        return integrity.directory;
    }

    /** Only that the associations form a tree, which holds even of those that PrivateData leaves a caller. */
    public static Directory checkTree(AccountRecords records) {
        var integrity = new Integrity(new Directory(records));
        records.associations().forEach(integrity::checkPlace);
        return integrity.directory;
    }

    private void checkAccount(Account account) {
        checkName(account.name());
        checkText(account.description());
        checkText(account.organization());
        if (directory.association(Holder.account(account.name())) == null)
            throw missing("association of account", account.name());
        checkLength(account.coordinators());
        for (String user : account.coordinators()) if (directory.user(user) == null) throw missing("user", user);
    }

    private void checkUser(AccountUser user) {
        checkName(user.name());
        if (!user.defaultAccount().isEmpty() && directory.account(user.defaultAccount()) == null)
            throw missing("account", user.defaultAccount());
    }

    private void checkQos(Qos qos) {
        checkName(qos.name());
        checkText(qos.description());
        checkCaps(qos.caps(), Limit::suitsQos, "a QOS");
        checkLength(qos.preempt());
        if (!isFactor(qos.usageFactor()) || !isFactor(Objects.requireNonNullElse(qos.limitFactor(), 1.0)))
            throw invalid("A factor of QOS " + qos.name() + " is not a number from 0 to a million.", "");
        var reached = new HashSet<String>();
        var ahead = new ArrayDeque<>(qos.preempt());
        while (!ahead.isEmpty()) {
            String name = ahead.pop();
            Qos next = directory.qos(name);
            if (next == null) throw missing("QOS", name);
            if (name.equals(qos.name())) {
                throw invalid(
                        "QOS Preemption loop detected: " + name + " would preempt itself.",
                        "Take one QOS out of a Preempt list.");
            }
            if (reached.add(name)) ahead.addAll(next.preempt());
        }
    }

    private void checkPlace(Association association) {
        Account account = directory.account(association.account());
        if (account == null || !account.name().equals(association.account()))
            throw missing("account", association.account());
        if (!association.partition().isEmpty()) checkName(association.partition());
        if (!association.isAccount()) {
            AccountUser user = directory.user(association.user());
            if (user == null || !user.name().equals(association.user())) throw missing("user", association.user());
            return;
        }
        if (!association.partition().isEmpty()) throw invalid("Only a user's association may have a partition.", "");
        if (association.isRoot() && !association.parent().isEmpty())
            throw invalid("The account root cannot have a parent.", "");
        Association level = association;
        for (int depth = 0; !level.isRoot(); depth++) {
            if (depth == MAX_DEPTH) throw overLimit("Accounts may be " + MAX_DEPTH + " deep.");
            Association above = directory.association(Holder.account(level.parent()));
            if (above == null) throw missing("account", level.parent());
            if (above.equals(association)) {
                throw invalid(
                        "Account " + association.account() + " would be beneath itself.",
                        "Move its child elsewhere first.");
            }
            level = above;
        }
    }

    private void checkSettings(Association association) {
        checkCaps(association.caps(), Limit::suitsAssociations, "an association");
        checkLength(association.qos());
        if (association.shares() < 0) throw invalid("Fairshare cannot be negative.", "");
        for (String item : association.qos()) {
            String name = Association.unsigned(item);
            if (directory.qos(name) == null) throw missing("QOS", name);
        }
        String defaultQos = association.defaultQos();
        if (defaultQos != null && directory.qos(defaultQos) == null) throw missing("QOS", defaultQos);
    }

    private static void checkCaps(Caps caps, Predicate<Limit> suits, String owner) {
        checkLength(caps.all());
        for (Cap cap : caps.all()) {
            if (!suits.test(cap.limit()))
                throw invalid(cap.limit().longName() + " is not a limit of " + owner + ".", "");
            checkText(cap.tres());
            boolean named = !cap.tres().isEmpty() && Amounts.typeOf(cap.tres()) != Tres.Type.ENERGY;
            if (cap.value() < 0 || cap.limit().isPerTres() != named)
                throw invalid("The value of " + cap.limit().longName() + " is not valid.", "");
        }
    }

    private static boolean isFactor(double value) {
        return value >= 0 && value <= 1e6;
    }

    private static void checkName(String name) {
        if (name.length() > MAX_NAME_LENGTH) throw overLimit("A name may have " + MAX_NAME_LENGTH + " characters.");
        if (!NAME.matcher(name).matches() || !name.equals(Directory.canonical(name))) {
            throw invalid(
                    Excerpt.of(name) + " cannot be a name.",
                    "Leave out , / | : = and quotes, and begin with neither + nor -.");
        }
    }

    private static void checkText(String text) {
        if (text.length() > MAX_TEXT_LENGTH)
            throw overLimit("A description may have " + MAX_TEXT_LENGTH + " characters.");
        if (text.chars().anyMatch(Character::isISOControl))
            throw invalid("A description cannot hold control characters.", "");
    }

    private static void checkLength(List<?> list) {
        if (list.size() > MAX_LIST_LENGTH) throw overLimit("A list may have " + MAX_LIST_LENGTH + " items.");
    }

    private static Refused missing(String kind, String name) {
        return invalid("There is no " + kind + " " + Excerpt.of(name) + ".", "Add it first.");
    }

    private static Refused invalid(String cause, String remedy) {
        return new Refused(Code.BAD_VALUE, cause, remedy);
    }

    private static Refused overLimit(String cause) {
        return new Refused(Code.OVER_LIMIT, cause, "");
    }
}
