package sluice.node.mpi;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.FromNode.Standing;
import sluice.api.mpi.MpiChannel;
import sluice.api.mpi.Protocol;
import sluice.api.mpi.ToNode;
import sluice.model.array.IndexSet;
import sluice.model.job.ExitStatus;
import sluice.model.text.Bytes;

/**
 * One step's dealings with its coordinator on one node, for any protocol. Safe across threads; no method but those of the
 * channel blocks or calls back.
 *
 * <p>It holds what a new coordinator has to be told, but nothing durable. After a restart each protocol tells it again how
 * things stand, between {@link #hold} and {@link #release}, so that no coordinator hears of a state that is long past.
 */
public final class Exchange {
    private final Map<Protocol, Consumer<ToNode>> servers = new EnumMap<>(Protocol.class);
    private final Set<Fence> waiting = new LinkedHashSet<>();
    private final Map<Fence, Bytes> contributions = new LinkedHashMap<>();
    private final Map<QuestionId, ToNode.Question> questions = new LinkedHashMap<>();
    private final Map<Integer, Standing> standings = new HashMap<>();
    private final Map<Integer, ExitStatus> exits = new LinkedHashMap<>();
    private IndexSet localRanks = IndexSet.EMPTY;
    private @Nullable FromNode failure;
    private @Nullable Channel channel;
    private boolean replayed;
    private int holds;
    private boolean over;

    private record QuestionId(Protocol protocol, int asker, int id) {}

    /** Says which ranks run here. It comes before any fence. */
    public synchronized void place(IndexSet ranks) {
        localRanks = ranks;
    }

    /** {@code server} gets the protocol's messages, on the coordinator's threads, and must make them safe before it returns. */
    public synchronized void serve(Protocol protocol, Consumer<ToNode> server) {
        servers.put(protocol, server);
    }

    /** The step's journal has been read as far as it went when this agent found it. Nothing is said before that. */
    synchronized void replayed() {
        replayed = true;
        introduce();
    }

    /** Nothing is said or delivered until each hold is released. Only for the time before anything has been said. */
    public synchronized void hold() {
        holds++;
    }

    public synchronized void release() {
        holds--;
        introduce();
    }

    public synchronized void stands(int rank, Standing standing) {
        standings.put(rank, standing);
    }

    /** Whether all its ranks are here. The protocol completes such a fence by itself, and contributes nothing. */
    public synchronized boolean isLocal(Fence fence) {
        return fence.ranks().minus(localRanks).isEmpty();
    }

    /** A rank here is in the fence, or is sure to need it. */
    public synchronized void waitIn(Fence fence) {
        if (waiting.add(fence) && concernsCoordinator(fence)) say(new FromNode.Waiting(fence));
    }

    /** All its ranks here are in it. The result comes as {@link ToNode.Gathered}, perhaps more than once. */
    public synchronized void contribute(Fence fence, Bytes data) {
        waitIn(fence);
        // Every node has entered the previous fence, and so has the result of the one before that.
        contributions.remove(fence.after(-2));
        if (contributions.put(fence, data) == null) say(new FromNode.Contribution(fence, data));
    }

    /** The fence is complete here. */
    public synchronized void passed(Fence fence) {
        waiting.remove(fence);
    }

    /** It is asked again of each new coordinator until it is {@link #answered}. */
    public synchronized void ask(ToNode.Question question) {
        questions.put(new QuestionId(question.protocol(), question.asker(), question.id()), question);
        say(question);
    }

    public synchronized void answered(ToNode.Answer answer) {
        questions.remove(new QuestionId(answer.protocol(), answer.asker(), answer.id()));
    }

    /** Without a coordinator it is dropped, and the question comes again. */
    public synchronized void answer(ToNode.Answer answer) {
        say(answer);
    }

    public synchronized void abort(int rank, int code, String message) {
        endStep(new FromNode.Aborted(rank, code, message));
    }

    public synchronized void fail(String why) {
        endStep(new FromNode.Failed(why));
    }

    public synchronized void ended(int rank, ExitStatus exit) {
        if (exits.put(rank, exit) != null) return;
        say(endOf(rank, exit));
        for (Fence fence : waiting) {
            if (isLocal(fence) && fence.ranks().contains(rank)) say(new FromNode.Waiting(fence));
        }
    }

    /** The step is over on this node. */
    public synchronized void end() {
        over = true;
        replayed = true;
        holds = 0;
        introduce();
    }

    /** Takes the place of any earlier channel. */
    public synchronized MpiChannel open() {
        if (channel != null) channel.close();
        var opened = new Channel();
        channel = opened;
        introduce();
        return opened;
    }

    private void endStep(FromNode reason) {
        if (failure != null) return;
        failure = reason;
        say(reason);
    }

    /** The coordinator hears of a local fence only when it has to end the step for it. */
    private boolean concernsCoordinator(Fence fence) {
        return !isLocal(fence) || exits.keySet().stream().anyMatch(fence.ranks()::contains);
    }

    private FromNode endOf(int rank, ExitStatus exit) {
        return new FromNode.RankEnded(rank, exit, standings.getOrDefault(rank, Standing.NEVER_JOINED));
    }

    private void introduce() {
        notifyAll();
        if (channel == null || channel.introduced || !replayed || holds > 0) return;
        channel.introduced = true;
        waiting.stream().filter(this::concernsCoordinator).forEach(fence -> say(new FromNode.Waiting(fence)));
        contributions.forEach((fence, data) -> say(new FromNode.Contribution(fence, data)));
        questions.values().forEach(this::say);
        if (failure != null) say(failure);
        exits.forEach((rank, exit) -> say(endOf(rank, exit)));
    }

    private void say(FromNode message) {
        if (channel == null || !channel.introduced) return;
        channel.unread.add(message);
        notifyAll();
    }

    /** Its backlog is bounded, since a rank that waits for the coordinator adds nothing. */
    private final class Channel implements MpiChannel {
        final Deque<FromNode> unread = new ArrayDeque<>();
        boolean introduced;

        @Override
        public FromNode read() {
            synchronized (Exchange.this) {
                awaitWhile(unread::isEmpty);
                return Objects.requireNonNullElseGet(unread.poll(), FromNode.End::new);
            }
        }

        @Override
        public void send(ToNode message) {
            Consumer<ToNode> server;
            synchronized (Exchange.this) {
                awaitWhile(() -> !introduced);
                server = isLive() ? servers.get(message.protocol()) : null;
            }
            if (server != null) server.accept(message);
        }

        @Override
        public void close() {
            synchronized (Exchange.this) {
                if (equals(channel)) channel = null;
                unread.clear();
                Exchange.this.notifyAll();
            }
        }

        private boolean isLive() {
            return !over && equals(channel);
        }

        private void awaitWhile(BooleanSupplier condition) {
            try {
                while (isLive() && condition.getAsBoolean()) Exchange.this.wait();
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
                throw new ClusterStopping();
            }
        }
    }
}
