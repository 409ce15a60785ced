package sluice.controller;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.api.ChangePage;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.api.NodeView;
import sluice.api.Nodes;
import sluice.api.Statistics;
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
import sluice.model.fabric.FabricView;
import sluice.model.feed.Change;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.Member;
import sluice.model.query.Diagnosis;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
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
    private final Clearance clearance;
    private final String invocationId;

    /** The parts of the controller that every session shares. */
    record Services(
            WriterLoop writer,
            Reads reads,
            Activity activity,
            Nodes.Blobs contents,
            Watchers watchers,
            Feed feed,
            Attendance attendance,
            Rereading rereading,
            Nodes nodes,
            Users users) {}

    Session(Services services, Visitor visitor, String invocationId) {
        this.services = services;
        this.visitor = visitor;
        this.clearance = new Clearance(visitor, services.reads());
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
    public <R extends Reply> R execute(String key, Command<R> command) {
        return counted(RequestType.of(command), () -> change(key, command));
    }

    @SuppressWarnings("unchecked") // The core gives each command the reply that its type names.
    private <R extends Reply> R change(String key, Command<R> command) {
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
        return counted(
                RequestType.JOB_INFO,
                () -> clearance.privacy().of(services.reads().queue()));
    }

    @Override
    public List<JobView> recentlyEnded() {
        return clearance.privacy().of(services.reads().recentlyEnded());
    }

    @Override
    public List<JobView> live(List<JobRef> refs) {
        return counted(
                RequestType.JOB_INFO_SINGLE,
                () -> clearance.privacy().of(services.reads().live(refs)));
    }

    @Override
    public List<JobView> find(List<JobRef> refs) {
        return counted(
                RequestType.JOB_INFO_SINGLE,
                () -> clearance.privacy().of(services.reads().find(refs)));
    }

    @Override
    public List<JobView> page(JobQuery query) {
        Privacy privacy = clearance.privacy();
        return counted(
                RequestType.JOB_INFO,
                () -> privacy.of(
                        privacy.narrow(query).map(services.reads()::page).orElse(List.of())));
    }

    @Override
    public Optional<JobView> job(JobId id) {
        return clearance.privacy().of(services.reads().job(id));
    }

    @Override
    public List<Step> liveSteps(JobId job) {
        return clearance.visible(
                job,
                services.reads().cluster().stepsOf(job).stream()
                        .filter(step -> !step.key().step().isHidden())
                        .toList());
    }

    @Override
    public Optional<Step> step(StepKey key) {
        return clearance.visible(key.job(), services.reads().step(key).stream().toList()).stream()
                .findFirst();
    }

    @Override
    public void history(HistoryFilter filter, Consumer<JobRecord> reader) {
        Privacy privacy = clearance.privacy();
        counted(RequestType.JOB_HISTORY, () -> {
            services.reads().history(filter, record -> {
                if (privacy.shows(record.view().job())) reader.accept(privacy.of(record));
            });
            return true;
        });
    }

    @Override
    public List<NodeView> nodes() {
        clearance.checkVisible(Access.Private.NODES);
        return counted(RequestType.NODE_INFO, () -> services.reads().nodes(services.nodes()));
    }

    @Override
    public Statistics statistics() {
        Statistics all = services.activity().read(services.reads().cluster());
        return clearance.hides(Access.Private.USERS)
                ? all.onlyOf(visitor.believed().user().uid())
                : all;
    }

    @Override
    public void resetStatistics() {
        if (!visitor.vouchedFor().administrator()) throw Refusals.administratorsOnly("reset the statistics");
        services.activity().reset();
    }

    @Override
    public List<Member> members() {
        clearance.checkVisible(Access.Private.NODES);
        return services.reads().cluster().registry().all(Member.class);
    }

    @Override
    public Optional<FabricView> fabric() {
        clearance.checkVisible(Access.Private.NODES);
        return Optional.ofNullable(services.reads().cluster().registry().get(FabricView.class, FabricView.KEY));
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
        if (!clearance.hides(Access.Private.RESERVATIONS)) return all;
        var groups = new ReservationGroups(services.reads().cluster(), services.users(), visitor.believed());
        return all.stream().filter(groups::admits).toList();
    }

    @Override
    public Bytes script(JobId job) {
        return content(job, clearance.privateJob(job).script());
    }

    @Override
    public Map<String, String> environment(JobId job) {
        return Blob.environmentOf(content(job, clearance.privateJob(job).environment()));
    }

    @Override
    public Registration watchInLine(JobId job, Object need, Runnable onChange) {
        JobId family = job(job).map(view -> view.job().family()).orElse(job);
        // A line for each user, so that nobody can stand in the way of the owner's sruns.
        return services.watchers().add(family, List.of(visitor.believed().user().uid(), need), onChange);
    }

    @Override
    public long lastChange() {
        return services.feed().last();
    }

    @Override
    public ChangePage changes(long after) {
        Privacy privacy = clearance.privacy();
        boolean showsNodes = !clearance.hides(Access.Private.NODES);
        return services.feed()
                .after(after, change -> change instanceof Change.OfJob job ? privacy.shows(job) : showsNodes);
    }

    @Override
    public Registration watchChanges(Runnable onChange) {
        return services.feed().watch(onChange);
    }

    @Override
    public Registration attend(JobRef jobOrStep) {
        clearance.privateJob(jobOrStep.id());
        return services.attendance().lease(jobOrStep);
    }

    @Override
    public void checkMayReach(StepKey step) {
        clearance.checkMayReach(step);
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        clearance.checkMayReach(step);
        return services.nodes().coordinate(step, node);
    }

    @Override
    public StepChannel attach(StepKey step, String node, StepAccess.Role role, long fromOffset) {
        clearance.checkMayReach(step);
        return services.nodes().attach(step, node, role, fromOffset);
    }

    @Override
    public Reading sample(StepKey key) {
        clearance.privateJob(key.job());
        return step(key)
                .map(step -> step.unfinished().stream()
                        .map(node -> services.nodes().sample(key, node))
                        .reduce(new Reading(step.usage(), List.of()), Reading::plus))
                .orElse(Reading.NONE);
    }

    private PartitionAccess partitionAccess() {
        return new PartitionAccess(services.reads().cluster().config(), services.users(), visitor.believed());
    }

    private Bytes content(JobId job, @Nullable BlobId id) {
        if (id == null)
            throw new Refused(Code.BATCH_ONLY, "Job " + job + " is not a batch job.", "Only sbatch stores a script.");
        return services.contents().content(id);
    }

    private <T> T counted(RequestType type, Supplier<T> work) {
        return services.activity().request(type, caller().user(), work);
    }
}
