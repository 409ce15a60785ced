package sluice.controller.writer;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.Core;
import sluice.core.schedule.View;
import sluice.core.state.Decision;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.event.SavedState;
import sluice.model.feed.Bulletin;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.store.Journal;
import sluice.store.StoreException;

/**
 * Decides a batch of inputs and commits it as one transaction. Nothing leaves before that commit: no view, order, letter
 * or reply, not even a refusal, which may rest on an earlier input of the batch.
 *
 * <p>After a failure memory is ahead of the disk, so the core is dropped and loaded again. Whether the commit took place
 * is then settled for each request by its id. This class has no thread and no clock, so the simulator runs it as it is.
 */
public final class Writer {
    public static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final System.Logger LOG = System.getLogger(Writer.class.getName());

    private final Journal journal;
    private final Outlet outlet;
    /** Inputs to try again: the reports of a failed batch, which nodes send only once, and all beside a culprit. */
    private final List<Input> carried = new ArrayList<>();
    /** Requests whose batch failed, and which may or may not be in the store. */
    private final Map<Input.Request, Refusal> inDoubt = new LinkedHashMap<>();

    /** The replies to those of them that the store turned out to have. By identity: hashing a whole job is slow. */
    private final IdentityHashMap<Input.Request, Reply> accepted = new IdentityHashMap<>();

    /** What is not stored, as of the last commit: the files' configuration, and which nodes are in touch. */
    private ClusterConfig config;

    private Iterable<Node> nodes = List.of();

    private @Nullable Core core;
    private boolean recovered;
    private boolean needsRest;
    private @Nullable Instant retryAt;
    /** What the log was last told of a store that has not worked since. */
    private @Nullable String storeTrouble;

    private @Nullable Stopwatch stopwatch;

    private ObjLongConsumer<List<Bulletin>> feed = (_, _) -> {};
    private Snapshot announced;
    private long lastChange;

    /** For statistics alone: nothing is decided by it. */
    public interface Stopwatch {
        long nanos();

        void batch(int inputs, long schedulingNanos, long committingNanos);
    }

    /** Loads the state, and throws {@link StoreException} if it cannot. */
    public Writer(ClusterConfig config, Journal journal, Outlet outlet, Instant now) {
        this.config = config;
        this.journal = journal;
        this.outlet = outlet;
        core = new Core(config, journal.load(), now);
        announced = core.view().cluster();
        lastChange = journal.lastChange();
    }

    /** After each commit, between the outlet and the replies, it gets the feed's new bulletins and {@link #lastChange}. */
    public void announceTo(ObjLongConsumer<List<Bulletin>> listener) {
        feed = listener;
    }

    /** The number of the feed's latest change. */
    public long lastChange() {
        return lastChange;
    }

    public void timeWith(Stopwatch watch) {
        stopwatch = watch;
    }

    /** The state as it was loaded; for use before the first batch. */
    public View loaded() {
        return Objects.requireNonNull(core).view();
    }

    /** When {@link #process} should be called even with no input; null for never. */
    public @Nullable Instant nextDue() {
        if (retryAt != null) return retryAt;
        return core == null || !recovered ? Instant.EPOCH : core.nextDue();
    }

    /** Whether the last batch failed through no input's fault, so that one straight after it would too. */
    public boolean needsRest() {
        return needsRest;
    }

