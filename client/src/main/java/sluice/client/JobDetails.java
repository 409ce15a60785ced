package sluice.client;

import java.time.Instant;
import java.util.Optional;

/** What the cluster knows of the latest attempt of a job, beyond its {@link JobStatus}. It is immutable. */
public interface JobDetails {
    /** {@return its name} */
    String name();

    /** {@return its owner's name} */
    String user();

    /** {@return why it waits, or how it has fared, in the sentences of {@code sluice why}} */
    String explanation();

    /** {@return where it runs or ran, as a host list such as {@code n[1-4]}; empty until it starts} */
    Optional<String> nodes();

    /** {@return when it was submitted, or requeued} */
    Instant submitted();

    /** {@return when it started; empty until then} */
    Optional<Instant> started();

    /** {@return when it ended; empty until then} */
    Optional<Instant> finished();

    /** {@return the path of its standard output on the cluster; empty unless it is a batch job} */
    Optional<String> outputFile();
}
