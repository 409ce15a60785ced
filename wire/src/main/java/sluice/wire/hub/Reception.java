package sluice.wire.hub;

import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.Map;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.wire.calls.KeptConfig;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.steps.StepService;
import sluice.wire.trust.Authority;
import sluice.wire.trust.Certificates;
import sluice.wire.trust.Keys;
import sluice.wire.trust.Lease;
import sluice.wire.trust.Token;

/**
 * Serves the first pipe of each connection to the controller. A member is known by its key, whatever has become of its
 * lease. The holder of a token gets a lease, and is never admitted on that connection.
 */
public final class Reception {
    private static final System.Logger LOG = System.getLogger(Reception.class.getName());

    private final ControllerSide controller;
    private final Grants grants;
    private final Authority authority;
    private final StepService ownSteps;
    private final Map<String, String> facts;
    private final Enrolment enrolment;
    private final KeptConfig config = new KeptConfig();

    public Reception(
            ControllerSide controller,
            Grants grants,
            StepService ownSteps,
            Map<String, String> facts,
            InstantSource clock) {
        this.controller = controller;
        this.grants = grants;
        this.ownSteps = ownSteps;
        this.facts = facts;
        authority = grants.authority();
        enrolment = new Enrolment(controller, grants.roster(), clock);
    }

    public void receive(Pipe pipe) {
        X509Certificate shown = pipe.connection().peerCertificate();
        Hello hello = pipe.receive(Messages.HELLO, Messages.MAX_SMALL_BYTES);
        // Before a refusal too: a machine that is told that it is no member kills its jobs.
        controller.confirmLeading();
        switch (hello) {
            case Hello.Join(Token token) -> join(pipe, token, shown);
            case Hello.Return _ -> admit(pipe, shown);
            case Hello.Fellow fellow -> admit(pipe, shown, fellow);
            case Hello.Visit _ -> throw new Refused(Code.ACCESS_DENIED, "This is the controller's port.", "");
        }
    }

    private void join(Pipe pipe, Token token, X509Certificate shown) {
        authority.check(token);
        pipe.answer(
                Messages.WELCOME,
                new Hello.Welcome(grants.epoch(), grants.roster().size(), facts, null));
        Hello.Enrol wish = pipe.receive(Messages.ENROL, Messages.MAX_SMALL_BYTES);
        enrolment.enrol(wish, Keys.fingerprint(shown), token.terms());
        LOG.log(
                System.Logger.Level.INFO,
                wish.name() + " has joined from " + pipe.connection().peer().host() + ", with key "
                        + Keys.fingerprint(shown));
        pipe.answer(Messages.LEASE, authority.lease(wish.name(), shown));
    }

    private void admit(Pipe pipe, X509Certificate shown, Hello.Fellow fellow) {
        if (!authority.isControllers(shown))
            throw new Refused(Code.ACCESS_DENIED, "That is not a controller's certificate.", "");
        var outbox = new Outbox(pipe.connection(), grants.roster());
        String home = fellow.home();
        Seat seat = grants.roster().connect(fellow, Keys.fingerprint(shown), outbox, () -> {
            if (home != null) controller.nodesIn(home).forEach(controller::disconnected);
        });
        var link = new MemberLink(controller, grants, config, seat, outbox, ownSteps.visitor(pipe.connection()));
        pipe.connection().admit(link::serve, link::beat);
        pipe.answer(
                Messages.WELCOME,
                new Hello.Welcome(grants.epoch(), grants.roster().size(), facts, null));
    }

    private void admit(Pipe pipe, X509Certificate shown) {
        var outbox = new Outbox(pipe.connection(), grants.roster());
        Seat seat = grants.roster().connect(Keys.fingerprint(shown), outbox, controller::disconnected);
        var link = new MemberLink(controller, grants, config, seat, outbox, ownSteps.visitor(pipe.connection()));
        seat.leaseEnd = Certificates.end(shown);
        Lease lease = authority.isFresh(shown) ? null : link.renew();
        pipe.connection().admit(link::serve, link::beat);
        pipe.answer(
                Messages.WELCOME,
                new Hello.Welcome(grants.epoch(), grants.roster().size(), facts, lease));
    }
}
