package sluice.wire.protocol;

import org.jspecify.annotations.Nullable;
import sluice.api.Vitals;

/** It travels in a frame of its own, outside every pipe. */
public record Heartbeat(@Nullable Vitals vitals) {}
