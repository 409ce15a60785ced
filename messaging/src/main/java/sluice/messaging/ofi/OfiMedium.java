package sluice.messaging.ofi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SystemError;
import sluice.messaging.pipe.Medium;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.tcp.TcpMedium;
import sluice.messaging.transport.Routes;

/**
 * Meets peers over TCP, and then carries their frames through libfabric. Matching, truncation, counting and cancelling stay with
 * the links, so they do not depend on how well a provider keeps libfabric's manual.
 */
public final class OfiMedium implements Medium {
    private final TcpMedium meeting;
    private final Traffic traffic;

    /** Empty unless the provider is shm. */
    private final String sharedFile;

    public OfiMedium(long id, Options options) throws IOException {
        meeting = new TcpMedium(options.host());
        // One at a time, or one thread would save the handlers that another is about to undo.
        synchronized (OfiMedium.class) {
            try (var _ = new Signals()) {
                Libfabric library = Libfabric.load();
                long info = library.choose(
                        options.ofiProvider().orElse(""), address().getAddress());
                boolean shared = Libfabric.providerOf(info).equals(SharedFiles.PROVIDER);
                sharedFile = shared ? SharedFiles.nameFor(id) : "";
                traffic =
                        new Traffic(shared ? SharedFiles.open(library, info, sharedFile) : new Port(library, info, ""));
            } catch (IOException failure) {
                meeting.close();
                throw failure;
            }
        }
    }

    public InetSocketAddress address() {
        return meeting.address();
    }

    @Override
    public Provider provider() {
        return Provider.OFI;
    }

    @Override
    public Socket listener() {
        return meeting.listener();
    }

    @Override
    public boolean reaches(Routes peer) {
        return peer.ofi() != null;
    }

    @Override
    public Socket dial(Routes peer) throws SystemError {
        return TcpMedium.dial(requireNonNull(peer.ofi()));
    }

    @Override
    public Pipe admit(Socket socket) {
        return new OfiPipe(traffic, new Lifeline(socket));
    }

    @Override
    public Pipe enter(Socket socket) {
        return admit(socket);
    }

    @Override
    public boolean progress() {
        return traffic.poll();
    }

    @Override
    public void close() {
        meeting.close();
        if (sharedFile.isEmpty()) traffic.port.close();
        else SharedFiles.close(traffic.port, sharedFile);
    }
}
