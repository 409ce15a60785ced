package sluice.core.accounts;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.state.IdMap;
import sluice.core.state.KeyMap;
import sluice.core.state.Registry;
import sluice.model.account.Amounts;
import sluice.model.account.Billing;
import sluice.model.account.Consumption;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Run;

/**
 * The live jobs, counted by who pays for them. It is immutable, and all of it follows from the jobs and the entries, so
 * none is stored. A job's change costs a few look-ups; a change of the rules recounts what runs, but not what waits.
 */
public final class Ledger {
    private final Rulebook rules;
    private final KeyMap<Payer, Line> lines;
    private final IdMap<Tenancy> tenancies;
    private final KeyMap<Holder, Tally> tallies;
    private final Meters meters;

    /** One payer's live records, the jobs among them that are not stopping, and its terms in each of its partitions. */
    private record Line(int records, long submitted, List<Terms> terms) {
        /** A job that may run in several partitions counts once for what they have in common. */
        Collection<Holder> counted() {
            if (terms.size() == 1) return terms.getFirst().counted();
            return terms.stream()
                    .flatMap(each -> each.counted().stream())
                    .distinct()
                    .toList();
        }
    }

    private Ledger(
            Rulebook rules,
            KeyMap<Payer, Line> lines,
            IdMap<Tenancy> tenancies,
            KeyMap<Holder, Tally> tallies,
            Meters meters) {
        this.rules = rules;
        this.lines = lines;
        this.tenancies = tenancies;
        this.tallies = tallies;
        this.meters = meters;
    }

    public static Ledger empty() {
        var rules = new Rulebook(ClusterConfig.DEFAULTS, Registry.EMPTY);
        return new Ledger(rules, KeyMap.empty(), IdMap.empty(), KeyMap.empty(), Meters.NONE);
    }

    public Rulebook rules() {
        return rules;
    }

    public Directory directory() {
        return rules.directory();
    }

    /** The job need not be in the queue. */
    public Terms terms(Job job, String partition) {
        Payer payer = Payer.of(job);
        Line line = lines.get(payer);
        int index = payer.partitions().indexOf(partition);
        return line != null && index >= 0 ? line.terms().get(index) : rules.terms(payer, partition);
    }

    public Tally tally(Holder holder) {
        return tallies.get(holder, Tally.NONE);
    }

    /** The resource-seconds that a holder with a budget has used of it. */
    public Amounts spent(Holder holder, Instant now) {
        Consumption sum = meters.budgets().get(holder);
        return sum == null ? Amounts.NONE : sum.usedAt(now, rules.halfLife(holder));
    }

    /** By job id. */
    public Stream<Tenancy> tenancies() {
        return tenancies.stream();
    }

    /** The live records that a user owns. It goes through every payer. */
    public int recordsOf(String user) {
        return lines.entries()
                .filter(line -> line.getKey().user().equals(user))
                .mapToInt(line -> line.getValue().records())
                .sum();
    }

    /** Those of all live jobs, with repeats. */
    public Stream<Terms> liveTerms() {
        return lines.entries().flatMap(line -> line.getValue().terms().stream());
    }

    Meters meters() {
        return meters;
    }

    /** With this version of a job in place of {@code old}, which is null for a new one. */
    public Ledger with(@Nullable Job old, Job job) {
        if (old != null && countsAlike(old, job)) return this;
        Ledger next = this;
        if (old == null || !queuesAlike(old, job)) {
            if (!job.hasEnded()) next = next.queued(Payer.of(job), 1, submitted(job));
            if (old != null) next = next.queued(Payer.of(old), -1, -submitted(old));
        }
        Tenancy before = tenancies.get(job.id().value());
        Ending ending = job.ending();
        if (before != null) next = next.tenancy(before, -1, ending == null ? null : ending.at());
        return job.hasEnded() || job.run() == null ? next : next.tenancy(job);
    }

    /** With a holder's saved usage changed; either may be null. */
    public Ledger with(@Nullable Consumption old, @Nullable Consumption saved) {
        Meters next = old == null ? meters : meters.spending(old, -1, rules);
        if (saved != null) next = next.spending(saved, 1, rules).settled(saved.holder());
        return new Ledger(rules, lines, tenancies, tallies, next);
    }

    /** The very same unless the configuration or the accounts have changed. */
    public Ledger updated(ClusterConfig config, Registry registry) {
        Rulebook current = rules.updated(config, registry);
        if (current == rules) return this;
        Meters restarted = meters.restarted(registry.unsorted(Consumption.class).toList(), current);
        var next = new Ledger(current, KeyMap.empty(), IdMap.empty(), KeyMap.empty(), restarted);
        for (var line : lines.entries().toList()) {
            next = next.queued(
                    line.getKey(), line.getValue().records(), line.getValue().submitted());
        }
        for (Tenancy each : tenancies) next = next.tenancy(each.job());
        return next;
    }

    /** As when a step of a running job starts or ends. */
    private static boolean countsAlike(Job old, Job job) {
        return old.phase() instanceof Phase.Running(Run before)
                && job.phase() instanceof Phase.Running(Run after)
                && before.configuring() == after.configuring()
                && before.allocation().equals(after.allocation())
                && Objects.equals(old.limitFalls(), job.limitFalls())
                && old.spec().labels().equals(job.spec().labels());
    }

    /** As when most jobs start. */
    private static boolean queuesAlike(Job old, Job job) {
        return !job.hasEnded()
                && submitted(old) == submitted(job)
                && Payer.of(old).equals(Payer.of(job));
    }

    private static int submitted(Job job) {
        return job.ending() == null ? job.count() : 0;
    }

    private Ledger queued(Payer payer, int records, long jobs) {
        Line line = lines.get(payer);
        if (line == null) {
            line = new Line(
                    0,
                    0,
                    payer.partitions().stream()
                            .map(each -> rules.terms(payer, each))
                            .toList());
        }
        line = new Line(line.records() + records, line.submitted() + jobs, line.terms());
        return new Ledger(
                rules,
                lines.with(payer, line.records() == 0 ? null : line),
                tenancies,
                changed(line.counted(), tally -> tally.plusSubmitted(jobs)),
                meters);
    }

    private Ledger tenancy(Job job) {
        return tenancy(new Tenancy(job, terms(job, job.partition()), Billing.size(job, rules.config())), 1, null);
    }

    private Ledger tenancy(Tenancy tenancy, int sign, @Nullable Instant endedAt) {
        int id = tenancy.job().id().value();
        Meters paced = meters;
        Amounts pace = tenancy.pace();
        if (!pace.isEmpty()) {
            for (Holder meter : tenancy.terms().meters()) paced = paced.paced(meter, pace, sign, endedAt);
        }
        return new Ledger(
                rules,
                lines,
                sign > 0 ? tenancies.with(id, tenancy) : tenancies.without(id),
                changed(tenancy.terms().counted(), tally -> tally.plus(tenancy, sign)),
                paced);
    }

    private KeyMap<Holder, Tally> changed(Collection<Holder> holders, UnaryOperator<Tally> change) {
        KeyMap<Holder, Tally> next = tallies;
        for (Holder holder : holders) {
            Tally tally = change.apply(tally(holder));
            next = next.with(holder, tally.isEmpty() ? null : tally);
        }
        return next;
    }
}
