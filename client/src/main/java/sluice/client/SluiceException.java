package sluice.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The cluster refused a request, or could not be reached. The message names the cause and the remedy. */
public final class SluiceException extends RuntimeException {
    /** The code for no answer in time. A change that was asked for may or may not have been made. */
    public static final String UNREACHABLE = "UNREACHABLE";

    /** The code for a thread that was interrupted while it waited. It stays so, and the change may have been made. */
    public static final String INTERRUPTED = "INTERRUPTED";

    /** The code for a server whose certificate is not trusted. Nothing was sent to it. */
    public static final String UNTRUSTED = "UNTRUSTED";

    /** The code for a job that does not exist, has been purged, or is hidden from you. */
    public static final String INVALID_JOB_ID = "INVALID_JOB_ID";

    /** The code for an answer that is not Sluice's. */
    static final String BAD_REPLY = "BAD_REPLY";

    private static final long serialVersionUID = 1;

    /** The kind of failure. */
    private final String code;

    /** The part of the request that is at fault. */
    private final @Nullable String field;

    SluiceException(String code, String message) {
        this(code, null, message, null);
    }

    SluiceException(String code, @Nullable String field, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.field = field;
    }

    /** Sets the thread's flag again. */
    static SluiceException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new SluiceException(INTERRUPTED, null, "Interrupted while waiting for the cluster.", cause);
    }

    static boolean mayPass(RuntimeException failure) {
        return failure instanceof SluiceException ours && ours.code.equals(UNREACHABLE);
    }

    /** {@return the kind of failure: a constant of this class, or another of the REST API's codes} */
    public String code() {
        return code;
    }

    /** {@return the part of the request that is at fault, such as {@code options.time}, if one is} */
    public Optional<String> field() {
        return Optional.ofNullable(field);
    }
}
