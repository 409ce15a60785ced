package sluice.controller;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.api.NodeView;
import sluice.api.Nodes;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.Users;
import sluice.api.mpi.MpiChannel;
import sluice.core.lifecycle.Refusals;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.Member;
import sluice.model.query.HistoryFilter;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Reservation;
import sluice.model.step.Reading;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;
import sluice.model.user.Caller;

/** The cluster for one caller and one run of a command. */
final class Session implements Cluster {
    private final Services services;
    private final Caller caller;
    private final String invocationId;

    /** The parts of the controller that every session shares. */
    record Services(
            WriterLoop writer,
            Reads reads,
            Nodes.Blobs contents,
            Watchers watchers,
            Attendance attendance,
            Rereading rereading,
            Nodes nodes,
            Users users) {}

    Session(Services services, Caller caller, String invocationId) {
        this.services = services;
        this.caller = caller;
        this.invocationId = invocationId;
    }

    @Override
    public Caller caller() {
        return caller;
    }

    @Override
    public Users users() {
        return services.users();
    }

    @Override
    public ClusterConfig config() {
        return services.reads().cluster().config();
    }

    @Override
    @SuppressWarnings("unchecked") // The core gives each command the reply that its type names.
    public <R extends Reply> R execute(String key, Command<R> command) {
        Authorisation.check(caller, command);
        // With the uid in it, nobody can be given another's reply; with the type, a reused key cannot confuse two
        // commands.
        String requestId = String.join(
                "/",
                invocationId,
                Integer.toString(caller.user().uid()),
                command.getClass().getSimpleName(),
                key);
        if (command instanceof Command.Reconfigure)
            return (R)
                    services.rereading().reconfigure(read -> services.writer().call(requestId, caller, read));
        return (R) services.writer().call(requestId, caller, command);
    }

    @Override
    public List<JobView> queue() {
        return services.reads().queue();
    }

    @Override
    public List<JobView> recentlyEnded() {
        return services.reads().recentlyEnded();
    }

    @Override
    public List<JobView> live(List<JobRef> refs) {
        return services.reads().live(refs);
    }

    @Override
    public List<JobView> find(List<JobRef> refs) {
        return services.reads().find(refs);
    }

    @Override
    public Optional<JobView> job(JobId id) {
        return services.reads().job(id);
    }

    @Override
    public List<Step> liveSteps(JobId job) {
        return services.reads().cluster().stepsOf(job).stream()
                .filter(step -> !step.key().step().isTransfer())
                .toList();
    }

    @Override
    public Optional<Step> step(StepKey key) {
        return services.reads().step(key);
    }

    @Override
    public void history(HistoryFilter filter, Consumer<JobRecord> reader) {
        services.reads().history(filter, reader);
    }

    @Override
    public List<NodeView> nodes() {
        return services.reads().nodes(services.nodes());
    }

    @Override
    public List<Member> members() {
        return services.reads().cluster().registry().all(Member.class);
    }

    @Override
    public List<Reservation> reservations() {
        return services.reads().cluster().registry().all(Reservation.class);
    }

    @Override
    public Bytes script(JobId job) {
        return content(job, privateJob(job).script());
    }

    @Override
    public Map<String, String> environment(JobId job) {
        return Blob.environmentOf(content(job, privateJob(job).environment()));
    }

    @Override
    public Registration watchInLine(JobId job, Object need, Runnable onChange) {
        return services.watchers().add(job(job).map(view -> view.job().family()).orElse(job), need, onChange);
    }

    @Override
    public Registration attend(JobRef jobOrStep) {
        privateJob(jobOrStep.id());
        return services.attendance().lease(jobOrStep);
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        privateJob(step.job());
        return services.nodes().coordinate(step, node);
    }

    @Override
    public StepChannel attach(StepKey step, String node, StepAccess.Role role, long fromOffset) {
        privateJob(step.job());
        return services.nodes().attach(step, node, role, fromOffset);
    }

    @Override
    public Reading sample(StepKey key) {
        privateJob(key.job());
        return step(key)
                .map(step -> step.unfinished().stream()
                        .map(node -> services.nodes().sample(key, node))
                        .reduce(new Reading(step.usage(), List.of()), Reading::plus))
                .orElse(Reading.NONE);
    }

    private Job privateJob(JobId id) {
        JobView view = job(id).orElseThrow(
                        () -> Refusals.notLive(services.reads().cluster(), JobRef.of(id), Code.INVALID_JOB_ID));
        return Authorisation.checkPrivate(caller, view.job());
    }

    private Bytes content(JobId job, @Nullable BlobId id) {
        if (id == null)
            throw new Refused(Code.BATCH_ONLY, "Job " + job + " is not a batch job.", "Only sbatch stores a script.");
        return services.contents().content(id);
    }
}
