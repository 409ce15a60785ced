package sluice.controller;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.node.Contact;
import sluice.model.node.Hosting;
import sluice.model.node.Member;
import sluice.model.node.Observation;

/**
 * Listens for heartbeats, and says which nodes have fallen silent. Silence is counted on a steady clock, and only while the
 * controller is there to hear: from its start, and anew after it was paused. It has no thread, and any may call it.
 */
final class Heartbeats {
    static final Duration TICK = Duration.ofMillis(500);

    /** Three heartbeats at their slowest. */
    private static final Duration MOST_PATIENCE = Duration.ofSeconds(15);

    /** Ticks this far apart mean that we were stopped ourselves, and what nodes said meanwhile is yet to be read. */
    private static final Duration PAUSE = Duration.ofSeconds(3);

    /** How long an inventory may take to be committed before another is asked for. */
    private static final Duration RECALL_INTERVAL = Duration.ofSeconds(5);

    private final Map<String, Trace> traces = new HashMap<>();
    private Duration lastTick = Duration.ZERO;
    private Duration doubtUntil = Duration.ZERO;

    /** Moments are the time since the controller started. */
    private static final class Trace {
        Duration silentSince;
        Duration recallAfter = Duration.ZERO;
        boolean wasDead;

        Trace(Duration now) {
            silentSince = now;
        }
    }

    /** False if the node counts as gone although it is heard, and so owes an inventory. */
    synchronized boolean heard(Snapshot cluster, String name, Duration now) {
        Trace trace = trace(name, now);
        trace.silentSince = now;
        Node node = cluster.node(name);
        return node == null || node.responding() || !reaches(now, trace.recallAfter);
    }

    synchronized void registered(String node, Duration now) {
        Trace trace = trace(node, now);
        trace.silentSince = now;
        trace.recallAfter = now.plus(RECALL_INTERVAL);
    }

    /** Whether some member is out of touch and not yet given up, or lately was: its commands may be alive without a lease. */
    synchronized boolean anyInDoubt() {
        return !reaches(lastTick, doubtUntil);
    }

    synchronized List<Observation> tick(Snapshot cluster, Duration timeout, Duration now) {
        Duration patience = timeout.isZero() ? MOST_PATIENCE : min(MOST_PATIENCE, timeout.dividedBy(2));
        if (now.minus(lastTick).compareTo(PAUSE) > 0) traces.values().forEach(trace -> trace.silentSince = now);
        lastTick = now;
        traces.keySet().removeIf(name -> cluster.node(name) == null && cluster.member(name) == null);
        var verdicts = new ArrayList<Observation>();
        for (Node node : cluster.nodes()) judge(cluster, node, patience, timeout, now, verdicts);
        boolean doubt = Stream.concat(
                        cluster.registry()
                                .unsorted(Member.class)
                                .filter(member -> !member.revoked())
                                .map(Member::name),
                        cluster.registry().unsorted(Hosting.class).map(Hosting::node))
                .map(name -> now.minus(trace(name, now).silentSince))
                .anyMatch(silence -> reaches(silence, patience) && (timeout.isZero() || !reaches(silence, timeout)));
        if (doubt) doubtUntil = now.plus(Attendance.GRACE);
        return verdicts;
    }

    private void judge(
            Snapshot cluster,
            Node node,
            Duration patience,
            Duration timeout,
            Duration now,
            List<Observation> verdicts) {
        String name = node.name();
        Member member = cluster.member(name);
        // A node of this machine has no heartbeat, and cannot go away once it has registered.
        if (member == null ? node.responding() && !cluster.isRemote(name) : member.revoked()) {
            traces.remove(name);
            return;
        }
        Trace trace = trace(name, now);
        boolean dead = node.contact().reach() == Contact.Reach.DEAD;
        if (node.status().bootId() == null || !node.isAwake() || (trace.wasDead && !dead)) trace.silentSince = now;
        trace.wasDead = dead;

        Duration silence = now.minus(trace.silentSince);
        if (!dead && !timeout.isZero() && reaches(silence, timeout)) verdicts.add(new Observation.Dead(name));
        else if (!node.isSilent() && reaches(silence, patience)) verdicts.add(new Observation.Silent(name));
    }

    private Trace trace(String node, Duration now) {
        return traces.computeIfAbsent(node, _ -> new Trace(now));
    }

    private static boolean reaches(Duration length, Duration mark) {
        return length.compareTo(mark) >= 0;
    }

    private static Duration min(Duration one, Duration other) {
        return reaches(one, other) ? other : one;
    }
}
