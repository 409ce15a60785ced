package sluice.wire.hub;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.api.Vitals;
import sluice.model.node.Member;
import sluice.wire.link.Endpoint;

/** What the hub has learnt of one member's key since it started. Any thread may read and write it. */
final class Seat {
    volatile Member member;
    volatile Instant lastHeard;

    /** Changed only under the roster's lock. */
    volatile @Nullable Outbox outbox;

    volatile @Nullable Endpoint address;
    volatile @Nullable Vitals vitals;
    volatile @Nullable Instant leaseEnd;

    Seat(Member member, Instant now) {
        this.member = member;
        lastHeard = now;
    }
}
