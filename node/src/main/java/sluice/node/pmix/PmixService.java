package sluice.node.pmix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.mpi.Protocol;
import sluice.api.mpi.ToNode;
import sluice.node.mpi.Exchange;
import sluice.node.protocol.Orders;
import sluice.pmi.pmix.Message;

/**
 * PMIx for one step on one node. It does nothing until the supervisor says that a task has connected. Then a thread of its own
 * finds a host, or finds the step's host again, and follows it until it retires. A host that dies or hangs fails the step.
 */
public final class PmixService {
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(1);

    private final Hosts hosts;
    private final Exchange exchange;
    private final String node;
    private final Path claim;
    private final Consumer<ByteBuffer> supervisor;

    private final Set<Integer> endedRanks = ConcurrentHashMap.newKeySet();

    // Of the thread that reads the journal.
    private byte @Nullable [] description;
    private String knownHost = "";
    private boolean started;

    // Guarded by this.
    private boolean holding;
    private @Nullable Bridge bridge;

    /** Questions from other nodes, whose ranks were quicker than ours. */
    private final Set<ToNode> early = new LinkedHashSet<>();

    /** {@code supervisor} takes orders without blocking. */
    public PmixService(Hosts hosts, Exchange exchange, String node, Path claim, Consumer<ByteBuffer> supervisor) {
        this.hosts = hosts;
        this.exchange = exchange;
        this.node = node;
        this.claim = claim;
        this.supervisor = supervisor;
        exchange.serve(Protocol.PMIX, this::take);
    }

    /** From the journal: a task has connected, with this {@link Demand}. */
    public void wanted(byte[] world) {
        description = world;
    }

    /** From the journal: the supervisor was told of this host. */
    public void hosted(String name) {
        knownHost = name;
    }

    public void ended(int rank) {
        endedRanks.add(rank);
    }

    /** The journal has been read to its present end, so it is known whether an earlier agent had found a host. */
    public synchronized void caughtUp() {
        byte[] world = description;
        if (world == null || started) return;
        started = true;
        String name = knownHost;
        holding = !name.isEmpty();
        if (holding) exchange.hold();
        Thread.startVirtualThread(() -> run(name, world));
    }

    private void run(String hostName, byte[] encoded) {
        try {
            Demand demand = Demand.decode(encoded);
            if (!hostName.isEmpty()) follow(hosts.adopt(hostName), demand, true);
            else if (hosts.library().isInstalled()) lease(demand);
            else exchange.fail(hosts.library().whyMissing(node));
        } catch (IOException failure) {
            fail(String.valueOf(failure.getMessage()));
        } finally {
            release();
        }
    }

    private void lease(Demand demand) throws IOException {
        for (boolean served = false; !served; ) {
            HostProcess kept = hosts.takeIdle(demand);
            HostProcess host = kept != null ? kept : hosts.start(demand);
            var serve =
                    new Message.Serve(demand.world(), host.folder().show(claim).toString());
            Thread.startVirtualThread(() -> host.send(serve)); // A hung host would block us.
            served = follow(host, demand, kept == null);
        }
    }

    /** Returns false if the host was gone before it took the step, unless it {@code mustServe}. */
    private boolean follow(HostProcess host, Demand demand, boolean mustServe) {
        var link = new Bridge(exchange, host, demand.world().layout().size());
        Thread watchdog = Thread.startVirtualThread(() -> watch(host, link));
        try {
            boolean serving = false;
            for (Message message = host.receive(); message != null; message = host.receive()) {
                if (message instanceof Message.Retired(boolean reusable)) {
                    watchdog.interrupt();
                    if (reusable) hosts.keep(demand, host);
                    else hosts.discard(host);
                    return true;
                }
                if (message instanceof Message.Serving(int port)) {
                    serving = true;
                    supervisor.accept(Orders.pmixHost(host.folder().name(), port));
                }
                if (message instanceof Message.Logged(String text))
                    supervisor.accept(Orders.note(text.stripTrailing()));
                if (message instanceof Message.UpToDate) open(link);
                link.fromHost(message);
            }
            // The cause comes first, since killing the host makes the ranks fail in their own words.
            if (serving || mustServe) fail(host.fate());
            hosts.discard(host);
            return serving || mustServe;
        } finally {
            watchdog.interrupt();
        }
    }

    private void fail(String fate) {
        if (!hosts.isClosed()) exchange.fail("The PMIx server on " + node + " " + fate);
    }

    private void watch(HostProcess host, Bridge link) {
        try {
            while (true) {
                Thread.sleep(PROBE_INTERVAL);
                host.probe();
                link.lookForVainWaits(endedRanks);
            }
        } catch (InterruptedException done) {
            Thread.currentThread().interrupt();
        }
    }

    private void open(Bridge link) {
        List<ToNode> waiting;
        synchronized (this) {
            bridge = link;
            waiting = List.copyOf(early);
            early.clear();
            release();
        }
        waiting.forEach(link::toHost);
    }

    private void take(ToNode message) {
        Bridge link;
        synchronized (this) {
            link = bridge;
            if (link == null) early.add(message);
        }
        if (link != null) link.toHost(message);
    }

    private synchronized void release() {
        if (holding) exchange.release();
        holding = false;
    }
}
