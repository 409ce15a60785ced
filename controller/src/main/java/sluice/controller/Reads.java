package sluice.controller;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.api.NodeView;
import sluice.api.Nodes;
import sluice.core.explain.Diagnosing;
import sluice.core.priority.Ranks;
import sluice.core.reservation.Calendar;
import sluice.core.schedule.Forecast;
import sluice.core.schedule.Verdict;
import sluice.core.schedule.View;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.query.Diagnosis;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
import sluice.model.reservation.Reservation;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Totals;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.user.Caller;
import sluice.store.History;

/** Answers queries from the last published view and the store, on the caller's thread. */
final class Reads {
    private final Supplier<View> views;
    private final History history;
    private final InstantSource clock;
    private volatile Ranks shownRanks = Ranks.ARRIVAL;
    private final Forecasts forecasts;

    Reads(Supplier<View> views, History history, Activity activity, InstantSource clock) {
        this.views = views;
        this.history = history;
        this.clock = clock;
        forecasts = new Forecasts(activity, clock);
    }

    Snapshot cluster() {
        return views.get().cluster();
    }

    AccountReads accounts(Caller caller) {
        View view = views.get();
        return new AccountReads(caller, view.cluster(), ranks(view, clock.instant()), clock.instant());
    }

    List<JobView> queue() {
        View view = views.get();
        return describe(view, view.cluster().jobs().stream());
    }

    List<JobView> live(List<JobRef> refs) {
        View view = views.get();
        return describe(view, byId(refs.stream().flatMap(view.cluster()::matching)));
    }

    List<JobView> find(List<JobRef> refs) {
        return refs.isEmpty() ? List.of() : describe(views.get(), stored(HistoryFilter.ALL.withJobs(refs)));
    }

    List<JobView> page(JobQuery query) {
        View view = views.get();
        if (!query.isOfLiveJobs() || !query.filter().jobs().isEmpty())
            return describe(view, history.page(query).stream());
        List<Job> live = view.cluster().jobs().stream().filter(query::matches).toList();
        return describe(
                view, (query.newestFirst() ? live.reversed() : live).stream().limit(query.limit()));
    }

    List<JobView> recentlyEnded() {
        Instant since = clock.instant().minus(cluster().config().minJobAge());
        return describe(views.get(), byId(history.endedSince(since).stream()));
    }

    Optional<JobView> job(JobId id) {
        View view = views.get();
        return Optional.ofNullable(view.cluster().job(id))
                .or(() -> history.job(id))
                .map(describer(view));
    }

    Optional<Diagnosis> diagnose(JobId id, List<String> openPartitions) {
        View view = views.get();
        return Optional.ofNullable(view.cluster().job(id))
                .filter(job -> job.run() == null)
                .map(job -> Diagnosing.of(view, job, openPartitions, clock.instant()));
    }

    Optional<Step> step(StepKey key) {
        return Optional.ofNullable(cluster().step(key)).or(() -> history.step(key));
    }

    void history(HistoryFilter filter, Consumer<JobRecord> reader) {
        View view = views.get();
        Function<Job, JobView> describer = describer(view);
        history.read(filter, (job, steps) -> reader.accept(new JobRecord(describer.apply(job), steps)));
    }

    List<NodeView> nodes(Nodes agents) {
        Snapshot cluster = cluster();
        Map<String, List<String>> partitions = new HashMap<>();
        for (Partition partition : cluster.config().partitions()) {
            partition
                    .nodes()
                    .forEach(node -> partitions
                            .computeIfAbsent(node, _ -> new ArrayList<>())
                            .add(partition.name()));
        }
        Map<String, Reservation> reserved =
                Calendar.of(cluster, clock.instant()).activeByNode();
        return cluster.nodes().stream()
                .map(node -> new NodeView(
                        node.config(),
                        node.status().outage(),
                        node.responding(),
                        node.status().power(),
                        node.hardwareWarning(),
                        allocated(node),
                        node.contact().isClearingUp()
                                || node.tenants().stream()
                                        .map(tenant -> cluster.job(tenant.job()))
                                        .anyMatch(job -> job != null && job.ending() != null),
                        partitions.getOrDefault(node.name(), List.of()),
                        reserved.get(node.name()),
                        node.responding() ? agents.vitals(node.name()).orElse(null) : null))
                .toList();
    }

    private static NodeShare allocated(Node node) {
        List<NodeShare> shares = node.tenants().stream().map(Node.Tenant::share).toList();
        Totals totals = Totals.of(shares);
        List<GresShare> gres = totals.gres().stream()
                .map(kind -> new GresShare(
                        kind,
                        shares.stream()
                                .flatMap(share -> share.gres().stream())
                                .filter(held -> held.gres().name().equals(kind.name())
                                        && Objects.equals(held.gres().type(), kind.type()))
                                .flatMap(held -> held.devices().stream())
                                .sorted()
                                .toList()))
                .toList();
        return new NodeShare(
                node.name(),
                totals.tasks(),
                (int) Math.min(totals.cpus(), node.config().cpus()),
                totals.memoryMiB(),
                gres);
    }

    private Stream<Job> stored(HistoryFilter filter) {
        var jobs = new ArrayList<Job>();
        history.read(filter, (job, _) -> jobs.add(job));
        return byId(jobs.stream());
    }

    private static Stream<Job> byId(Stream<Job> jobs) {
        var sorted = new TreeMap<JobId, Job>();
        jobs.forEach(job -> sorted.put(job.id(), job));
        return sorted.values().stream();
    }

    private List<JobView> describe(View view, Stream<Job> jobs) {
        return jobs.map(describer(view)).toList();
    }

    private Function<Job, JobView> describer(View view) {
        Instant now = clock.instant();
        Ranks ranks = ranks(view, now);
        var forecast = new AtomicReference<Forecast>(); // One for the whole listing, however long that takes.
        Supplier<Forecast> once = () -> forecast.updateAndGet(made -> made != null ? made : forecasts.of(view, now));
        return job -> {
            Verdict verdict = view.explain(job, now, once);
            return new JobView(job, verdict.reason(), ranks.shown(job), verdict.start(), verdict.nodes());
        };
    }

    /** The writer ranks only when it has something to decide, and usage goes on accruing in between. */
    private Ranks ranks(View view, Instant now) {
        Ranks known = shownRanks;
        Ranks fresh = known.refreshed(view.cluster(), now);
        if (fresh != known) shownRanks = fresh;
        return fresh;
    }
}
