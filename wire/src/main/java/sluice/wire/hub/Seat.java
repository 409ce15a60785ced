package sluice.wire.hub;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.api.Vitals;
import sluice.model.node.Member;
import sluice.wire.link.Endpoint;
import sluice.wire.protocol.Hello;

/** What the hub has learnt of one member's key since it started. Any thread may read and write it. */
final class Seat {
    /** Set for a controller's machine, whose member is only a stand-in, and whose seat lasts for one connection. */
    final Hello.@Nullable Fellow fellow;

    volatile Member member;
    volatile Instant lastHeard;

    /** Changed only under the roster's lock. */
    volatile @Nullable Outbox outbox;

    volatile @Nullable Endpoint address;
    volatile @Nullable Vitals vitals;
    volatile @Nullable Instant leaseEnd;

    Seat(Member member, Instant now) {
        this(member, now, null);
    }

    Seat(Member member, Instant now, Hello.@Nullable Fellow fellow) {
        this.fellow = fellow;
        this.member = member;
        lastHeard = now;
    }
}
