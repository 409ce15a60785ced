package sluice.cli.accounts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import sluice.cli.command.Exit;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Caps;
import sluice.model.account.Directory;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;
import sluice.model.time.Durations;

/** {@code sacctmgr dump}: the tree in Slurm's flat file, after the QOS that it may name. */
final class Dumping {
    private static final int PRIVATE_FILE = 0600;

    private final Directory directory;
    private final Map<String, List<String>> coordinated;
    private final StringBuilder text = new StringBuilder(
            "# For sacctmgr load. A Parent line names the account that the lines after it belong to.\n");

    private Dumping(Directory directory) {
        this.directory = directory;
        coordinated = directory.accountsByCoordinator();
    }

    static void dump(Desk desk, List<Word> words) {
        if (!desk.context.cluster().caller().administrator())
            throw new Refused(Code.ACCESS_DENIED, "Only an administrator may dump the accounts.", "Ask one.");
        String file = desk.clusterName() + ".cfg";
        var filter = new Filter(Entity.CLUSTER);
        for (Word word : words) {
            if (!word.isBare() && Loading.FILE.find(word.key()).isPresent()) file = word.value();
            else filter.read(List.of(word));
        }
        if (!filter.selects(desk.config()))
            throw Exit.verbatim(1, " The only cluster here is " + desk.clusterName() + ".");
        String text = text(new Directory(desk.context.cluster().accounts()), desk.clusterName());
        try {
            desk.context.terminal().writeFile(file, Text.encode(text), Terminal.WriteMode.TRUNCATE, PRIVATE_FILE);
        } catch (CallerFileException failure) {
            throw Exit.error(1, "Can't open file " + file + ": " + failure.getMessage());
        }
    }

    static String text(Directory directory, String cluster) {
        var dumping = new Dumping(directory);
        for (Qos qos : directory.records().qos()) {
            if (!AccountRecords.BUILT_IN.qos().contains(qos)) dumping.line("QOS", qos.name(), settings(qos));
        }
        dumping.line("Cluster", cluster, settings(directory.root()));
        for (Association parent : directory.subtree(directory.root())) {
            List<Association> children = directory.children(parent);
            if (!children.isEmpty()) dumping.line("Parent", parent.account(), List.of());
            children.forEach(dumping::child);
        }
        return dumping.text.toString();
    }

    private void child(Association association) {
        var settings = new ArrayList<String>();
        if (association.isAccount()) {
            Account account = Objects.requireNonNull(directory.account(association.account()));
            addText(settings, "Description", account.description());
            addText(settings, "Organization", account.organization());
        } else {
            AccountUser user = Objects.requireNonNull(directory.user(association.user()));
            addText(settings, "Partition", association.partition());
            addText(settings, "DefaultAccount", user.defaultAccount());
            if (user.adminLevel() != AccountUser.AdminLevel.NONE)
                addText(settings, "AdminLevel", user.adminLevel().text());
            addText(settings, "Coordinator", String.join(",", coordinated.getOrDefault(user.name(), List.of())));
        }
        settings.addAll(settings(association));
        line(
                association.isAccount() ? "Account" : "User",
                association.isAccount() ? association.account() : association.user(),
                settings);
    }

    private static List<String> settings(Association association) {
        var settings = new ArrayList<String>();
        addText(settings, "DefaultQOS", Objects.requireNonNullElse(association.defaultQos(), ""));
        settings.add("Fairshare=" + association.shares());
        addLimits(settings, association.caps());
        if (association.priority() != null) settings.add("Priority=" + association.priority());
        addText(settings, "QOS", String.join(",", association.qos()));
        return settings;
    }

    private static List<String> settings(Qos qos) {
        var settings = new ArrayList<String>();
        addText(settings, "Description", qos.description());
        addText(settings, "Flags", QosAssignments.text(qos.flags()));
        if (!qos.graceTime().isZero())
            settings.add("GraceTime=" + qos.graceTime().toSeconds());
        addLimits(settings, qos.caps());
        addText(settings, "Preempt", String.join(",", qos.preempt()));
        addText(
                settings,
                "PreemptMode",
                Objects.toString(qos.preemptMode(), "") + (qos.preemptsWithin() ? ",WITHIN" : ""));
        Duration exempt = qos.preemptExemptTime();
        if (exempt != null) addText(settings, "PreemptExemptTime", Durations.padded(exempt));
        settings.add("Priority=" + qos.priority());
        settings.add(String.format(Locale.ROOT, "UsageFactor=%f", qos.usageFactor()));
        if (qos.limitFactor() != null) settings.add(String.format(Locale.ROOT, "LimitFactor=%f", qos.limitFactor()));
        return settings;
    }

    /** Numbers are written whole, memory in MiB and time in minutes, so that nothing is lost to rounding. */
    private static void addLimits(List<String> settings, Caps caps) {
        for (Limit limit : Limit.values()) {
            String value = caps.of(limit).stream()
                    .map(cap -> (limit.isPerTres() ? cap.tres() + "=" : "") + cap.value())
                    .collect(Collectors.joining(","));
            if (value.contains(":")) addText(settings, limit.longName(), value);
            else if (!value.isEmpty()) settings.add(limit.longName() + "=" + value);
        }
    }

    /** The format has no escapes, so a text with both kinds of quote keeps only one. */
    private static void addText(List<String> settings, String key, String value) {
        if (value.isEmpty()) return;
        settings.add(key + "=" + (value.contains("'") ? '"' + value.replace('"', '\'') + '"' : "'" + value + "'"));
    }

    private void line(String title, String name, List<String> settings) {
        text.append(title).append(" - '").append(name).append('\'');
        settings.forEach(setting -> text.append(':').append(setting));
        text.append('\n');
    }
}
