package sluice.node;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.api.mpi.MpiChannel;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StopCause;
import sluice.node.launch.Messages;
import sluice.node.launch.Specs;
import sluice.node.mpi.Exchange;
import sluice.node.mpi.Journal;
import sluice.node.pmix.PmixService;
import sluice.node.protocol.Frame;
import sluice.node.protocol.Link;
import sluice.node.protocol.Orders;
import sluice.node.protocol.Results;
import sluice.node.protocol.Spec;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;
import sluice.node.steps.Course;
import sluice.node.steps.Docket;

/**
 * The agent's side of one step on one node, from its launch or adoption until it is forgotten.
 *
 * <p>A thread of its own advances its {@link Course}, and so follows the supervisor's link. The other methods are for any thread.
 */
final class Supervision implements Docket.Step {
    private static final System.Logger LOG = System.getLogger(Supervision.class.getName());

    /** A supervisor opens its socket when it notices that its agent is gone, which may be a moment after we look. */
    private static final Duration FIRST_PAUSE = Duration.ofMillis(2);

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration SAMPLE_PATIENCE = Duration.ofSeconds(5);

    private final Machine machine;
    private final StepPlace place;
    private final Claim.Terms terms;
    private final Exchange exchange = new Exchange();
    private final Outbox outbox = new Outbox();
    private final PmixService pmix;
    private final Course course;
    private final Thread thread = Thread.ofVirtual().unstarted(this::run);

    // Guarded by this.
    private Orders.@Nullable Pace pace;
    private NodeReport.@Nullable StepEnded ended;
    private @Nullable Link link;
    private boolean listening;
    private boolean detached;
    private @Nullable CompletableFuture<Reading> nextSample;

    // Of its own thread.
    private Specs.@Nullable Request request;

    Supervision(Machine machine, StepPlace place, Claim.Terms terms, Specs.@Nullable Request request) {
        this.machine = machine;
        this.place = place;
        this.terms = terms;
        this.request = request;
        course = new Course(place, new Means(), request != null, InstantSource.system());
        pmix = new PmixService(
                machine.pmixHosts(), exchange, place.node(), machine.spool().fileOf(place), this::tell);
        if (terms.script() != null) machine.scripts().retain(terms.script());
    }

    /** One that had ended before this agent started. */
    Supervision(Machine machine, StepPlace place, NodeReport.StepEnded ended) {
        this(machine, place, Claim.Terms.NONE, null);
        this.ended = ended;
        exchange.end();
    }

    @Override
    public void start() {
        thread.start();
    }

    @Override
    public synchronized NodeReport.@Nullable StepEnded ended() {
        return ended;
    }

    MpiChannel coordinate() {
        return exchange.open();
    }

    @Override
    public synchronized void stop(StopCause cause) {
        course.stop(cause);
        outbox.post(Orders.stop(cause, Messages.stopped(place, terms, cause, Instant.now())));
    }

    @Override
    public synchronized void pace(boolean suspended, @Nullable Instant deadline) {
        machine.confiner().pace(place, suspended);
        pace = Messages.pace(place, terms, suspended, deadline);
        outbox.post(Orders.pace(pace));
    }

    @Override
    public void signal(int signal, boolean descendants) {
        tell(Orders.signal(signal, descendants));
    }

    @Override
    public void note(String text) {
        tell(Orders.note(text));
    }

    void tell(ByteBuffer order) {
        if (!outbox.offer(order))
            LOG.log(Level.WARNING, "Dropped an order for " + place + ", whose supervisor is stuck");
    }

    Reading sample() {
        CompletableFuture<Reading> answer;
        synchronized (this) {
            if (ended != null || detached) return Reading.NONE;
            if (nextSample == null || nextSample.isDone()) {
                nextSample = new CompletableFuture<Reading>()
                        .completeOnTimeout(Reading.NONE, SAMPLE_PATIENCE.toSeconds(), TimeUnit.SECONDS);
                tell(Orders.sample());
            }
            answer = nextSample;
        }
        return answer.join();
    }

    /** Another link to the supervisor, as soon as it listens; null once the step is over. */
    @Nullable
    Link connect() throws InterruptedException {
        for (Duration pause = FIRST_PAUSE; ; pause = longer(pause)) {
            synchronized (this) {
                while (!listening && ended == null && !detached) wait();
                if (ended != null) return null;
                if (detached) throw new ClusterStopping();
            }
            try {
                return machine.launcher().connect(machine.spool().socket(place));
            } catch (IOException probablyExiting) {
                rest(pause);
            }
        }
    }

