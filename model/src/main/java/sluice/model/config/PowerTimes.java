package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The times of power saving as the cluster or a partition gives them. {@link Power} works out which apply to a node. */
@RecordBuilder
public record PowerTimes(
        @Nullable Duration suspendTime,
        @Nullable Duration suspendTimeout,
        @Nullable Duration resumeTimeout) implements PowerTimesBuilder.With {
    public static final PowerTimes UNSET = new PowerTimes(null, null, null);
}
