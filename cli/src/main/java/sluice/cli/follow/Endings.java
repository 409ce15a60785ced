package sluice.cli.follow;

import java.util.Objects;
import sluice.api.Accounting;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.signal.Signals;

/** Tells a person how a job ended. */
public final class Endings {
    private Endings() {}

    /** Such as {@code Job 12_3 ended as FAILED, with exit code 1.} */
    public static String describe(Job job) {
        return "Job " + job.displayId() + " ended as " + job.state() + detail(job) + ".";
    }

    private static String detail(Job job) {
        String cause = Objects.requireNonNull(job.ending()).cause();
        if (cause != null) return ": " + cause.replaceFirst("\\.$", "");
        ExitStatus exit = Accounting.exit(job);
        if (exit.succeeded()) return "";
        return exit.signal() == 0 ? ", with exit code " + exit.code() : ", by signal " + Signals.name(exit.signal());
    }
}
