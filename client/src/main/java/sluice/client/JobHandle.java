package sluice.client;

import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One view of a job, of a whole array, or of one of its tasks. Any number may be open on one job. A handle that has no
 * future waiting and no stream open holds nothing, and need not be closed.
 *
 * <h2>Calls</h2>
 *
 * Whatever asks the cluster keeps trying through a restart, for the client's {@linkplain SluiceClient.Builder#timeout
 * timeout}, and then throws {@link SluiceException}, as it does at once for a refusal. Once the handle or its client is
 * closed, it throws {@link IllegalStateException}.
 *
 * <h2>Futures</h2>
 *
 * The {@code when} methods return at once. Their futures wait through a restart or a failover of the controller, however
 * long that takes, and through requeues. They fail with:
 *
 * <ul>
 *   <li>{@link java.util.concurrent.TimeoutException} once their timeout has passed;
 *   <li>{@link JobEndedException} if the job has ended and they still wait;
 *   <li>{@link SluiceException} if the cluster no longer shows the job, or no longer takes the token;
 *   <li>{@link java.util.concurrent.CancellationException} if the handle or its client is closed.
 * </ul>
 *
 * <p>A future begins with a look at its job, a moment after it is made, and sees every state from then on. This client's
 * {@link #cancel}, {@link #hold}, {@link #release} and {@link #requeue} wait for that look.
 *
 * <p>None of this, nor cancelling a future, affects the job. Callbacks run on a pool of daemon threads that grows as
 * needed, under no lock, so they may block, and may use this API.
 *
 * <h2>The user context</h2>
 *
 * You can attach one object of your own to a job. It belongs to the job: every handle on it sees the same, also those of
 * other clients with the same {@linkplain SluiceClient#url URL} in this process. An array and each of its tasks have one
 * each. It is never serialised or sent. It is kept, also when the job has ended and no handle is open, until it is set to
 * null or the last of those clients is closed.
 */
public interface JobHandle extends AutoCloseable {
    /** {@return the job's id as squeue shows it, such as {@code 12} or {@code 12_3}; the same in all its handles} */
    String id();

    /** {@return what the cluster warned of when it accepted the job; empty unless this handle came from a submission} */
    List<String> warnings();

    /** {@return the job's status, as the cluster has it now} */
    JobStatus status();

    /** {@return the job's state, as the cluster has it now} */
    default JobState state() {
        return status().state();
    }

    /**
     * {@return its name, times and nodes, and why it waits}
     *
     * @throws IllegalStateException for a whole array: ask a {@link #task}
     */
    JobDetails details();

    /**
     * {@return what it has used, so far if it runs}
     *
     * @throws IllegalStateException for a whole array: ask a {@link #task}
     */
    JobUsage usage();

    /** {@return a future for the job's end, whether or not it succeeds, with no timeout} */
    CompletableFuture<JobStatus> whenEnded();

    /**
     * {@return a future for the job's end, whether or not it succeeds}
     *
     * @param timeout how long to wait
     */
    CompletableFuture<JobStatus> whenEnded(Duration timeout);

    /**
     * Waits for a state. If the latest attempt is already past {@link JobState#PENDING} or {@link JobState#RUNNING}, a wait
     * for that is over, and gives the present status. Any other state counts only if the job is in it, or enters it later.
     *
     * @param state what to wait for
     * @param timeout how long to wait
     * @return a future, which fails with {@link JobEndedException} if the job ends without that state
     */
    CompletableFuture<JobStatus> when(JobState state, Duration timeout);

    /**
     * Waits for any state but the one that you last saw. A change since your look counts, unless it has been undone.
     *
     * @param from the state that you know
     * @param timeout how long to wait
     * @return a future, which fails with {@link JobEndedException} if {@code from} is how the job has ended
     */
    CompletableFuture<JobStatus> whenChanged(JobState from, Duration timeout);

    /**
     * Reads the standard output of the latest attempt, from its first byte, with its owner's rights. A read waits for the
     * job to start and to write, also through a restart of the controller, and the stream ends when the job has. If the job
     * is requeued after something was read, a read throws {@link java.io.IOException}, since the file begins again.
     *
     * @return a stream, which may be closed from any thread to end a read that waits
     * @throws IllegalStateException for a whole array: ask a {@link #task}
     */
    InputStream output();

    /**
     * The same as {@link #output} for standard error, which is the same file unless the job has
     * {@linkplain JobSpec.Builder#errorFile one for it}.
     *
     * @return a stream
     * @throws IllegalStateException for a whole array: ask a {@link #task}
     */
    InputStream errorOutput();

    /**
     * Cancels the job, or does nothing if it has ended. It returns once the cluster has recorded that, and does not wait
     * for the processes to go: the end arrives through {@link #whenEnded()}.
     *
     * @throws SluiceException if the cluster has not answered in 10 seconds, or in the client's timeout if that is shorter
     */
    void cancel();

    /** Keeps a waiting job from starting. */
    void hold();

    /** Lets a held job start. */
    void release();

    /** Runs a batch job again from its start, whether it runs or has ended. */
    void requeue();

    /**
     * {@return a new handle on one task of this array}
     *
     * @param index the task's index
     */
    JobHandle task(int index);

    /** {@return the job's user context, or null if it has none. This works on a closed handle too} */
    @Nullable
    Object userContext();

    /**
     * Replaces the job's user context, atomically. This works on a closed handle too.
     *
     * @param context the new one, or null for none
     * @return the one that it had, or null
     */
    @Nullable
    Object setUserContext(@Nullable Object context);

    /** Cancels this handle's futures and closes its streams. The job, its user context and other handles are left alone. */
    @Override
    void close();
}
