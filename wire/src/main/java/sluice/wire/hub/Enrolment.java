package sluice.wire.hub;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import sluice.api.Cluster;
import sluice.api.RequestIds;
import sluice.model.command.Command;
import sluice.model.config.Liveness;
import sluice.model.node.Member;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.wire.protocol.Hello;
import sluice.wire.trust.Token;

/** What the holder of a good token may become. The core has rules of its own for names and keys. */
final class Enrolment {
    private final ControllerSide controller;
    private final Roster roster;
    private final InstantSource clock;

    Enrolment(ControllerSide controller, Roster roster, InstantSource clock) {
        this.controller = controller;
        this.roster = roster;
        this.clock = clock;
    }

    /** One at a time, so that of two machines with one name the second finds it taken. */
    synchronized void enrol(Hello.Enrol wish, String fingerprint, Token.Terms terms) {
        if (terms.computeOnly() && wish.role() != Member.Role.COMPUTE) {
            throw new Refused(
                    Code.ACCESS_DENIED,
                    "The token is for compute nodes only.",
                    "A login node needs one from `sluice token` without that limit.");
        }
        Cluster cluster = controller.ownSession(RequestIds.fresh(clock.instant()));
        roster.seat(wish.name()).ifPresent(seat -> {
            if (seat.member.revoked()) checkNotRevokedSince(terms.issued(), seat.member, cluster);
            else if (!seat.member.fingerprint().equals(fingerprint)) checkGone(seat, terms.issued(), cluster);
        });
        var member = new Member(wish.name(), wish.role(), terms.administrator(), fingerprint);
        cluster.execute("enrol", new Command.Enrol(member));
    }

    /** A member that was deleted, not revoked, may come straight back. */
    private static void checkNotRevokedSince(Instant issued, Member member, Cluster cluster) {
        if (issued.isAfter(Objects.requireNonNull(member.revokedAt()))) return;
        if (cluster.members().stream().noneMatch(kept -> kept.name().equals(member.name()))) return;
        throw new Refused(
                Code.ACCESS_DENIED,
                "Node " + member.name() + " was revoked after this token was made.",
                "Only a new token from `sluice token` can bring it back.");
    }

    /** A member that is merely out of reach keeps its name, unless an administrator has made a token since it went. */
    private void checkGone(Seat seat, Instant issued, Cluster cluster) {
        Duration timeout = cluster.config().liveness().timeout();
        Instant down = seat.lastHeard.plus(timeout.isZero() ? Liveness.DEFAULTS.timeout() : timeout);
        if (seat.outbox == null
                && (issued.isAfter(seat.lastHeard) || clock.instant().isAfter(down))) return;
        throw new Refused(
                Code.INVALID_NODE_NAME,
                "The name " + seat.member.name() + " is taken by another machine.",
                "Choose another with --name. To replace that machine, stop or revoke it, and then make a new token.");
    }
}
