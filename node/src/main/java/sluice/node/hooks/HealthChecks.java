package sluice.node.hooks;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.api.hook.Hook;
import sluice.model.config.ClusterConfig;
import sluice.model.config.HealthCheck;
import sluice.model.config.Hooks;

/**
 * Runs HealthCheckProgram for each of this machine's nodes, on threads of its own. A round never overlaps the last. As in
 * Slurm, it is for the program to drain a node: its exit status is only logged.
 */
public final class HealthChecks implements AutoCloseable {
    /** One machine may stand in for many nodes. */
    private static final int MAX_AT_ONCE = 8;

    /** Lets the node register first, so that the program's scontrol finds it. */
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);

    private final NodeVariables variables;
    private final Collection<String> nodes;
    private final Predicate<String> isBusy;

    // Guarded by this.
    private HealthCheck running = HealthCheck.NONE;
    private @Nullable Thread rounds;
    private boolean closed;

    /** The nodes may change, and must be safe to read on any thread. */
    public HealthChecks(NodeVariables variables, Collection<String> nodes, Predicate<String> isBusy) {
        this.variables = variables;
        this.nodes = nodes;
        this.isBusy = isBusy;
    }

    /** A change kills the check that is under way. */
    public synchronized void configure(ClusterConfig config) {
        HealthCheck check = config.hooks().healthCheck();
        if (closed || check.equals(running)) return;
        running = check;
        if (rounds != null) rounds.interrupt();
        String program = check.program();
        rounds = program == null || check.interval().isZero()
                ? null
                : Thread.ofVirtual().name("health").start(() -> repeat(check, program, config.name()));
    }

    @Override
    public void close() {
        Thread last;
        synchronized (this) {
            closed = true;
            last = rounds;
        }
        if (last == null) return;
        last.interrupt();
        try {
            last.join();
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }

    private void repeat(HealthCheck check, String program, String clusterName) {
        ExecutorService runners =
                Executors.newFixedThreadPool(MAX_AT_ONCE, Thread.ofVirtual().factory());
        try {
            long offsetMillis = check.staggered()
                    ? ThreadLocalRandom.current().nextLong(check.interval().toMillis())
                    : 0;
            Thread.sleep(FIRST_DELAY.plusMillis(offsetMillis));
            while (true) {
                long started = System.nanoTime();
                runners.invokeAll(nodes.stream()
                        .<Callable<Optional<String>>>map(node -> () -> isDue(check, node)
                                ? new Hook(
                                                "HealthCheckProgram",
                                                List.of(program),
                                                variables.of(node, clusterName),
                                                Hooks.FIXED_TIMEOUT)
                                        .run()
                                : Optional.empty())
                        .toList());
                Thread.sleep(check.interval().minusNanos(System.nanoTime() - started));
            }
        } catch (InterruptedException _) {
            runners.shutdownNow();
        } finally {
            runners.close();
        }
    }

    /** A node knows its steps, but not how much of it is allocated: so MIXED and ALLOC are one state here. */
    private boolean isDue(HealthCheck check, String node) {
        Set<HealthCheck.State> states = check.states();
        if (states.isEmpty()) return true;
        if (!isBusy.test(node)) return states.contains(HealthCheck.State.IDLE);
        return states.contains(HealthCheck.State.MIXED) || states.contains(HealthCheck.State.ALLOC);
    }
}
