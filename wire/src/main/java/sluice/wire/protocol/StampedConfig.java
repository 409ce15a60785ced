package sluice.wire.protocol;

import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;

/** {@code config} is null if the member has said that it has the one with this stamp. */
public record StampedConfig(long stamp, @Nullable ClusterConfig config) {}
