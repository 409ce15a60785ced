package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.gres.Licence;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.reservation.Reservation;
import sluice.model.resource.NodeShare;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.sim.faults.Site.Feature;

/** What must hold after each commit. It is worked out afresh, not from the core's indexes. */
final class Invariants {
    /** With these, a reservation's jobs may be on nodes that it does not have. */
    private static final Set<Reservation.Flag> ROAMING =
            Set.of(Reservation.Flag.FLEX, Reservation.Flag.REPLACE, Reservation.Flag.MAGNETIC);

    private Invariants() {}

    static void checkResources(Snapshot cluster, MemoryJournal stored, Site site) {
        List<Job> live = List.copyOf(stored.live());
        require(live.equals(cluster.jobs().stream().toList()), "the published jobs differ from the stored ones");
        List<Job> holders = live.stream().filter(job -> job.run() != null).toList();
        for (Node node : cluster.nodes()) checkNode(node, holders, site);
        for (Licence stock : cluster.config().licences()) {
            int held = 0;
            for (Job job : holders) {
                for (Licence licence : job.spec().resources().licences())
                    if (licence.name().equals(stock.name())) held += licence.count();
            }
            require(held <= stock.count(), "licences of %s were given twice", stock.name());
        }
        Map<JobId, Integer> runningTasks = new HashMap<>();
        for (Job job : holders) {
            ArrayPart array = job.array();
            if (array == null || array.throttle() == 0) continue;
            require(
                    runningTasks.merge(array.id(), 1, Integer::sum) <= array.throttle(),
                    "array %s is over its throttle",
                    array.id());
        }
    }

    /** A process may run only while its step holds its place in the store, or while its node is known to be unfit for jobs. */
    static void checkProcesses(Collection<SimulatedNode> nodes, Snapshot cluster, MemoryJournal stored) {
        for (SimulatedNode node : nodes) {
            Node known = Objects.requireNonNull(cluster.node(node.name()));
            if (cluster.member(node.name()) != null && !known.responding()) continue;
            for (StepKey key : node.machine().occupants()) {
                Step step = stored.step(key);
                if (known.contact().stale().contains(key))
                    require(!known.takesJobs(), "%s takes jobs beside stale work", node.name());
                else
                    require(
                            step != null && step.unfinished().contains(node.name()),
                            "step %s runs, but the store does not say so",
                            key);
            }
        }
    }

    /** On a node that has carried out all its orders, processes are frozen exactly if their job is suspended. */
    static void checkSuspensions(Collection<SimulatedNode> nodes, Snapshot cluster) {
        for (SimulatedNode node : nodes) {
            if (!node.hasCaughtUp()
                    || !Objects.requireNonNull(cluster.node(node.name())).responding()) continue;
            node.machine().supervisors().forEach((key, supervisor) -> {
                Job job = cluster.job(key.job());
                if (job == null || key.step().isHook() || supervisor.isEnding()) return;
                require(
                        supervisor.isSuspended() == (job.state() == JobState.SUSPENDED),
                        "job %s is %s, and its step %s is not",
                        job.id(),
                        job.state(),
                        key);
            });
        }
    }

    /** With nothing due, no job is left suspended on CPUs that are free. */
    static void checkAtRest(Snapshot cluster) {
        for (Job job : cluster.jobs()) {
            if (!job.awaitsCpus()) continue;
            require(
                    sharesOf(job).stream().anyMatch(share -> isShortOfCpus(share, cluster)),
                    "job %s is left suspended",
                    job.id());
        }
    }

    /** A job starts on a reservation's nodes only if it is one of that reservation's, and those start nowhere else. */
    static void checkReservations(List<JobId> started, Snapshot cluster, Instant now) {
        List<Reservation> active = cluster.registry().all(Reservation.class).stream()
                .filter(each -> each.isActive(now))
                .toList();
        for (JobId id : started) {
            Job job = cluster.job(id);
            if (job == null || job.run() == null) continue;
            String own = job.spec().labels().reservation();
            for (Reservation each : active) {
                if (own == null)
                    require(
                            Collections.disjoint(each.nodes(), job.nodes()),
                            "job %s started in reservation %s",
                            job.id(),
                            each.name());
            }
            Reservation named = own == null ? null : cluster.registry().get(Reservation.class, own);
            if (named == null || !Collections.disjoint(named.flags(), ROAMING)) continue;
            require(
                    named.isActive(now) && named.nodes().containsAll(job.nodes()),
                    "job %s started outside its reservation",
                    job.id());
        }
    }

    private static void checkNode(Node node, List<Job> holders, Site site) {
        var shares = new ArrayList<NodeShare>();
        long workingCpus = 0;
        for (Job job : holders) {
            for (NodeShare share : sharesOf(job)) {
                if (!share.node().equals(node.name())) continue;
                shares.add(share);
                if (job.phase() instanceof Phase.Running) workingCpus += share.cpus();
            }
        }
        require(shares.size() == node.tenants().size(), "%s has leaked or lost a share", node.name());
        long cpus = 0;
        long memoryMiB = 0;
        var gpus = new HashSet<Integer>();
        for (NodeShare share : shares) {
            cpus += share.cpus();
            memoryMiB += share.memoryMiB();
            for (Integer gpu : share.gpus()) require(gpus.add(gpu), "%s's GPUs were given twice", node.name());
        }
        require(memoryMiB <= node.config().memoryMiB(), "%s's memory was given twice", node.name());
        if (site.has(Feature.MANUAL_SUSPENSION)) return;
        // Only jobs that ask to share CPUs without taking turns may work on them at once, and then only in pairs.
        int layers = site.has(Feature.OVERSUBSCRIPTION) && !site.has(Feature.GANG) ? 2 : 1;
        boolean suspends = site.has(Feature.GANG) || site.has(Feature.QOS_PREEMPTION);
        require(
                (suspends ? workingCpus : cpus) <= (long) layers * node.config().cpus(),
                "%s's CPUs were given twice",
                node.name());
    }

    private static boolean isShortOfCpus(NodeShare wanted, Snapshot cluster) {
        long cpus = wanted.cpus();
        for (Job other : cluster.jobs()) {
            if (other.phase() instanceof Phase.Suspended) continue;
            for (NodeShare share : sharesOf(other)) if (share.node().equals(wanted.node())) cpus += share.cpus();
        }
        return cpus
                > Objects.requireNonNull(cluster.node(wanted.node())).config().cpus();
    }

    private static List<NodeShare> sharesOf(Job job) {
        Run run = job.run();
        return run == null ? List.of() : run.allocation().shares();
    }
}
