package sluice.wire.hub;

import java.time.InstantSource;
import sluice.api.Cluster;
import sluice.model.refusal.Refused;
import sluice.model.step.StepKey;
import sluice.wire.link.Endpoint;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Route;
import sluice.wire.trust.Authority;

/** Tells a machine the way to a step, with a grant, if its caller may reach it. */
public record Grants(Roster roster, Authority authority, long epoch, InstantSource clock) {
    public Route route(Cluster session, String asker, StepKey step, String node, Grant.Purpose purpose) {
        if (isOver(session, step, node)) return new Route.Over();
        try {
            session.checkMayReach(step);
        } catch (Refused refused) {
            // A compute node stops speaking for a user at the moment that their job ends.
            if (isOver(session, step, node)) return new Route.Over();
            throw refused;
        }
        var grant = new Grant(step, purpose, asker, epoch, clock.instant().plus(Grant.LIFETIME));
        Seat seat = roster.seat(node).orElse(null);
        if (seat == null) return new Route.AtController(sign(grant));
        Endpoint address = seat.address;
        return address == null
                ? new Route.Unknown()
                : new Route.AtMember(sign(grant), address, seat.member.fingerprint());
    }

    private static boolean isOver(Cluster session, StepKey step, String node) {
        return session.step(step)
                .filter(found -> found.unfinished().contains(node))
                .isEmpty();
    }

    private Grant.Signed sign(Grant grant) {
        return new Grant.Signed(grant, authority.sign(grant.signedContent()));
    }
}