    public void process(List<Input> inputs, Instant now) {
        var batch = new Batch(journal, now);
        List<Input> all = Stream.concat(carried.stream(), inputs.stream()).toList();
        carried.clear();
        Core live;
        Decision decision;
        List<Bulletin> news;
        Input deciding = null;
        try {
            live = core != null ? core : reload(now);
            if (!recovered) batch.add(live.recover(nodes, now));
            for (Input input : all) {
                deciding = input;
                batch.decide(live, input);
            }
            deciding = null;
            long began = nanos();
            batch.add(live.advance(now));
            long scheduled = nanos();
            decision = batch.decision();
            news = Herald.bulletins(
                    lastChange, announced, decision.events(), live.view().cluster(), now);
            news.forEach(journal::announce);
            journal.commit();
            if (stopwatch != null) stopwatch.batch(all.size(), scheduled - began, nanos() - scheduled);
        } catch (RuntimeException failure) {
            fail(all, failure instanceof StoreException ? null : deciding, failure, now);
            return;
        }
        recovered = true;
        retryAt = null;
        needsRest = false;
        if (storeTrouble != null
                && !decision.events().isEmpty()
                && journal.shortage().isEmpty()) {
            storeTrouble = null;
            LOG.log(System.Logger.Level.INFO, "The store works again.");
        }
        View view = live.view();
        config = live.configured();
        nodes = view.cluster().nodes();
        outlet.committed(view, decision);
        announced = view.cluster();
        if (!news.isEmpty()) lastChange = news.getLast().last();
        feed.accept(news, lastChange);
        batch.answer();
        settleDoubts(true);
    }

    private long nanos() {
        return stopwatch == null ? 0 : stopwatch.nanos();
    }

    private Core reload(Instant now) {
        SavedState saved = journal.load();
        lastChange = journal.lastChange();
        for (Input.Request request : inDoubt.keySet()) {
            journal.replyTo(request.id())
                    .ifPresentOrElse(reply -> accepted.put(request, reply), () -> accepted.remove(request));
            if (accepted.containsKey(request) && request.command() instanceof Command.Reconfigure reconfigure)
                config = Objects.requireNonNull(reconfigure.files());
        }
        var loaded = new Core(config, saved, now);
        core = loaded;
        recovered = false;
        return loaded;
    }

    /**
     * A {@code culprit} is an input on which the core threw, and would throw again. It fails alone, so that one bug cannot
     * stop the cluster. If it is a report, the node keeps what it said, and says it again at the next start.
     */
    private void fail(List<Input> inputs, @Nullable Input culprit, RuntimeException failure, Instant now) {
        complain("A batch failed, so the state is loaded again", failure);
        String remedy = failure instanceof StoreException
                ? "Nothing was changed. Check the disk's free space, and try again."
                : "Nothing was changed. This is a bug in Sluice; the log that `sluice status` names has the details.";
        var refusal = new Refusal(Code.STORE_FAILED, String.valueOf(failure.getMessage()), remedy);
        var others = new ArrayList<>(inputs);
        for (Input input : inputs)
            if (input instanceof Input.Purge purge) purge.answer().completeExceptionally(failure);
        others.removeIf(Input.Purge.class::isInstance);
        if (culprit != null) others.remove(culprit);
        if (culprit instanceof Input.Request request) inDoubt.put(request, refusal);
        for (Input input : others) {
            if (culprit == null && input instanceof Input.Request request) inDoubt.put(request, refusal);
            else carried.add(input);
        }
        core = null;
        needsRest = culprit == null;
        retryAt = culprit == null ? now.plus(RETRY_PAUSE) : now;
        try {
            reload(now);
            settleDoubts(false);
        } catch (RuntimeException stillFailing) {
            core = null;
            complain("The state cannot be loaded yet", stillFailing);
        }
    }

    /** A store fails in the same way each second until it is mended, and the log may be on its disk. */
    private void complain(String what, RuntimeException failure) {
        if (!(failure instanceof StoreException)) {
            LOG.log(System.Logger.Level.ERROR, what, failure);
        } else if (!Objects.equals(storeTrouble, failure.getMessage())) {
            storeTrouble = failure.getMessage();
            LOG.log(System.Logger.Level.ERROR, what + ". " + storeTrouble);
        }
    }

    /** A request that the store lacks is refused at once. One that it has waits until a view shows its effect. */
    private void settleDoubts(boolean published) {
        inDoubt.entrySet().removeIf(doubt -> {
            Input.Request request = doubt.getKey();
            Reply reply = published ? accepted.remove(request) : accepted.get(request);
            if (reply == null) request.answer().completeExceptionally(new Refused(doubt.getValue()));
            else if (published) request.answer().complete(reply);
            return reply == null || published;
        });
    }
}
