package sluice.client;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The user contexts of one cluster's jobs, shared by the process's clients of that cluster while any is open. */
final class Contexts {
    private static final Map<URI, Contexts> BY_CLUSTER = new HashMap<>();

    private final URI cluster;
    private final Map<String, Object> byJob = new ConcurrentHashMap<>();
    private int clients;

    private Contexts(URI cluster) {
        this.cluster = cluster;
    }

    static Contexts join(URI cluster) {
        synchronized (BY_CLUSTER) {
            Contexts contexts = BY_CLUSTER.computeIfAbsent(cluster, Contexts::new);
            contexts.clients++;
            return contexts;
        }
    }

    void leave() {
        synchronized (BY_CLUSTER) {
            if (--clients > 0) return;
            BY_CLUSTER.remove(cluster);
            byJob.clear();
        }
    }

    @Nullable
    Object get(String job) {
        return byJob.get(job);
    }

    @Nullable
    Object replace(String job, @Nullable Object context) {
        return context == null ? byJob.remove(job) : byJob.put(job, context);
    }
}
