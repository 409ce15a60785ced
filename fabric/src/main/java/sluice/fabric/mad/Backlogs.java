package sluice.fabric.mad;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the requests for a node that has enough to do. Its agent is a small processor that drops what it has no room for, so a
 * wide window is safe only if it is spread over many nodes. Not thread-safe.
 */
final class Backlogs {
    /** Half of what OpenSM may send to one node. */
    static final int MAX_ADMITTED_PER_NODE = 2;

    /** A node as packets name it: by its LID, or by the ports on the way to it. */
    private record Recipient(int lid, String exits) {
        static Recipient of(Transaction transaction) {
            Mad mad = transaction.request.mad();
            int hops = mad.managementClass() == Mad.CLASS_DIRECTED ? mad.bytes()[Mad.HOP_COUNT_AT] : 0;
            return new Recipient(
                    transaction.request.address().lid(), new String(mad.bytes(), Mad.EXITS_AT, hops, ISO_8859_1));
        }
    }

    private static final class Backlog {
        final Deque<Transaction> held = new ArrayDeque<>(0);
        int admitted;
    }

    private final Map<Recipient, Backlog> byRecipient = new HashMap<>();
    private int held;

    int size() {
        return held;
    }

    /** Whether it may go ahead. If not, it is held. */
    boolean admit(Transaction transaction) {
        Backlog backlog = byRecipient.computeIfAbsent(Recipient.of(transaction), _ -> new Backlog());
        if (backlog.admitted < MAX_ADMITTED_PER_NODE) {
            backlog.admitted++;
            return true;
        }
        backlog.held.add(transaction);
        held++;
        return false;
    }

    /** The request that is admitted in place of one that has ended, if any. */
    @Nullable
    Transaction replace(Transaction ended) {
        Recipient recipient = Recipient.of(ended);
        Backlog backlog = Objects.requireNonNull(byRecipient.get(recipient));
        Transaction next = backlog.held.poll();
        if (next != null) held--;
        else if (--backlog.admitted == 0) byRecipient.remove(recipient);
        return next;
    }

    /** Takes out what is held for the same node and attribute as an admitted request. */
    List<Transaction> takeLike(Transaction admitted) {
        var taken = new ArrayList<Transaction>();
        Objects.requireNonNull(byRecipient.get(Recipient.of(admitted)))
                .held
                .removeIf(other -> admitted.isAbout(other.request.mad()) && taken.add(other));
        held -= taken.size();
        return taken;
    }

    /** Forgets everything, and gives back what was held. */
    List<Transaction> drain() {
        List<Transaction> all = byRecipient.values().stream()
                .flatMap(backlog -> backlog.held.stream())
                .toList();
        byRecipient.clear();
        held = 0;
        return all;
    }
}
