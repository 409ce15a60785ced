package sluice.wire.calls;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refusal;
import sluice.wire.link.Connection;

/** A member's way to the controller, which comes and goes. */
public interface Line {
    /** Null if there is none within the time. Throws if this machine is no longer a member. */
    @Nullable
    Connection await(Duration patience);

    /** Why there is no connection. Its code is UNREACHABLE unless somebody must act before there can be one. */
    Refusal outage();
}
