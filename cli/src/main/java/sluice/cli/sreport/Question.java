package sluice.cli.sreport;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.cli.accounts.TresList;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.report.Layout;
import sluice.cli.scontrol.Keywords;
import sluice.model.account.Amounts;
import sluice.model.account.Directory;
import sluice.model.config.ClusterConfig;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Text;
import sluice.model.time.Dates;
import sluice.model.time.TimeStyle;

/** What a report is asked for: sreport's options, and the words after the report's name. */
final class Question {
    private interface Key {
        void read(Question question, String value);
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add("S|tart", (q, value) -> q.start = q.moment(value))
            .add("E|nd", (q, value) -> q.end = q.moment(value))
            .add("A|ccounts", (q, list) -> q.accounts.addAll(names(list)))
            .add("U|sers", (q, list) -> q.users.addAll(names(list)))
            .add("C|lusters", (q, names) -> ClusterNames.check(q.context, names))
            .add("F|ormat", (q, fields) -> q.formats.add(fields))
            .add("To|pCount", (q, count) -> q.topCount = count(count));

    private static final Keywords<Key> SWITCHES = new Keywords<Key>()
            .add("Tree", (q, _) -> q.tree = true)
            .add("Gr|oup", (q, _) -> q.grouped = true)
            .add("All_|Clusters", (_, _) -> {});

    final Context context;
    final Layout layout = new Layout();
    final Set<String> accounts = new HashSet<>();
    final Set<String> users = new HashSet<>();
    final List<String> formats = new ArrayList<>();
    final List<String> tres = new ArrayList<>();
    final Instant now;
    final ZoneId zone;
    TimeFormat time = TimeFormat.MINUTES;
    long topCount = 10;
    boolean tree;
    boolean grouped;

    private @Nullable Instant start;
    private @Nullable Instant end;

    Question(Context context) {
        this.context = context;
        now = context.clock().instant().truncatedTo(ChronoUnit.SECONDS);
        zone = TimeStyle.of(context.invocation().environment()).zone();
    }

    void read(String word) {
        String[] parts = word.split("=", 2);
        (parts.length == 2 ? KEYS : SWITCHES)
                .find(parts[0])
                .orElseThrow(() -> Exit.verbatim(1, " Unknown condition: " + word)
                        .explained("sreport --help lists the conditions."))
                .read(this, parts[parts.length - 1]);
    }

    void readTres(String list) {
        ClusterConfig config = context.cluster().config();
        List<String> known =
                TresList.of(config).stream().map(TresList.Item::key).toList();
        for (String key : names(list)) {
            if (key.equals("all")) tres.addAll(known);
            else if (known.contains(key.split(":", 2)[0])) tres.add(key);
            else throw Exit.error(1, "No valid TRES given: " + key).explained("sacctmgr show tres lists them.");
        }
    }

    /** CPUs unless -T says otherwise. */
    List<String> resources() {
        return tres.isEmpty() ? List.of(Amounts.CPU) : tres.stream().distinct().toList();
    }

    /** Yesterday's midnight unless it was given. */
    Instant start() {
        if (start != null) return start;
        return LocalDate.ofInstant(end != null && end.isBefore(now) ? end : now, zone)
                .minusDays(1)
                .atStartOfDay(zone)
                .toInstant();
    }

    /** Never in the future. Unless it was given it is last midnight, or now for a period that began since. */
    Instant end() {
        Instant midnight = LocalDate.ofInstant(now, zone).atStartOfDay(zone).toInstant();
        Instant asked = end != null ? end : start().isBefore(midnight) ? midnight : now;
        if (end != null && asked.isBefore(start())) throw Exit.error(1, "The period ends before it starts.");
        Instant until = asked.isAfter(now) ? now : asked;
        return until.isBefore(start()) ? start() : until;
    }

    long seconds() {
        return Duration.between(start(), end()).toSeconds();
    }

    private Instant moment(String text) {
        try {
            return Dates.parsePast(text, now, zone);
        } catch (Refused refused) {
            throw Exit.verbatim(1, Dates.complaint(text))
                    .explained(refused.refusal().explanation());
        }
    }

    private static long count(String text) {
        long count = Digits.value(text);
        if (count < 0) throw Exit.error(1, "Invalid value for TopCount (" + text + ")");
        return count;
    }

    private static List<String> names(String list) {
        return Text.split(Directory.canonical(list), ',');
    }
}
