package sluice.cli.accounts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.cli.scontrol.Keywords;
import sluice.model.account.Directory;
import sluice.model.account.Qos;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Preemption;
import sluice.model.job.Standing;
import sluice.model.time.Durations;

/** The {@code KEY=VALUE} words of {@code add qos} and {@code modify qos}. */
final class QosAssignments {
    private interface Key {
        Qos apply(Qos qos, Word word);
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add("D|escriptions", (qos, word) -> qos.withDescription(word.lowerCase()))
            .add("Pri|ority", (qos, word) -> qos.withPriority(word.clears() ? 0 : word.number(Standing.MAX_PRIORITY)))
            .add("F|lags", (qos, word) -> qos.withFlags(Set.copyOf(word.appliedTo(qos.flags(), flags(word)))))
            .add("Gra|ceTime", (qos, word) -> qos.withGraceTime(graceTime(word)))
            .add(
                    "Pre|empt",
                    (qos, word) ->
                            qos.withPreempt(word.appliedTo(qos.preempt(), word.clears() ? List.of() : word.names())))
            .add("PreemptM|ode", QosAssignments::preemptMode)
            .add(
                    "PreemptE|xemptTime",
                    (qos, word) -> qos.withPreemptExemptTime(word.clears() ? null : Durations.parse(word.plain())))
            .add("UsageF|actor", (qos, word) -> qos.withUsageFactor(word.clears() ? 1 : factor(word)))
            .add("LimitF|actor", (qos, word) -> qos.withLimitFactor(word.clears() ? null : factor(word)))
            .add("UsageT|hreshold", (qos, word) -> {
                if (word.clears()) return qos;
                throw Desk.unsupported("UsageThreshold", "Fair-share lowers a job's priority, and never holds it.");
            });

    private static final Keywords<Boolean> RAW_USAGE = new Keywords<Boolean>().add("RawU|sage", true);

    private final List<Word> words = new ArrayList<>();
    private final ClusterConfig config;

    boolean clearsUsage;

    QosAssignments(List<Word> given, ClusterConfig config) {
        this.config = config;
        for (Word word : given) {
            if (word.isBare()) throw word.unknownOption();
            if (RAW_USAGE.find(word.key()).isPresent()) clearsUsage = Assignments.isZero(word);
            else words.add(word);
        }
        // So that a bad word is named even if no QOS matches.
        applyTo(Qos.named(""));
    }

    Qos applyTo(Qos qos) {
        Qos changed = qos;
        for (Word word : words)
            changed = KEYS.find(word.key()).orElse(this::limit).apply(changed, word);
        return changed;
    }

    private Qos limit(Qos qos, Word word) {
        LimitKey key =
                LimitKey.find(word.key()).orElseThrow(word::unknownOption).forQos();
        return qos.withCaps(key.read(word, config).apply(qos.caps()));
    }

    private static List<Qos.Flag> flags(Word word) {
        if (word.clears()) return List.of();
        return word.names().stream()
                .map(name -> Arrays.stream(Qos.Flag.values())
                        .filter(flag -> Directory.canonical(flag.text()).startsWith(name))
                        .findFirst()
                        .orElseThrow(() -> word.invalid(
                                "The flags that Sluice has are " + text(List.of(Qos.Flag.values())) + ".")))
                .toList();
    }

    static String text(Collection<Qos.Flag> flags) {
        return flags.stream().map(Qos.Flag::text).sorted().collect(Collectors.joining(","));
    }

    /** A bare number is seconds. */
    private static Duration graceTime(Word word) {
        if (word.clears()) return Duration.ZERO;
        return word.plain().contains(":")
                ? Durations.parse(word.plain())
                : Duration.ofSeconds(word.number(Integer.MAX_VALUE));
    }

    /** GANG is the cluster's to turn on, and means nothing here. */
    private static Qos preemptMode(Qos qos, Word word) {
        Qos changed = qos.withPreemptMode(null).withPreemptsWithin(false);
        for (String mode : word.clears() ? List.<String>of() : word.names()) {
            changed = switch (mode) {
                case "off", "cluster", "gang" -> changed;
                case "within" -> changed.withPreemptsWithin(true);
                case "cancel", "requeue", "suspend" ->
                    changed.withPreemptMode(Preemption.Mode.valueOf(mode.toUpperCase(Locale.ROOT)));
                default -> throw word.invalid("Give Cluster, Cancel, Requeue or Suspend, and perhaps Within.");
            };
        }
        return changed;
    }

    private static double factor(Word word) {
        if (word.plain().matches("\\d{1,6}(\\.\\d*)?|\\.\\d+")) return Double.parseDouble(word.plain());
        throw word.invalid("Give a number such as 0.5, or -1 to clear it.");
    }
}
