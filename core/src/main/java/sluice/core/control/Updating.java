package sluice.core.control;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.admission.Admission;
import sluice.core.admission.TextLimits;
import sluice.core.dependency.Dependencies;
import sluice.core.lifecycle.Refusals;
import sluice.core.lifecycle.Shrinking;
import sluice.core.lifecycle.Splitting;
import sluice.core.lifecycle.Starting;
import sluice.core.limits.Entitlement;
import sluice.core.state.Turn;
import sluice.model.array.IndexSet;
import sluice.model.command.JobUpdate;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.dependency.Dependency;
import sluice.model.feature.Constraint;
import sluice.model.job.ArrayPart;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.job.Mail;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.query.Outcome;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.resource.ResourcesBuilder;
import sluice.model.resource.Switches;
import sluice.model.step.StopCause;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;
import sluice.model.user.Caller;

/** {@code scontrol update JobId=}: all of its changes are made, or none. A changed request is admitted anew. */
final class Updating {
    private Updating() {}

    static void update(
            Turn turn, Caller caller, Job job, @Nullable IndexSet tasks, JobUpdate update, Map<JobRef, Outcome> past) {
        Run run = job.run();
        if (run == null) {
            change(turn, caller, job, tasks, update, past);
            return;
        }
        List<String> released = Resizing.nodesToRelease(job, run, update);
        JobUpdate rest = JobUpdateBuilder.builder(update)
                .minNodes(null)
                .maxNodes(null)
                .requiredNodes(null)
                .build();
        change(turn, caller, job, tasks, rest, past);
        if (!released.isEmpty())
            Shrinking.release(turn, Objects.requireNonNull(turn.cluster().job(job.id())), released, StopCause.KILLED);
    }

    private static void change(
            Turn turn, Caller caller, Job job, @Nullable IndexSet tasks, JobUpdate update, Map<JobRef, Outcome> past) {
        JobSpec relabelled = withLimit(withLabels(job.spec(), update), update);
        JobSpec spec = withFiles(
                withCpus(withRequest(withReservation(relabelled, update), update), update.cpus(), job.leastNodes()),
                update);
        TextLimits.check(spec);
        if (!caller.administrator() && (update.priority() != null || update.siteFactor() != null))
            throw Refusals.administratorsOnly("set a priority");
        if (!caller.administrator()) checkRights(job.spec(), spec);
        Dependency dependency =
                update.dependency() == null ? null : Dependencies.resolve(turn, update.dependency(), past);
        if (job.run() != null && (dependency != null || !spec.equals(relabelled)))
            throw notWaiting(job, "What it asks for");
        if (job.run() != null && update.account() != null) throw notWaiting(job, "Its account");
        if (dependency != null) Dependencies.checkNoCircle(turn, dependency, job);
        Job changed = job.withSpec(spec);
        boolean recharged = update.account() != null || update.qos() != null;
        if (job.run() == null && (recharged || !spec.equals(withLabels(job.spec(), update)))) {
            changed = Admission.admit(turn, changed, new ArrayList<>());
            Entitlement.checkCount(
                    only(job, tasks), only(changed, tasks), turn.cluster().ledger());
        } else if (recharged) {
            if (!caller.administrator()) throw notWaiting(job, "Its QOS");
            Entitlement.checkOpen(changed, job.partition(), turn.cluster());
        }
        Integer throttle = update.arrayThrottle();
        if (throttle != null && job.array() == null) {
            throw new Refused(
                    Code.INVALID_ARRAY, "Job " + job.displayId() + " is not an array.", "Leave out ArrayTaskThrottle.");
        }

        changed = Splitting.take(turn, job, tasks).withSpec(changed.spec()).withLeastNodes(changed.leastNodes());
        if (update.priority() != null && job.run() == null) changed = changed.withPhase(new Phase.Pending(Hold.NONE));
        ArrayPart array = changed.array();
        if (throttle != null && array != null) changed = changed.withArray(array.withThrottle(throttle));
        Run run = changed.run();
        boolean newLimit = !spec.timing().limit().equals(job.spec().timing().limit());
        if (run != null && newLimit) changed = changed.withRun(run.withNoticesGiven(Set.of()));
        if (dependency != null) Dependencies.begin(turn, changed.withDependency(dependency), past);
        else turn.save(changed);
        if (run != null && newLimit) Starting.pace(turn, changed);
        if (update.name() != null) {
            // Singletons of the old name and of the new one may now be next.
            Dependencies.announce(turn, job);
            Dependencies.announce(turn, changed);
        }
    }

    private static Job only(Job job, @Nullable IndexSet tasks) {
        ArrayPart array = job.array();
        return array == null || tasks == null
                ? job
                : job.withArray(array.withIndices(array.indices().intersect(tasks)));
    }

    static Refused notWaiting(Job job, String what) {
        return new Refused(
                Code.JOB_NOT_PENDING,
                what + " cannot change, since job " + job.displayId() + " has started.",
                "Requeue it, or submit it anew.");
    }

    private static void checkRights(JobSpec before, JobSpec after) {
        if (after.timing().limit().compareTo(before.timing().limit()) > 0)
            throw Refusals.administratorsOnly("raise a time limit");
        if (after.nice() < before.nice()) throw Refusals.administratorsOnly("lower a nice value");
        if (!Objects.equals(after.labels().adminComment(), before.labels().adminComment())) {
            throw Refusals.administratorsOnly("change AdminComment");
        }
    }

