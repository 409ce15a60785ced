package sluice.core.admission;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.core.dependency.Dependencies;
import sluice.core.lifecycle.Refusals;
import sluice.core.limits.Block;
import sluice.core.limits.Entitlement;
import sluice.core.plan.Slot;
import sluice.core.schedule.Inquiry;
import sluice.core.state.Eligibility;
import sluice.core.state.Turn;
import sluice.model.array.ArraySpec;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.job.ArrayPart;
import sluice.model.job.HetPart;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.Phase;
import sluice.model.job.Standing;
import sluice.model.query.Outcome;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;

/** Queues new jobs: every component of a submission, or none. */
public final class Submitting {

    private Submitting() {}

    public static Reply.Submitted submit(Turn turn, Caller caller, Command.Submit submit, Map<JobRef, Outcome> past) {
        TextLimits.checkContent("script", submit.script());
        TextLimits.checkContent("environment", submit.environment());
        var warnings = new ArrayList<String>();
        List<Job> jobs = draft(turn, caller, turn.nextJobId(), submit.components(), past, warnings);
        if (submit.immediate()) checkStartsNow(turn, jobs);
        Blob script = submit.script();
        Blob environment = submit.environment();
        if (script != null) turn.emit(new Event.BlobAdded(script));
        if (environment != null) turn.emit(new Event.BlobAdded(environment));
        for (Job job : jobs) {
            Job stored = job.withScript(script == null ? null : script.id())
                    .withEnvironment(environment == null ? null : environment.id());
            turn.save(turn.state().interner().compact(stored));
        }
        for (Job job : jobs) {
            Job saved = turn.cluster().job(job.id());
            if (saved != null && !saved.dependency().isMet()) Dependencies.begin(turn, saved, past);
        }
        return new Reply.Submitted(
                jobs.getFirst().id(),
                warnings.stream().distinct().toList(),
                Entitlement.hints(jobs.getFirst(), turn.cluster(), turn.now()));
    }

    public static Reply.Forecast foresee(
            Turn turn, Caller caller, Command.Component component, Map<JobRef, Outcome> past) {
        var warnings = new ArrayList<String>();
        Job job = draft(turn, caller, turn.nextJobId(), List.of(component), past, warnings)
                .getFirst();
        Slot slot = Inquiry.of(turn, job).slot();
        if (slot != null) return new Reply.Forecast(job.id(), slot.start(), slot.allocation(), warnings);
        throw new Refused(
                Code.NODE_CONFIGURATION,
                "The job would be accepted, but its partition or the nodes in service cannot run it.",
                warnings.isEmpty() ? "sinfo -R shows which nodes are out." : warnings.getLast());
    }

    private static void checkStartsNow(Turn turn, List<Job> jobs) {
        Block block = null;
        if (jobs.stream().allMatch(job -> Eligibility.obstacle(job, turn.cluster(), turn.now()) == null)) {
            Inquiry inquiry = Inquiry.of(turn, jobs.getFirst());
            if (inquiry.wouldStartNow(jobs)) return;
            block = inquiry.limit();
        }
        String remedy = "Leave out --immediate to let it wait.";
        throw block == null
                ? new Refused(Code.NODES_BUSY, "The job cannot start now.", remedy)
                : new Refused(Code.HELD_BY_POLICY, block.sentence(), remedy);
    }

    static List<Job> draft(
            Turn turn,
            Caller caller,
            JobId leader,
            List<Command.Component> components,
            Map<JobRef, Outcome> past,
            List<String> warnings) {
        if (components.isEmpty() || components.size() > Command.Submit.MAX_COMPONENTS) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "A job may have 1 to " + Command.Submit.MAX_COMPONENTS + " components.",
                    "Merge those that are alike.");
        }
        var jobs = new ArrayList<Job>();
        for (Command.Component component : components) {
            TextLimits.check(component.spec());
            if (component.spec().nice() < 0 && !caller.administrator())
                throw new Refused(
                        Code.INVALID_NICE, "Only an administrator may give a negative --nice.", "Leave it out.");
            if (!component.spec().standing().equals(Standing.ORDINARY) && !caller.administrator())
                throw Refusals.administratorsOnly("set a priority");
            Job job = JobBuilder.builder()
                    .id(new JobId(leader.value() + jobs.size()))
                    .owner(caller.user())
                    .spec(component.spec())
                    .array(arrayPart(turn, leader, component.array(), components.size()))
                    .het(components.size() == 1 ? null : new HetPart(leader, jobs.size(), components.size()))
                    .dependency(Dependencies.resolve(turn, component.dependency(), past))
                    .submitted(turn.now())
                    .phase(new Phase.Pending(component.held() ? Hold.USER : Hold.NONE))
                    .build();
            jobs.add(Admission.admit(turn, job, warnings));
        }
        QueueRoom.check(caller, jobs.size(), turn.cluster());
        Entitlement.checkCount(jobs, turn.cluster().ledger());
        return jobs;
    }

    private static @Nullable ArrayPart arrayPart(Turn turn, JobId id, @Nullable ArraySpec spec, int components) {
        if (spec == null) return null;
        if (components > 1) {
            throw new Refused(
                    Code.INVALID_ARRAY, "A heterogeneous job cannot be an array.", "Submit one for each index.");
        }
        IndexSet indices = spec.indices();
        int limit = turn.config().maxArraySize();
        if (indices.last() >= limit) {
            throw new Refused(
                    Code.INVALID_ARRAY,
                    "Index %d is not below this cluster's MaxArraySize of %d.".formatted(indices.last(), limit),
                    "Use lower indices, or raise MaxArraySize in slurm.conf.");
        }
        return new ArrayPart(
                id,
                indices,
                true,
                spec.throttle(),
                new ArrayPart.Shape(indices.size(), indices.first(), indices.last(), spec.step()));
    }
}
