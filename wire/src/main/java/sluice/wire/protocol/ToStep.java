package sluice.wire.protocol;

import sluice.model.step.Stdio;
import sluice.model.text.Bytes;

/** What goes back up a step's channel without an answer. */
public sealed interface ToStep {
    record Acknowledge(long offset) implements ToStep {}

    record Resize(Stdio.WindowSize size) implements ToStep {}

    /** This one is answered, so it follows a {@link Request.Hand}. */
    record Input(long offset, Bytes bytes) {}
}
