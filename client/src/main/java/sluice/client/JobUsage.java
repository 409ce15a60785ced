package sluice.client;

import java.time.Duration;

/** What the latest attempt of a job has used, in all of its steps. It is immutable. */
public interface JobUsage {
    /** {@return for how long it has run, in whole seconds} */
    Duration elapsed();

    /** {@return its processes' CPU time, in user and system mode together} */
    Duration cpuTime();

    /** {@return the most memory that any one of its tasks had resident} */
    long maxMemoryBytes();

    /** {@return how much it has read} */
    long readBytes();

    /** {@return how much it has written} */
    long writtenBytes();
}
