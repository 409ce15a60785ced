package sluice.client;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a cluster, as one user. Make one and share it: all of its futures are served by one event stream, and
 * nothing is polled. Its threads are daemons, so it never keeps the JVM alive.
 *
 * <p>A call keeps trying through a restart of the controller, for the {@linkplain Builder#timeout timeout}, and then
 * throws {@link SluiceException}, as it does at once for a refusal. A change that is tried again is made only once.
 */
public interface SluiceClient extends AutoCloseable {
    /**
     * Connects to the cluster that this user's commands would reach, and starts it if it is not running. It runs
     * {@code sluice dashboard --json} for a token, and again whenever that has expired.
     *
     * @return a client
     * @throws SluiceException if the command cannot be found, or fails
     */
    static SluiceClient connect() {
        return builder().connect();
    }

    /**
     * Connects to a cluster on a loopback address, or one whose certificate this JVM trusts. For any other, see
     * {@link Builder#trust}.
     *
     * @param url as {@code sluice dashboard --json} prints it there
     * @param token likewise
     * @return a client
     * @throws SluiceException if the cluster does not answer, or does not take the token
     */
    static SluiceClient connect(URI url, String token) {
        return builder().remote(url, token).connect();
    }

    /** {@return a builder, which is for the local cluster until it is told otherwise} */
    static Builder builder() {
        return new Builder();
    }

    /** {@return the address of the cluster's web server} */
    URI url();

    /**
     * Submits a job, and returns once the cluster has it on disk.
     *
     * @param spec the job
     * @return a handle on it
     */
    JobHandle submit(JobSpec spec);

    /**
     * Submits a job at most once, even if this program crashes or gives up, and tries again within a week.
     *
     * @param spec the job
     * @param key 1 to 200 printable ASCII characters that you use for no other job
     * @return a handle on the job that the key has made, now or before
     */
    JobHandle submit(JobSpec spec, String key);

    /**
     * Submits all of a graph's jobs in one commit. If the cluster refuses one, or crashes meanwhile, none is queued.
     *
     * @param graph the jobs
     * @return a handle for each of the graph's keys, in the order in which they were added
     */
    Map<String, JobHandle> submit(JobGraph graph);

    /**
     * Submits a graph at most once, as {@link #submit(JobSpec, String)} does a job.
     *
     * @param graph the jobs
     * @param key 1 to 200 printable ASCII characters that you use for no other graph
     * @return a handle for each of the graph's keys, in the order in which they were added
     */
    Map<String, JobHandle> submit(JobGraph graph, String key);

    /**
     * Opens a new handle on a job, however it was submitted, and whether or not it has ended.
     *
     * @param id such as {@code 12}, or {@code 12_3} for one task of an array
     * @return the handle
     * @throws SluiceException with the code {@link SluiceException#INVALID_JOB_ID} if there is no such job
     */
    JobHandle open(String id);

    /** Cancels the futures and closes the streams of all its handles. Jobs carry on. */
    @Override
    void close();

    /** Says which cluster, and how to reach it. */
    final class Builder {
        private final Map<String, String> variables = new LinkedHashMap<>();
        private @Nullable Supplier<Endpoint> remote;
        private @Nullable String certificates;
        private @Nullable Path command;
        private Duration timeout = Duration.ofSeconds(30);

        private Builder() {}

        /**
         * Chooses a cluster by its URL.
         *
         * @param url {@code https}, or {@code http} for a loopback address
         * @param token from {@code sluice dashboard --json} or {@code scontrol token} there
         * @return this
         */
        public Builder remote(URI url, String token) {
            Objects.requireNonNull(token, "token");
            return remote(url, () -> token);
        }

        /**
         * Chooses a cluster by its URL, for a program that may outlive a token.
         *
         * @param url {@code https}, or {@code http} for a loopback address
         * @param tokens is asked at the start, and whenever the cluster no longer takes the last token; by one thread at
         *     a time
         * @return this
         */
        public Builder remote(URI url, Supplier<String> tokens) {
            URI checked = Endpoint.checked(url);
            Objects.requireNonNull(tokens, "tokens");
            remote = () -> new Endpoint(checked, tokens.get().strip(), null);
            return this;
        }

        /**
         * Trusts these certificates, in place of the JVM's. The URL's host must still be one that the server's names.
         *
         * @param pem the text of one or more, as the {@code certificate} of {@code sluice dashboard --json}
         * @return this
         */
        public Builder trust(String pem) {
            certificates = Objects.requireNonNull(pem, "pem");
            return this;
        }

        /**
         * Chooses among local clusters, as {@code SLUICE_HOME} does.
         *
         * @param folder the cluster's home
         * @return this
         */
        public Builder home(Path folder) {
            variables.put("SLUICE_HOME", folder.toAbsolutePath().toString());
            return this;
        }

        /**
         * Says where the local {@code sluice} is. By default it is looked for on the PATH, and then in the distribution
         * that holds this library.
         *
         * @param file the command
         * @return this
         */
        public Builder command(Path file) {
            command = file.toAbsolutePath();
            return this;
        }

        /**
         * Limits how long a call keeps trying. Futures have timeouts of their own.
         *
         * @param limit more than zero, and at most a day; the default is 30 seconds
         * @return this
         */
        public Builder timeout(Duration limit) {
            if (limit.isNegative() || limit.isZero() || limit.compareTo(Duration.ofDays(1)) > 0)
                throw new IllegalArgumentException(
                        "The timeout must be over zero and at most a day, not " + limit + ".");
            timeout = limit;
            return this;
        }

        /**
         * Connects, and checks that the cluster takes the token.
         *
         * @return a client
         * @throws SluiceException if it cannot
         * @throws IllegalArgumentException if the token or the certificates are malformed
         */
        public SluiceClient connect() {
            Supplier<Endpoint> endpoints = remote != null ? remote : new LocalCommand(command, Map.copyOf(variables));
            return Connection.open(new Rest(endpoints, certificates, timeout), new Submissions(remote == null));
        }
    }
}
