package sluice.sim.replay;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;

/** Nodes that never fail and obey at once. A script runs for as long as its log says. Times are in seconds. */
final class IdealNodes {
    static final long NEVER = Long.MAX_VALUE;

    private final ToLongFunction<JobId> runTimes;
    private final Map<StepKey, Script> scripts = new HashMap<>();
    private final NavigableSet<Script> byEnd = new TreeSet<>(Comparator.comparingLong(Script::ends)
            .thenComparing(script -> script.key().job()));

    /** {@code ends} is {@link #NEVER} while it is suspended, and then {@code left} is what it has yet to run. */
    private record Script(
            StepKey key,
            String node,
            long ends,
            long left,
            @Nullable StopCause stop) {}

    IdealNodes(ToLongFunction<JobId> runTimes) {
        this.runTimes = runTimes;
    }

    void obey(NodeOrder order, long now) {
        StepKey key = order.key();
        Script script = scripts.get(key);
        if (script == null) {
            if (order instanceof NodeOrder.Launch)
                keep(new Script(key, order.node(), now + runTimes.applyAsLong(key.job()), 0, null));
        } else if (order instanceof NodeOrder.Stop stop) {
            keep(new Script(key, script.node(), now, 0, stop.cause()));
        } else if (order instanceof NodeOrder.Pace pace && script.stop() == null) {
            long left = script.ends() == NEVER ? script.left() : script.ends() - now;
            keep(new Script(key, script.node(), pace.suspended() ? NEVER : now + left, left, null));
        }
    }

    long nextEnd() {
        return byEnd.isEmpty() ? NEVER : byEnd.first().ends();
    }

    NodeReport.StepEnded endNext() {
        Script script = byEnd.removeFirst();
        scripts.remove(script.key());
        Instant at = Instant.ofEpochSecond(script.ends());
        return new NodeReport.StepEnded(
                script.node(), script.key(), at, ExitStatus.SUCCESS, Usage.NONE, script.stop(), null);
    }

    private void keep(Script script) {
        Script old = scripts.put(script.key(), script);
        if (old != null) byEnd.remove(old);
        byEnd.add(script);
    }
}
