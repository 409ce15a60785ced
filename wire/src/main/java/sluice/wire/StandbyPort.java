package sluice.wire;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.wire.link.Endpoint;
import sluice.wire.link.Pipe;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.trust.Authority;
import sluice.wire.trust.Identity;
import sluice.wire.trust.Token;

/** Holds a controller's port while it stands by, and tells the cluster's machines where else to ask. */
public final class StandbyPort implements AutoCloseable {
    private final Authority authority;
    private final Supplier<List<Endpoint>> controllers;
    private final Transport transport;
    private final Transport.Listener listener;

    public StandbyPort(Hub.Settings settings, Supplier<List<Endpoint>> controllers) {
        this.controllers = controllers;
        InstantSource clock = InstantSource.system();
        authority = Authority.open(settings.folder(), clock);
        var identity = Identity.ofController(settings.folder(), authority, clock);
        transport = Tuning.usual().transport(settings.network());
        try {
            listener = transport.listen(settings.listen(), identity.trustingAnyKey(), this::receive);
        } catch (Refused taken) {
            transport.close();
            throw taken;
        }
    }

    public int port() {
        return listener.port();
    }

    @Override
    public void close() {
        listener.close();
        transport.close();
    }

    private void receive(Pipe pipe) {
        if (pipe.receive(Messages.HELLO, Messages.MAX_SMALL_BYTES) instanceof Hello.Join(Token token))
            authority.check(token);
        else if (!authority.hasSigned(pipe.connection().peerCertificate()))
            throw new Refused(Code.UNREACHABLE, "This controller stands by.", "");
        pipe.answer(
                Messages.WELCOME, new Hello.Welcome(Hello.Welcome.STANDING_BY, 0, Map.of(), null, controllers.get()));
    }
}
