package sluice.api.why;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sluice.api.JobView;
import sluice.api.NodeState;
import sluice.model.config.Partition;
import sluice.model.dependency.Condition;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.Diagnosis;
import sluice.model.query.Shortage;
import sluice.model.reservation.Reservation;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.time.TimeLimit;

/** Explains a job that has not started: by what holds it out of the queue, or else by the scheduler's plan. */
final class Waiting {
    private final Telling out;
    private final Job job;
    private final String subject;

    Waiting(Telling out) {
        this.out = out;
        job = out.job;
        subject = "Job " + out.id();
    }

    void tell() {
        switch (out.view.reason()) {
            case HELD_BY_USER -> held("is held by its owner");
            case HELD_BY_ADMIN -> held("is held by an administrator, and only one can release it");
            case HELD_AFTER_REQUEUE -> held("was held when it was requeued");
            case RESERVATION_DELETED -> held("is held, because the reservation that it named has ended or was deleted");
            case DEPENDENCY, DEPENDENCY_NEVER_SATISFIED -> dependency();
            case BEGIN_TIME -> {
                Instant begin = out.view.expectedStart();
                out.say(subject + " waits for its begin time" + (begin == null ? "" : ", " + out.when(begin)) + ".");
                out.say("To let it start sooner: scontrol update JobId=" + out.operand() + " StartTime=now");
            }
            case PARTITION_DOWN, PARTITION_INACTIVE, PARTITION_TIME_LIMIT, PARTITION_NODE_LIMIT, PARTITION_CONFIG -> {
                job.spec().partitions().forEach(this::partition);
                out.cluster.diagnose(job.id()).ifPresent(this::alternatives);
            }
            default ->
                out.cluster
                        .diagnose(job.id())
                        .ifPresentOrElse(this::room, () -> out.say(subject + " has just left the queue."));
        }
        if (job.restarts() > 0) new Postmortem(out).tellEarlierAttempt();
    }

    private void held(String how) {
        out.say(subject + " " + how + ".");
        out.say("To let it run: scontrol release " + out.operand());
    }

    private void dependency() {
        Dependency dependency = job.dependency();
        if (dependency.isMet()) {
            out.say(subject + " waits for the dependency of another part of its heterogeneous job.");
            return;
        }
        out.say(subject
                + (dependency.isImpossible()
                        ? " can never start, because its dependency has failed:"
                        : dependency.anyOf()
                                ? " waits for a dependency, any one of these:"
                                : " waits for a dependency:"));
        out.list(
                dependency.conditions().stream()
                        .sorted(Comparator.comparing(each -> !each.failed()))
                        .toList(),
                this::condition);
        if (!dependency.isImpossible()) return;
        out.say("To run it anyway: scontrol update JobId=" + out.operand() + " Dependency=");
        out.say("To drop it: scancel " + out.operand());
    }

    private String condition(Condition condition) {
        JobRef parent = condition.parent();
        List<JobView> awaited = parent == null ? namesakes() : out.cluster.find(List.of(parent));
        String needs = switch (condition.type()) {
            case AFTER ->
                condition.due() == null
                        ? "must start"
                        : "has started, and the delay runs until " + out.when(condition.due());
            case AFTERANY, AFTERBURSTBUFFER -> "must end";
            case AFTEROK -> "must succeed";
            case AFTERCORR -> "must succeed, task by task";
            case AFTERNOTOK -> "must fail";
            case SINGLETON -> "must end";
        };
        Optional<JobView> telling = awaited.stream()
                .filter(view -> condition.failed()
                        ? view.job().hasEnded() && view.job().state() != JobState.COMPLETED
                        : !view.job().hasEnded())
                .findFirst()
                .or(() -> awaited.stream().findFirst());
        return condition + ": " + (parent == null ? "every earlier job of its name " : parent + " ") + needs
                + telling.map(view -> "; " + out.other(view)).orElse("");
    }

    private List<JobView> namesakes() {
        return out.cluster.queue().stream()
                .filter(view -> view.job().owner().uid() == job.owner().uid()
                        && view.job().spec().name().equals(job.spec().name())
                        && !view.job().family().equals(job.family()))
                .toList();
    }

    private void partition(String name) {
        Partition partition = out.cluster.config().partitions().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(null);
        String start = subject + " cannot start in partition " + name;
        TimeLimit limit = job.spec().timing().limit();
        if (partition == null) {
            out.say(start + " (" + out.view.reason().text() + ").");
        } else if (partition.state() == Partition.State.DOWN || partition.state() == Partition.State.INACTIVE) {
            out.say(start + ", which is " + partition.state() + " until an administrator opens it.");
        } else if (limit.compareTo(partition.maxTime()) > 0) {
            out.say(start + ": its time limit, " + limit + ", is over the partition's " + partition.maxTime() + ".");
        } else {
            out.say("%s: it needs %s, and the partition gives a job %d to %d."
                    .formatted(
                            start,
                            Telling.counted(job.leastNodes(), "node"),
                            Math.max(1, partition.minNodes()),
                            Math.min(partition.maxNodes(), partition.nodes().size())));
        }
    }

