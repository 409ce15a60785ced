package sluice.controller;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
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
import sluice.model.account.AccountRecords;
import sluice.model.account.Load;
import sluice.model.account.PriorityParts;
import sluice.model.account.Share;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.Access;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.Member;
import sluice.model.query.Diagnosis;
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
    private final Visitor visitor;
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

    Session(Services services, Visitor visitor, String invocationId) {
        this.services = services;
        this.visitor = visitor;
        this.invocationId = invocationId;
    }

    @Override
    public Caller caller() {
        return visitor.caller();
    }

    @Override
    public Users users() {
        return services.users();
    }

    @Override
    public ClusterConfig config() {
        return partitionAccess().visibleConfig();
    }

    @Override
    @SuppressWarnings("unchecked") // The core gives each command the reply that its type names.
    public <R extends Reply> R execute(String key, Command<R> command) {
        Caller caller = Authorisation.check(visitor, command);
        // With the uid in it, nobody can be given another's reply; with the type, a reused key cannot confuse two
        // commands.
        String requestId = String.join(
                "/",
                invocationId,
                Integer.toString(caller().user().uid()),
                command.getClass().getSimpleName(),
                key);
        new ReservationGroups(services.reads().cluster(), services.users(), caller).check(command);
        if (command instanceof Command.Reconfigure)
            return (R)
                    services.rereading().reconfigure(read -> services.writer().call(requestId, caller, read));
        return (R) services.writer().call(requestId, caller, partitionAccess().admit(command, caller.user()));
    }

    @Override
    public List<JobView> queue() {
        return privacy().of(services.reads().queue());
    }

    @Override
    public List<JobView> recentlyEnded() {
        return privacy().of(services.reads().recentlyEnded());
    }

    @Override
    public List<JobView> live(List<JobRef> refs) {
        return privacy().of(services.reads().live(refs));
    }

    @Override
    public List<JobView> find(List<JobRef> refs) {
        return privacy().of(services.reads().find(refs));
    }

    @Override
    public Optional<JobView> job(JobId id) {
        return privacy().of(services.reads().job(id));
    }

    @Override
    public List<Step> liveSteps(JobId job) {
        return visible(
                job,
                services.reads().cluster().stepsOf(job).stream()
                        .filter(step -> !step.key().step().isHidden())
                        .toList());
    }

    @Override
    public Optional<Step> step(StepKey key) {
        return visible(key.job(), services.reads().step(key).stream().toList()).stream()
                .findFirst();
    }

    @Override
    public void history(HistoryFilter filter, Consumer<JobRecord> reader) {
        Privacy privacy = privacy();
        services.reads().history(filter, record -> {
            if (privacy.shows(record.view().job())) reader.accept(privacy.of(record));
        });
    }

    @Override
    public List<NodeView> nodes() {
        checkVisible(Access.Private.NODES);
        return services.reads().nodes(services.nodes());
    }

    @Override
    public List<Member> members() {
        checkVisible(Access.Private.NODES);
        return services.reads().cluster().registry().all(Member.class);
    }

    @Override
    public AccountRecords accounts() {
        return services.reads().accounts(visitor.believed()).records();
    }

    @Override
    public List<Share> shares() {
        return services.reads().accounts(visitor.believed()).shares();
    }

    @Override
    public List<Load> loads() {
        return services.reads().accounts(visitor.believed()).loads();
    }

    @Override
    public List<PriorityParts> priorities() {
        return services.reads().accounts(visitor.believed()).priorities();
    }

    @Override
    public Map<String, Instant> leases() {
        var leases = new HashMap<String, Instant>();
        for (Member member : members()) {
            if (services.nodes().isConnected(member.name()))
                services.nodes().leaseEnd(member.name()).ifPresent(end -> leases.put(member.name(), end));
        }
        return leases;
    }

    @Override
    public Optional<Diagnosis> diagnose(JobId id) {
        return job(id).flatMap(view -> services.reads()
                .diagnose(id, partitionAccess().openTo(view.job().owner())));
    }

    @Override
    public List<Reservation> reservations() {
        List<Reservation> all = services.reads().cluster().registry().all(Reservation.class);
        if (!hides(Access.Private.RESERVATIONS)) return all;
        var groups = new ReservationGroups(services.reads().cluster(), services.users(), visitor.believed());
        return all.stream().filter(groups::admits).toList();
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
    public void checkMayReach(StepKey step) {
        privateJob(step.job());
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
        Caller caller = visitor.vouchedFor();
        JobView view = job(id).orElseThrow(
                        () -> Refusals.notLive(services.reads().cluster(), JobRef.of(id), Code.INVALID_JOB_ID));
        return Authorisation.checkPrivate(caller, view.job());
    }

    private List<Step> visible(JobId id, List<Step> steps) {
        if (steps.isEmpty() || visitor.believed().administrator()) return steps;
        return services.reads()
                .job(id)
                .map(view -> privacy().steps(view.job(), steps))
                .orElse(List.of());
    }

    private Privacy privacy() {
        return new Privacy(visitor.believed(), hides(Access.Private.JOBS));
    }

    private PartitionAccess partitionAccess() {
        return new PartitionAccess(services.reads().cluster().config(), services.users(), visitor.believed());
    }

    private void checkVisible(Access.Private data) {
        if (!hides(data)) return;
        throw Refusals.administratorsOnly(
                "see this, since PrivateData has " + data.name().toLowerCase(Locale.ROOT));
    }

    private boolean hides(Access.Private data) {
        return services.reads().cluster().config().access().hides(data)
                && !visitor.believed().administrator();
    }

    private Bytes content(JobId job, @Nullable BlobId id) {
        if (id == null)
            throw new Refused(Code.BATCH_ONLY, "Job " + job + " is not a batch job.", "Only sbatch stores a script.");
        return services.contents().content(id);
    }
}
