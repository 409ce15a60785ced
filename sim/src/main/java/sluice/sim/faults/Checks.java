package sluice.sim.faults;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import sluice.core.schedule.View;
import sluice.core.state.Decision;
import sluice.core.state.Snapshot;
import sluice.model.event.SavedState;
import sluice.model.node.NodeOrder;
import sluice.sim.faults.Site.Feature;

/** Says which promises are checked on this site, and when. */
final class Checks {
    private final Site site;
    private final Clocks clocks;
    private final Truth truth;
    private final Auditor auditor;
    private final MemoryJournal stored;
    private final Collection<SimulatedNode> nodes;
    private final boolean thorough;
    private final BackfillPromises promises = new BackfillPromises();
    private SavedState beforeBatch = SavedState.EMPTY;

    /** If {@code thorough}, usage is added up after every commit, which finds the one that went wrong. */
    Checks(
            Site site,
            Clocks clocks,
            Truth truth,
            Auditor auditor,
            MemoryJournal stored,
            Collection<SimulatedNode> nodes,
            boolean thorough) {
        this.site = site;
        this.clocks = clocks;
        this.truth = truth;
        this.auditor = auditor;
        this.stored = stored;
        this.nodes = nodes;
        this.thorough = thorough;
    }

    void beforeBatch() {
        auditor.beginBatch();
        if (site.isPlain())
            beforeBatch = new SavedState(
                    List.copyOf(stored.live()), List.of(), List.copyOf(stored.nodes()), null, List.of(), 0);
    }

    /** Before the commit's orders have left. */
    void afterCommit(View view, Decision decision, boolean moreIsDue) {
        Snapshot cluster = view.cluster();
        Instant now = clocks.controller();
        if (decision.orders().isEmpty()) Invariants.checkSuspensions(nodes, cluster);
        if (decision.events().isEmpty()) return;
        Invariants.checkResources(cluster, stored, site);
        Invariants.checkProcesses(nodes, cluster, stored);
        if (site.has(Feature.LIMITS)) auditor.books().checkCounters(cluster, auditor.started());
        if (site.has(Feature.RESERVATIONS)) Invariants.checkReservations(auditor.started(), cluster, now);
        if (site.isPlain()) promises.checkStarts(beforeBatch, decision.events(), view, now);
        if (thorough) checkUsage(cluster);
        if (!moreIsDue) Invariants.checkAtRest(cluster);
        if (!moreIsDue && site.isPlain()) BackfillPromises.checkAtRest(view, now);
        for (NodeOrder order : decision.orders()) {
            if (order instanceof NodeOrder.Launch launch
                    && launch.key().step().isBatch()
                    && launch.key().restarts() == 0)
                Outcomes.checkDependency(
                        launch.job(), truth.dependencyOf(launch.job().spec().name()), stored);
        }
    }

    void atTheEnd(Snapshot cluster) {
        Outcomes.check(truth, stored, nodes);
        checkUsage(cluster);
        auditor.count(Happening.SUBMISSIONS, truth.knownIds().size());
        auditor.count(Happening.EXECUTIONS, truth.executionCount());
        auditor.count(Happening.OVERTAKINGS, promises.overtakings());
    }

    /** Time that the clock repeats is charged twice and recorded once. */
    private void checkUsage(Snapshot cluster) {
        if (!site.has(Feature.DECAY) && !clocks.controllerWentBack())
            auditor.books().checkUsage(cluster, stored, clocks.controller());
    }
}
