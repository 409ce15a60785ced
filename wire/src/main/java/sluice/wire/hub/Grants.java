package sluice.wire.hub;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.api.Cluster;
import sluice.model.refusal.Refused;
import sluice.model.step.StepKey;
import sluice.wire.link.Endpoint;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Route;
import sluice.wire.trust.Authority;

/** Tells a machine the way to a step, with a grant, if its caller may reach it. */
public final class Grants {
    /** A grant names no node, so a step on a thousand nodes costs one signature, not a thousand. */
    private static final int MAX_KEPT = 1024;

    private final Roster roster;
    private final Authority authority;
    private final long epoch;
    private final InstantSource clock;
    private final Map<Grant, Grant.Signed> kept = new ConcurrentHashMap<>();

    public Grants(Roster roster, Authority authority, long epoch, InstantSource clock) {
        this.roster = roster;
        this.authority = authority;
        this.epoch = epoch;
        this.clock = clock;
    }

    Roster roster() {
        return roster;
    }

    Authority authority() {
        return authority;
    }

    public long epoch() {
        return epoch;
    }

    InstantSource clock() {
        return clock;
    }

    public Route route(Cluster session, String asker, StepKey step, String node, Grant.Purpose purpose) {
        if (isOver(session, step, node)) return new Route.Over();
        try {
            session.checkMayReach(step);
        } catch (Refused refused) {
            // A compute node stops speaking for a user at the moment that their job ends.
            if (isOver(session, step, node)) return new Route.Over();
            throw refused;
        }
        Instant expires = clock.instant().truncatedTo(ChronoUnit.MINUTES).plus(Grant.LIFETIME);
        var grant = new Grant(step, purpose, asker, epoch, expires);
        Seat seat = roster.wayTo(node).orElse(null);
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
        if (kept.size() >= MAX_KEPT) kept.clear();
        return kept.computeIfAbsent(grant, _ -> new Grant.Signed(grant, authority.sign(grant.signedContent())));
    }
}
