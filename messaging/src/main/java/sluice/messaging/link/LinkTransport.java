package sluice.messaging.link;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.messaging.AddressVector;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Secret;
import sluice.messaging.Status;
import sluice.messaging.connect.Arrival;
import sluice.messaging.connect.Switchboard;
import sluice.messaging.ofi.OfiMedium;
import sluice.messaging.pipe.Medium;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.shm.ShmMedium;
import sluice.messaging.shm.ShmPipe;
import sluice.messaging.tcp.TcpMedium;
import sluice.messaging.transport.Operation;
import sluice.messaging.transport.Routes;
import sluice.messaging.transport.Transport;

/** The providers, under one matching, so that a receive from any peer hears them all. A cancel ends at once. */
public final class LinkTransport implements Transport {
    private final Routes routes;
    private final List<Medium> media;
    private final Poller poller;
    private final Switchboard switchboard;
    private final Matching matching = new Matching();
    private final Map<Long, Link> byId = new HashMap<>();
    private final List<Link> byNumber = new ArrayList<>();
    private final Map<Operation, Message> claims = new HashMap<>();

    private LinkTransport(Routes routes, List<Medium> media, Poller poller, Switchboard switchboard) {
        this.routes = routes;
        this.media = media;
        this.poller = poller;
        this.switchboard = switchboard;
    }

    public static Transport open(Secret secret, Options options) throws IOException {
        long id = new SecureRandom().nextLong();
        List<Medium> media = new ArrayList<>();
        var poller = new Poller();
        try {
            Provider chosen = options.provider();
            boolean auto = chosen == Provider.AUTO;
            ShmMedium shm = auto || chosen == Provider.SHM ? new ShmMedium(id, options.singleCopy()) : null;
            if (shm != null) media.add(shm);
            TcpMedium tcp = auto || chosen == Provider.TCP ? new TcpMedium(options.host()) : null;
            if (tcp != null) media.add(tcp);
            OfiMedium ofi = chosen == Provider.OFI ? new OfiMedium(id, options) : null;
            if (ofi != null) media.add(ofi);
            var routes = new Routes(
                    id,
                    shm == null ? null : shm.node(),
                    tcp == null ? null : tcp.address(),
                    ofi == null ? null : ofi.address());
            return new LinkTransport(routes, media, poller, Switchboard.start(id, secret, media));
        } catch (IOException failure) {
            media.forEach(Medium::close);
            poller.close();
            throw failure;
        }
    }

    @Override
    public Routes routes() {
        return routes;
    }

    @Override
    public Provider insert(int number, Routes peer) {
        Medium medium = media.stream()
                .filter(each -> each.reaches(peer))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "%s cannot reach %s: open both with the same provider".formatted(routes.text(), peer.text())));
        Link link = linkOf(peer.id());
        link.number = number;
        byNumber.add(link);
        boolean self = peer.id() == routes.id();
        link.dial = self ? () -> link.attach(ShmPipe.loop()) : () -> switchboard.dial(peer, medium);
        return medium.provider();
    }

    @Override
    public void disconnect(int peer) {
        takeArrivals();
        byNumber.get(peer).disconnect();
    }

    @Override
    public void send(Operation send) {
        byNumber.get(send.peer).send(send);
    }

    @Override
    public void receive(Operation receive) {
        Message message = matching.messageFor(receive);
        if (message != null) {
            deliver(message, receive);
            return;
        }
        String lost = watch(receive.peer);
        if (lost == null) matching.post(receive);
        else receive.complete(Status.PEER_LOST, lost);
    }

    @Override
    public boolean peek(Operation probe, boolean claim) {
        Message message = matching.messageFor(probe);
        if (message == null) {
            String lost = watch(probe.peer);
            if (lost != null) probe.settle(Status.PEER_LOST, lost);
            return lost != null;
        }
        probe.matched(message.inbox.sender(), message.tag, message.size);
        message.claimed = claim;
        if (claim) claims.put(probe, message);
        return true;
    }

    @Override
    public void receiveClaimed(Operation claim) {
        deliver(requireNonNull(claims.remove(claim)), claim);
    }

    @Override
    public void discard(Operation claim) {
        Message message = requireNonNull(claims.remove(claim));
        Inbox inbox = message.inbox;
        inbox.discard(message);
        inbox.link().push();
    }

    @Override
    public void cancel(Operation operation) {
        if (operation.sending) byNumber.get(operation.peer).cancelSend(operation);
        else if (matching.isPosted(operation)) operation.complete(Status.CANCELLED, "it was cancelled");
        else if (!poller.cancelFilling(operation)) throw new IllegalStateException("a receive is in no list");
    }

    @Override
    public boolean progress() {
        takeArrivals();
        boolean moved = false;
        for (int i = 0; i < media.size(); i++) moved |= media.get(i).progress();
        return poller.poll() || moved;
    }

    @Override
    public void close() {
        switchboard.close();
        media.forEach(medium -> medium.listener().close());
        poller.close();
        media.forEach(Medium::close);
    }

    private void takeArrivals() {
        for (Arrival arrival; (arrival = switchboard.poll()) != null; ) {
            switch (arrival) {
                case Arrival.Connected(long peer, Pipe pipe) -> linkOf(peer).attach(pipe);
                case Arrival.Failed(long peer, String reason) -> linkOf(peer).lose(reason);
            }
        }
    }

    /** Connects to a source, since only a connection tells of its death. Returns why it is lost, if it is. */
    private @Nullable String watch(int source) {
        if (source == AddressVector.ANY) return null;
        Link link = byNumber.get(source);
        link.connect();
        return link.lost();
    }

    private Link linkOf(long id) {
        return byId.computeIfAbsent(id, _ -> new Link(matching, poller));
    }

    private static void deliver(Message message, Operation receive) {
        Inbox inbox = message.inbox;
        inbox.deliver(message, receive);
        inbox.link().push();
    }
}
