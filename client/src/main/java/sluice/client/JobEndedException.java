package sluice.client;

/** The cause of a failed future whose job has ended, so that what it waited for can no longer come. */
public final class JobEndedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient JobStatus status;

    JobEndedException(Status status) {
        super("Job " + status.id() + " has ended as " + status.state() + ".");
        this.status = status;
    }

    /** {@return how the job ended} */
    public JobStatus status() {
        return status;
    }
}
