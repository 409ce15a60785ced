package sluice.core.state;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.event.Event;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Mail;
import sluice.model.job.Phase;
import sluice.model.node.NodeOrder;

/**
 * The deciding of one input. Rules read the state and emit events, and each event is applied as it is emitted, so that
 * the next rule sees it. A rule must therefore refuse before it emits: nothing is ever taken back.
 */
public final class Turn {
    private final State state;
    private final Instant now;
    private final List<Event> events = new ArrayList<>();
    private final List<NodeOrder> orders = new ArrayList<>();
    private final List<Decision.Letter> letters = new ArrayList<>();
    private final Deque<News> news = new ArrayDeque<>();

    public record News(Job parent, List<JobId> dependents) {}

    public Turn(State state, Instant now) {
        this.state = state;
        this.now = now;
    }

    public State state() {
        return state;
    }

    public Snapshot cluster() {
        return state.snapshot();
    }

    public ClusterConfig config() {
        return cluster().config();
    }

    public Instant now() {
        return now;
    }

    /** The id that the next new record is to have. */
    public JobId nextJobId() {
        return new JobId(Math.max(Math.incrementExact(cluster().lastJobId()), config().firstJobId()));
    }

    public void emit(Event event) {
        events.add(event);
        state.apply(event, now);
    }

    /** Emits this version of a job, with its time of eligibility brought up to date. */
    public Job save(Job job) {
        Job saved = job.phase() instanceof Phase.Pending ? job.withEligible(eligible(job)) : job;
        emit(new Event.JobChanged(saved));
        return saved;
    }

    public void order(NodeOrder order) {
        orders.add(order);
    }

    public void mail(Job job, Mail.Type type, boolean wholeArray) {
        if (!job.spec().mail().types().isEmpty()) letters.add(new Decision.Letter(job, type, wholeArray));
    }

    /** Queues a job's start or end for its dependents. A queue, because a chain of them can be deeper than the stack. */
    public void queue(News item) {
        news.add(item);
    }

    public @Nullable News nextNews() {
        return news.poll();
    }

    public int eventCount() {
        return events.size();
    }

    public Event event(int index) {
        return events.get(index);
    }

    public Decision decision() {
        return new Decision(events, orders, letters);
    }

    private @Nullable Instant eligible(Job job) {
        if (job.hold() != Hold.NONE || !job.dependency().isMet()) return null;
        Instant begin = job.spec().timing().begin();
        if (begin != null && begin.isAfter(now)) return begin;
        Instant before = job.eligible();
        return before != null && !before.isAfter(now) ? before : now;
    }
}