    /** Lets go of the supervisor, which carries on. Nothing more is reported once {@link #awaitDetached} returns. */
    synchronized void detach() {
        detached = true;
        if (link != null) link.close();
        notifyAll();
    }

    void awaitDetached() throws InterruptedException {
        thread.join();
    }

    private void run() {
        try {
            NodeReport.StepEnded end = request == null ? null : course.advance();
            for (Duration pause = Duration.ZERO; end == null; pause = longer(pause)) {
                if (!rest(pause)) return;
                end = course.advance();
            }
            finish(end);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns the exit record, unless the link ends without it. */
    private NodeReport.@Nullable StepEnded followOver(Link supervisor, @Nullable ByteBuffer spec) {
        try (supervisor) {
            if (!linkTo(supervisor, spec == null)) return null;
            if (spec != null) supervisor.send(spec);
            outbox.sendOver(supervisor);
            var journal = new Journal(place.node(), exchange, supervisor, pmix);
            for (Frame frame = supervisor.receive(); frame != null; frame = supervisor.receive()) {
                if (frame.type() == Frame.ENDED) return Results.ended(place.node(), place.key(), frame.fields());
                if (!journal.take(frame)) hear(frame);
            }
            return null;
        } finally {
            outbox.sendOver(null);
        }
    }

    private synchronized boolean linkTo(Link supervisor, boolean adopted) {
        // These may have gone to a launcher that died before it forked.
        if (link != null && pace != null) outbox.post(Orders.pace(pace));
        StopCause stop = course.stoppedFor();
        if (link != null && stop != null) stop(stop);
        link = supervisor;
        listening = adopted;
        notifyAll();
        return !detached;
    }

    private synchronized void hear(Frame frame) {
        if (frame.type() == Frame.REFUSED) course.refused(frame.fields().text());
        if (frame.type() == Frame.USAGE && nextSample != null)
            nextSample.complete(Results.reading(place.node(), frame.fields()));
        if (frame.type() == Frame.LISTENING) {
            listening = true;
            notifyAll();
        }
    }

    private void finish(NodeReport.StepEnded end) {
        request = null;
        machine.confiner().release(place); // Before the report, which may bring the next job.
        synchronized (this) {
            if (detached) return;
            ended = end;
            if (nextSample != null) nextSample.complete(Reading.NONE);
            notifyAll();
        }
        if (end.failure() != null) LOG.log(Level.WARNING, "Cannot launch " + place + ": " + end.failure());
        else if (end.remark() != null) LOG.log(Level.WARNING, place + ": " + end.remark());
        exchange.end();
        machine.reports().accept(end);
        try {
            if (terms.script() != null) machine.scripts().release(terms.script());
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "Cannot remove an old script: " + failure);
        }
    }

    /** Returns false if the agent is closing. */
    private synchronized boolean rest(Duration pause) throws InterruptedException {
        if (!detached && ended == null) TimeUnit.NANOSECONDS.timedWait(this, pause.toNanos());
        return !detached;
    }

    private static Duration longer(Duration pause) {
        return Collections.min(List.of(pause.multipliedBy(2).plus(FIRST_PAUSE), LONGEST_PAUSE));
    }

    private final class Means implements Course.Means {
        @Override
        public Claim inspect() throws IOException {
            return machine.spool().inspect(place);
        }

        @Override
        public NodeReport.@Nullable StepEnded launch() throws IOException {
            Specs.Request asked = Objects.requireNonNull(request);
            Spec spec = place.key().step().isHook()
                    ? machine.hooks().specOf(asked.launch())
                    : machine.specs().of(asked);
            ByteBuffer encoded = spec.encode();
            return followOver(machine.launcher().newSupervisor(), encoded);
        }

        @Override
        public NodeReport.@Nullable StepEnded follow() {
            try {
                Link supervisor = machine.launcher().connect(machine.spool().socket(place));
                supervisor.send(Orders.followJournal());
                return followOver(supervisor, null);
            } catch (IOException notListeningYet) {
                return null;
            }
        }

        @Override
        public boolean lacksRoom() {
            return machine.room().lacks(0);
        }

        @Override
        public boolean isRequeuedIfLost() {
            return request != null
                    && place.key().step().isBatch()
                    && request.launch().job().spec().mayRequeue();
        }

        @Override
        public void claimAsStopped(StopCause cause, Instant now) throws IOException {
            machine.spool().claimAsStopped(place, cause, now);
        }

        @Override
        public void clearUp() throws IOException {
            machine.confiner().release(place); // What is frozen cannot be killed otherwise.
            machine.spool().clearUpAfter(List.of(place));
        }
    }
}
