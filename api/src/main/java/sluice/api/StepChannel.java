package sluice.api;

import sluice.model.step.Stdio;
import sluice.model.text.Bytes;

/**
 * The streams of one step on one node. One thread reads, and any may call the rest. Closing it leaves the step running,
 * and whatever was not acknowledged is given again to the next owner.
 */
public interface StepChannel extends AutoCloseable {
    /** Blocks until there is something; after {@link StepOutput.End}, or once closed, it is End again. */
    StepOutput read();

    /** Whether {@link #read} would return at once, so that a reader can gather a batch. */
    boolean ready();

    /** All output up to and including the piece with this offset is safe. The step does not end until all of it is. */
    void acknowledge(long offset);

    /**
     * Gives the tasks standard input, or its end if {@code bytes} is empty. Blocks until the supervisor holds the bytes or
     * the step is over. {@code offset} counts the owner's input from 0, so that bytes sent again are dropped.
     */
    void input(long offset, Bytes bytes);

    void resize(Stdio.WindowSize size);

    @Override
    void close();
}