    /** What may change at any time. */
    private static JobSpec withLabels(JobSpec spec, JobUpdate update) {
        Labels labels = spec.labels();
        Mail mail = spec.mail();
        return spec.withName(or(update.name(), spec.name()))
                .withNice(or(update.nice(), spec.nice()))
                .withStanding(spec.standing()
                        .withPriority(or(update.priority(), spec.standing().priority()))
                        .withSiteFactor(or(update.siteFactor(), spec.standing().siteFactor())))
                .withRequeue(or(update.requeue(), spec.mayRequeue()))
                .withMail(
                        new Mail(or(update.mailTypes(), mail.types()), text(update.mailRecipient(), mail.recipient())))
                .withLabels(new Labels(
                        text(update.account(), labels.account()),
                        text(update.qos(), labels.qos()),
                        text(update.wckey(), labels.wckey()),
                        text(update.comment(), labels.comment()),
                        text(update.adminComment(), labels.adminComment()),
                        text(update.extra(), labels.extra()),
                        labels.reservation()));
    }

    private static JobSpec withReservation(JobSpec spec, JobUpdate update) {
        return spec.withLabels(spec.labels()
                .withReservation(text(update.reservation(), spec.labels().reservation())));
    }

    private static JobSpec withLimit(JobSpec spec, JobUpdate update) {
        TimeLimit limit = update.limit();
        Duration change = update.limitChange();
        TimeLimit old = spec.timing().limit();
        if (change != null) {
            long minutes = old.minutes() + change.toMinutes();
            if (old.isUnlimited() || minutes < 1 || minutes >= TimeLimit.UNLIMITED.minutes()) {
                throw new Refused(
                        Code.INVALID_TIME_LIMIT,
                        "The limit of " + Durations.compact(old) + " cannot be changed by " + change.toMinutes()
                                + " minutes.",
                        "Set it outright with TimeLimit=.");
            }
            limit = new TimeLimit((int) minutes);
        }
        return limit == null ? spec : spec.withTiming(spec.timing().limitedTo(limit));
    }

    private static JobSpec withRequest(JobSpec spec, JobUpdate update) {
        Resources old = spec.resources();
        Timing timing = spec.timing();

        return spec.withPartitions(or(update.partitions(), spec.partitions()))
                .withTiming(
                        timing.withLeastLimit(update.leastLimit() != null ? update.leastLimit() : timing.leastLimit())
                                .withBegin(update.begin() != null ? update.begin() : timing.begin())
                                .withDeadline(update.deadline() != null ? update.deadline() : timing.deadline()))
                .withResources(ResourcesBuilder.builder(old)
                        .minNodes(or(update.minNodes(), old.minNodes()))
                        .maxNodes(or(update.maxNodes(), or(update.minNodes(), old.maxNodes())))
                        .nodeCounts(update.minNodes() == null ? old.nodeCounts() : List.of())
                        .tasks(or(update.tasks(), old.tasks()))
                        .tasksPerNode(or(update.tasksPerNode(), old.tasksPerNode()))
                        .cpusPerTask(or(update.cpusPerTask(), old.cpusPerTask()))
                        .minCpusPerNode(or(update.minCpusPerNode(), old.minCpusPerNode()))
                        .memory(update.memory() != null ? update.memory() : old.memory())
                        .tmpDiskMiB(or(update.tmpDiskMiB(), old.tmpDiskMiB()))
                        .gres(old.gres()
                                .withPerNode(or(update.gresPerNode(), old.gres().perNode())))
                        .licences(or(update.licences(), old.licences()))
                        .constraint(features(update.constraint(), old.constraint()))
                        .preferred(features(update.preferred(), old.preferred()))
                        .requiredNodes(or(update.requiredNodes(), old.requiredNodes()))
                        .excludedNodes(or(update.excludedNodes(), old.excludedNodes()))
                        .sharing(or(update.sharing(), old.sharing()))
                        .contiguous(or(update.contiguous(), old.contiguous()))
                        .switches(new Switches(
                                or(update.switches(), old.switches().count()),
                                update.switchWait() != null
                                        ? update.switchWait()
                                        : old.switches().maxWait()))
                        .build());
    }

    /** A request has no total of its own: fewer CPUs mean fewer tasks, and more are spread over its nodes. */
    private static JobSpec withCpus(JobSpec spec, @Nullable Integer cpus, int leastNodes) {
        if (cpus == null) return spec;
        Resources asked = spec.resources().withMinCpusPerNode(0);
        int nodes = asked.minNodes() > 0 ? asked.minNodes() : leastNodes;
        long needed = asked.least(nodes).cpus();
        if (cpus > needed) asked = asked.withMinCpusPerNode(Math.ceilDiv(cpus, nodes));
        if (cpus < needed)
            asked = asked.withCpusPerTask(Math.min(asked.cpusPerTask(), cpus))
                    .withTasks(Math.max(1, cpus / asked.taskCpus()));
        return spec.withResources(asked);
    }

    private static @Nullable Constraint features(@Nullable String changed, @Nullable Constraint old) {
        return changed == null ? old : changed.isEmpty() ? null : Constraint.parse(changed);
    }

    private static JobSpec withFiles(JobSpec spec, JobUpdate update) {
        JobSpec moved = spec.withWorkDirectory(or(update.workDirectory(), spec.workDirectory()));
        if (!(spec.work() instanceof Work.Batch batch)) return moved;
        return moved.withWork(batch.withInput(or(update.input(), batch.input()))
                .withOutput(or(update.output(), batch.output()))
                .withError(text(update.error(), batch.error())));
    }

    private static <T> T or(@Nullable T changed, T old) {
        return changed == null ? old : changed;
    }

    private static @Nullable String text(@Nullable String changed, @Nullable String old) {
        return changed == null ? old : changed.isEmpty() ? null : changed;
    }
}
