package sluice.node.pmix;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.node.spool.Access;
import sluice.node.user.Owner;
import sluice.node.user.Owners;
import sluice.pmi.pmix.Host;

/**
 * This machine's PMIx hosts, each with a folder in the spool. None runs until a task asks for one. One whose step ended cleanly
 * is kept for the same owner's next step on that node. Safe across threads.
 */
public final class Hosts implements AutoCloseable {
    private static final String FOLDER = "pmix";

    /** Beyond this, the one that has waited longest is ended. */
    private static final int MAX_IDLE = 8;

    /** Gives a socket in the spool a path that is short enough to connect to. */
    public interface Addresses {
        Path of(String socket) throws IOException;
    }

    /** libpmix takes a host name only when it starts. */
    private record Idle(Owner owner, String hostName, HostProcess host) {}

    private final Libpmix library;
    private final Path root;
    private final Addresses addresses;
    private final Owners owners;

    // Guarded by this.
    private final List<Idle> idle = new ArrayList<>();
    private final Set<HostProcess> busy = new HashSet<>();
    private boolean closed;

    /** Removes the folders of hosts that died while no agent was there. */
    public Hosts(Libpmix library, Path spool, Addresses addresses, Owners owners) throws IOException {
        this.library = library;
        this.addresses = addresses;
        this.owners = owners;
        root = Access.passage(spool.resolve(FOLDER));
        try (Stream<Path> folders = Files.list(root)) {
            folders.map(path -> new HostFolder(path, owners))
                    .filter(folder -> !answers(folder))
                    .forEach(HostFolder::remove);
        }
    }

    Libpmix library() {
        return library;
    }

    /** It may have died or exited meanwhile. */
    synchronized @Nullable HostProcess takeIdle(Demand demand) {
        for (Idle candidate : idle.reversed()) {
            if (!candidate.owner().equals(demand.owner())
                    || !candidate.hostName().equals(demand.world().hostName())) continue;
            idle.remove(candidate);
            busy.add(candidate.host());
            return candidate.host();
        }
        return null;
    }

    /** A failure's message says what the host did. */
    HostProcess start(Demand demand) throws IOException {
        HostFolder folder = HostFolder.create(root, demand.owner(), owners);
        try {
            HostProcess.start(
                    folder, demand.owner(), library.name(), demand.world().hostName());
            return connect(folder);
        } catch (IOException failure) {
            folder.remove();
            throw failure;
        }
    }

    HostProcess adopt(String name) throws IOException {
        try {
            return connect(new HostFolder(root.resolve(name), owners));
        } catch (IOException gone) {
            throw new IOException("died while the daemon was down", gone);
        }
    }

    void keep(Demand served, HostProcess host) {
        HostProcess surplus;
        synchronized (this) {
            if (!busy.remove(host)) return;
            idle.add(new Idle(served.owner(), served.world().hostName(), host));
            surplus = idle.size() > MAX_IDLE ? idle.removeFirst().host() : null;
        }
        if (surplus != null) surplus.discard();
    }

    /** Does nothing to a host that was left to the next agent. */
    void discard(HostProcess host) {
        synchronized (this) {
            if (!busy.remove(host)) return;
        }
        host.discard();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** Ends the idle ones. The others see their steps through, and then exit. */
    @Override
    public void close() {
        List<Idle> unused;
        synchronized (this) {
            closed = true;
            busy.forEach(HostProcess::letGo);
            busy.clear();
            unused = List.copyOf(idle);
            idle.clear();
        }
        unused.forEach(each -> each.host().discard());
    }

    private HostProcess connect(HostFolder folder) throws IOException {
        var host = new HostProcess(folder, socketOf(folder));
        synchronized (this) {
            if (closed) host.letGo();
            else busy.add(host);
        }
        return host;
    }

    private boolean answers(HostFolder folder) {
        try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(socketOf(folder)))) {
            return true;
        } catch (IOException dead) {
            return false;
        }
    }

    private Path socketOf(HostFolder folder) throws IOException {
        return addresses.of(FOLDER + "/" + folder.name() + "/" + Host.SOCKET);
    }
}
