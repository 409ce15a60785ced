package sluice.cli.accounts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.account.Amounts;
import sluice.model.account.Cap;
import sluice.model.account.Caps;
import sluice.model.account.Limit;
import sluice.model.config.ClusterConfig;
import sluice.model.gres.Gres;
import sluice.model.refusal.Refused;
import sluice.model.size.Sizes;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/**
 * A name by which a limit is set and shown.
 *
 * @param tres for an older name such as MaxCPUs, the one resource that it stands for; else empty
 */
record LimitKey(String name, String heading, int width, Limit limit, String tres) {
    private static final int SHORTEST_ABBREVIATION = 4;
    private static final Pattern NAMED_TRES = Pattern.compile("(gres|license)/[^\\s=]+");
    private static final Set<String> FIXED_TRES = Set.of(Amounts.CPU, Amounts.MEMORY, Amounts.NODE, Amounts.BILLING);

    /** The shortest first, so that a whole name wins over the longer ones that it begins. */
    static final List<LimitKey> ALL = all();

    private static List<LimitKey> all() {
        var keys = new ArrayList<LimitKey>();
        for (Limit limit : Limit.values()) {
            String heading = limit.heading();
            int width = limit.isPerTres() ? (limit == Limit.MAX_TRES_PER_NODE ? 14 : 13) : heading.length();
            String name = limit.longName();
            String initials = name.replace("PerJob", "PJ")
                    .replace("PerNode", "PN")
                    .replace("PerUser", "PU")
                    .replace("PerAccount", "PA");
            Stream.of(heading, name, initials, name.replace("Account", "Acct"), name.replace("PerJob", ""))
                    .distinct()
                    .forEach(each -> keys.add(new LimitKey(
                            each, heading, limit.measure() == Limit.Measure.WALL ? 11 : width, limit, "")));
        }
        older(keys, "GrpCPUs", 8, Limit.GRP_TRES, Amounts.CPU, "");
        older(keys, "GrpMem", 7, Limit.GRP_TRES, Amounts.MEMORY, "GrpMemory");
        older(keys, "GrpNodes", 8, Limit.GRP_TRES, Amounts.NODE, "");
        older(keys, "GrpCPUMins", 11, Limit.GRP_TRES_MINS, Amounts.CPU, "");
        older(keys, "GrpCPURunMins", 13, Limit.GRP_TRES_RUN_MINS, Amounts.CPU, "");
        older(keys, "MaxCPUs", 8, Limit.MAX_TRES, Amounts.CPU, "MaxCPUsPerJob");
        older(keys, "MaxNodes", 8, Limit.MAX_TRES, Amounts.NODE, "MaxNodesPerJob");
        older(keys, "MaxCPUMins", 11, Limit.MAX_TRES_MINS, Amounts.CPU, "MaxCPUMinsPerJob");
        older(keys, "MaxCPUsPU", 9, Limit.MAX_TRES_PER_USER, Amounts.CPU, "MaxCPUsPerUser");
        older(keys, "MaxNodesPU", 10, Limit.MAX_TRES_PER_USER, Amounts.NODE, "MaxNodesPerUser");
        older(keys, "MinCPUs", 8, Limit.MIN_TRES, Amounts.CPU, "MinCPUsPerJob");
        keys.sort(Comparator.comparingInt(key -> key.name().length()));
        return List.copyOf(keys);
    }

    private static void older(List<LimitKey> keys, String name, int width, Limit limit, String tres, String longName) {
        keys.add(new LimitKey(name, name, width, limit, tres));
        if (!longName.isEmpty()) keys.add(new LimitKey(longName, name, width, limit, tres));
    }

    static Optional<LimitKey> find(String word) {
        if (word.length() < SHORTEST_ABBREVIATION) return Optional.empty();
        return ALL.stream()
                .filter(key -> key.name().regionMatches(true, 0, word, 0, word.length()))
                .findFirst();
    }

    /** On a QOS, an association's own limits mean those for each user. */
    LimitKey forQos() {
        Limit meant = switch (limit) {
            case MAX_JOBS -> Limit.MAX_JOBS_PER_USER;
            case MAX_SUBMIT -> Limit.MAX_SUBMIT_PER_USER;
            case MAX_ACCRUE -> Limit.MAX_ACCRUE_PER_USER;
            default -> limit;
        };
        return new LimitKey(name, heading, width, meant, tres);
    }

    UnaryOperator<Caps> read(Word word, ClusterConfig config) {
        String value = word.plain();
        if (!limit.isPerTres() || !tres.isEmpty()) {
            var cap = new Cap(limit, tres, word.clears() ? -1 : amount(word, tres, value));
            return caps -> caps.with(cap);
        }
        if (word.clears())
            return caps -> new Caps(
                    caps.all().stream().filter(cap -> cap.limit() != limit).toList());
        var changes = new ArrayList<Cap>();
        for (String item : word.names()) {
            List<String> parts = Text.split(item, '=');
            if (parts.size() != 2) throw word.invalid("Write it as cpu=8,mem=16G,gres/gpu=1.");
            long amount = parts.getLast().equals("-1") ? -1 : amount(word, parts.getFirst(), parts.getLast());
            if (amount >= 0) checkTres(word, parts.getFirst(), config);
            changes.add(new Cap(limit, parts.getFirst(), amount));
        }
        return caps -> changes.stream().reduce(caps, Caps::with, (_, last) -> last);
    }

    String show(Caps caps) {
        List<Cap> set = caps.of(limit);
        if (limit.isPerTres() && tres.isEmpty()) {
            return set.stream()
                    .map(cap -> cap.tres() + "="
                            + (cap.tres().equals(Amounts.MEMORY)
                                    ? Sizes.formatMiB(cap.value())
                                    : Long.toString(cap.value())))
                    .sorted()
                    .collect(Collectors.joining(","));
        }
        return set.stream()
                .filter(cap -> cap.tres().equals(tres))
                .map(cap -> limit.measure() == Limit.Measure.WALL
                        ? Durations.padded(Duration.ofMinutes(cap.value()))
                        : Long.toString(cap.value()))
                .collect(Collectors.joining());
    }

    /** Negative for no limit. */
    private long amount(Word word, String ofTres, String text) {
        try {
            if (limit.measure() == Limit.Measure.WALL) {
                Duration time = Durations.parse(text);
                return time.equals(TimeLimit.UNLIMITED.duration()) ? -1 : Math.ceilDiv(time.toSeconds(), 60);
            }
            return ofTres.equals(Amounts.MEMORY) ? Sizes.parseMiB(text) : Sizes.parseCount(text);
        } catch (Refused refused) {
            throw word.invalid(refused.refusal().remedy() + " -1 clears a limit.");
        }
    }

    /** A misspelt resource would be a limit that never holds. GPUs may always be named, since their nodes may join later. */
    private static void checkTres(Word word, String key, ClusterConfig config) {
        if (FIXED_TRES.contains(key)) return;
        if (NAMED_TRES.matcher(key).matches()) {
            String name = key.substring(key.indexOf('/') + 1);
            boolean known = key.startsWith("gres/")
                    ? Stream.concat(Stream.of(Gres.GPU), config.gresTypes().stream())
                            .anyMatch(name.split(":", 2)[0]::equalsIgnoreCase)
                    : config.licences().stream()
                            .anyMatch(licence -> licence.name().equalsIgnoreCase(name));
            if (known) return;
        }
        throw word.invalid("No limit can be put on " + Excerpt.of(key)
                + "; use cpu, mem, node, billing, or a gres/NAME or license/NAME that the cluster has.");
    }
}
