package sluice.wire.steps;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.MpiChannel;
import sluice.api.mpi.Protocol;
import sluice.api.mpi.ToNode;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;

/**
 * PMI to another machine. After an outage the node introduces itself as it would to a new coordinator. This one is not new,
 * and would wait for ever in a fence that it has finished, so what it has heard is left out. The node may have answered a
 * question into the void, so open ones are asked again.
 */
final class RemoteMpiChannel implements MpiChannel {
    private final Tether tether;
    private final Runnable onClose;
    private final Map<QuestionId, ToNode.Question> unanswered = new ConcurrentHashMap<>();
    private volatile boolean ended;

    // Of the reading thread. A series of fences is named by its first.
    private final Map<Fence, Integer> lastWaited = new HashMap<>();
    private final Map<Fence, Integer> lastContributed = new HashMap<>();
    private final Set<Integer> endedRanks = new HashSet<>();
    private @Nullable Pipe reading;
    private boolean hasRead;

    private record QuestionId(Protocol protocol, int asker, int id) {}

    RemoteMpiChannel(Tether tether, Runnable onClose) {
        this.tether = tether;
        this.onClose = onClose;
    }

    @Override
    public FromNode read() {
        while (!ended) {
            Pipe pipe = reading == null ? follow() : reading;
            if (pipe == null) break;
            try {
                FromNode message = pipe.receive(Messages.FROM_NODE, Messages.MAX_PMI_BYTES);
                if (message instanceof FromNode.End) break;
                if (isNew(message)) return message;
            } catch (LinkLost _) {
                reading = null;
            }
        }
        close();
        return new FromNode.End();
    }

    @Override
    public void send(ToNode message) {
        if (message instanceof ToNode.Question question) {
            unanswered.put(new QuestionId(question.protocol(), question.asker(), question.id()), question);
        }
        while (!tether.hand(Messages.TO_NODE, message)) {}
    }

    @Override
    public void close() {
        ended = true;
        tether.close();
        onClose.run();
    }

    private @Nullable Pipe follow() {
        reading = tether.pipe();
        if (hasRead) List.copyOf(unanswered.values()).forEach(this::send);
        hasRead = true;
        return reading;
    }

    private boolean isNew(FromNode message) {
        return switch (message) {
            case FromNode.Waiting(Fence fence) -> advances(lastWaited, fence);
            case FromNode.Contribution contribution -> advances(lastContributed, contribution.fence());
            case FromNode.RankEnded end -> endedRanks.add(end.rank());
            case ToNode.Answer answer -> {
                unanswered.remove(new QuestionId(answer.protocol(), answer.asker(), answer.id()));
                yield true;
            }
            case ToNode.Question _, FromNode.Aborted _, FromNode.Failed _, FromNode.End _ -> true;
        };
    }

    private static boolean advances(Map<Fence, Integer> last, Fence fence) {
        Fence series = fence.after(-fence.sequence());
        if (fence.sequence() <= last.getOrDefault(series, -1)) return false;
        last.put(series, fence.sequence());
        return true;
    }
}