    private void room(Diagnosis diagnosis) {
        Totals asked = job.requested();
        String whole = job.spec().resources().sharing() == Resources.Sharing.EXCLUSIVE ? "whole " : "";
        out.say(subject
                + switch (diagnosis.shortage()) {
                    case NOTHING -> " has room, and is about to start.";
                    case LIMIT -> " waits for a limit (" + out.view.reason().text() + "). " + diagnosis.limit();
                    case NODES_IN_SERVICE ->
                        job.spec().labels().reservation() != null
                                ? " finds no room before its reservation, "
                                        + job.spec().labels().reservation() + ", ends."
                                : " waits for nodes: those that are in service and open to it could not hold it.";
                    case JOBS_AHEAD ->
                        " waits behind jobs of higher priority. There is room for it now, but it would delay them.";
                    case CALENDAR -> " waits because of a reservation.";
                    case LICENCES ->
                        " waits for licences: "
                                + Licence.format(job.spec().resources().licences()) + ".";
                    case MEMORY -> " waits for memory.";
                    case GRES ->
                        " waits for " + (asked.gres().stream().allMatch(Gres::isGpu) ? "GPUs." : "generic resources.");
                    case CPUS -> " waits for " + (whole.isEmpty() ? "CPUs." : "whole nodes.");
                });
        if (diagnosis.shortage() == Shortage.NOTHING) return;
        out.say("It asks for %s on %s of partition %s, %s."
                .formatted(
                        Telling.size(asked),
                        Telling.counted(asked.nodes(), whole + "node"),
                        job.partition(),
                        job.spec().timing().limit().isUnlimited()
                                ? "with no time limit"
                                : "for " + job.spec().timing().limit()));
        if (diagnosis.shortage() != Shortage.LIMIT) plan(diagnosis);
        alternatives(diagnosis);
    }

    private void plan(Diagnosis diagnosis) {
        reservations(diagnosis);
        if (!diagnosis.inTheWay().isEmpty()) out.say("In its way:");
        out.list(diagnosis.inTheWay(), out::other);
        outages();
        if (diagnosis.nodes().isEmpty()) return;
        Instant start = diagnosis.start();
        String where = " on " + HostList.foldSorted(diagnosis.nodes());
        if (start == null)
            out.say("It is to run" + where + ". Its start cannot be told, since a job before it has no time limit.");
        else
            out.say("It should start at " + out.when(start) + where
                    + (diagnosis.inTheWay().isEmpty() ? "." : ", or sooner if those end early."));
    }

    private void reservations(Diagnosis diagnosis) {
        List<Reservation> visible = out.cluster.reservations();
        if (!visible.stream().map(Reservation::name).toList().containsAll(diagnosis.reservations()))
            out.say("A reservation for other users has some of what it needs.");
        for (Reservation each : visible) {
            Reservation.Span span = each.span(out.now);
            if (each.name().equals(job.spec().labels().reservation())
                    && span.from().isAfter(out.now)) {
                out.say("Its reservation, " + each.name() + ", begins at " + out.when(span.from()) + ".");
            } else if (diagnosis.reservations().contains(each.name())) {
                out.say("Reservation %s has %s%s from %s until %s."
                        .formatted(
                                each.name(),
                                each.nodes().isEmpty()
                                        ? Licence.format(each.licences())
                                        : HostList.foldSorted(each.nodes()),
                                each.has(Reservation.Flag.MAINT) ? " for maintenance" : "",
                                out.when(span.from()),
                                out.when(span.until())));
            }
        }
    }

    private void outages() {
        List<String> required = job.spec().resources().requiredNodes();
        Map<String, List<String>> byState = out.cluster.nodes().stream()
                .filter(node ->
                        !Collections.disjoint(node.partitions(), job.spec().partitions()))
                .filter(node -> required.size() < job.leastNodes()
                        || required.contains(node.config().name()))
                .filter(node -> node.outage() != null || NodeState.of(node).has(NodeState.Flag.NOT_RESPONDING))
                .collect(Collectors.groupingBy(
                        node -> node.outage() == null
                                ? "not responding"
                                : NodeState.of(node).longWord() + " ("
                                        + node.outage().reason() + ")",
                        TreeMap::new,
                        Collectors.mapping(node -> node.config().name(), Collectors.toList())));
        if (!byState.isEmpty()) out.say("Out of service:");
        out.list(
                List.copyOf(byState.entrySet()),
                group -> HostList.foldSorted(group.getValue()) + ", " + group.getKey());
    }

    private void alternatives(Diagnosis diagnosis) {
        if (diagnosis.alternatives().isEmpty()) {
            if (job.het() == null) out.say("No smaller request would start now.");
            return;
        }
        out.say(
                diagnosis.alternatives().size() == 1
                        ? "It would start now with:"
                        : "It would start now with any one of:");
        out.list(
                diagnosis.alternatives(),
                each -> String.join(" and ", each.options())
                        + (each.settings().isEmpty() || !out.isOwn()
                                ? ""
                                : "   (scontrol update JobId=" + out.operand() + " " + String.join(" ", each.settings())
                                        + ")"));
    }
}
