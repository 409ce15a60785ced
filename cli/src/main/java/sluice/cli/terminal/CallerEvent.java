package sluice.cli.terminal;

import sluice.model.text.Bytes;

/** Something that happened in the caller's process. */
public sealed interface CallerEvent {
    record Signal(int number) implements CallerEvent {}

    /** Sent in place of SIGWINCH, once that is caught. */
    record Resized(int rows, int columns) implements CallerEvent {}

    /** A piece of standard input. It is empty at the end of the input. */
    record Input(long offset, Bytes bytes) implements CallerEvent {}

    /** {@code signal} is 0 unless one ended the child. */
    record ChildEnded(int number, int exitCode, int signal) implements CallerEvent {}

    /** The process died. This is not sent when the daemon stops, since the caller then comes back. */
    record Gone() implements CallerEvent {}
}
