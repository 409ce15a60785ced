package sluice.wire.uplink;

import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refused;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.Transport;
import sluice.wire.steps.Peers;
import sluice.wire.steps.StepService;

/** Where a compute node's steps are reached: at the given address, or else on the interface that leads to the controller. */
public final class AgentPort {
    private final Peers peers;
    private final StepService service;
    private final @Nullable Endpoint given;
    private Transport.@Nullable Listener listener;
    private String host = "";

    /** A given address is opened at once, so that a bad one is refused at the start. {@code listenHost} stands in for its host. */
    public AgentPort(Peers peers, StepService service, @Nullable Endpoint given, @Nullable String listenHost) {
        this.peers = peers;
        this.service = service;
        this.given = given;
        if (given != null) listener = listenAt(listenHost == null ? given : new Endpoint(listenHost, given.port()));
    }

    /** Returns what the controller is to be told. */
    Endpoint openFor(Connection controller) {
        if (listener == null || (given == null && !host.equals(controller.localHost()))) {
            if (listener != null) listener.close();
            listener = null;
            host = controller.localHost();
            listener = peers.listen(new Endpoint(host, 0), service);
        }
        return new Endpoint(given == null ? "" : given.host(), listener.port());
    }

    private Transport.Listener listenAt(Endpoint address) {
        try {
            return peers.listen(address, service);
        } catch (Refused notOfThisMachine) {
            // Behind address translation, others know the machine by an address that it does not have.
            if (address.port() == 0) throw notOfThisMachine;
            return peers.listen(new Endpoint("0.0.0.0", address.port()), service);
        }
    }
}
