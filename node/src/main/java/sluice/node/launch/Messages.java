package sluice.node.launch;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.node.protocol.Orders;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;

/** The lines that Slurm's slurmstepd writes into a step's output, which scripts and tools look for. */
public final class Messages {
    static final String PREFIX = "slurmstepd: error: ";
    static final String PROLOG_FAILED = "--task-prolog failed status=%s";
    static final String SITE_PROLOG_FAILED = "TaskProlog failed status=%s";
    static final String EPILOG_FAILED = "TaskEpilog failed status=%s";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    private Messages() {}

    /** Empty on a node that does not announce the step's end. */
    public static String stopped(StepPlace place, Claim.Terms terms, StopCause cause, Instant at) {
        if (!terms.announces()) return "";
        StepKey key = place.key();
        String reason = switch (cause) {
            case TIME_LIMIT -> " DUE TO TIME LIMIT";
            case REQUEUE -> " DUE TO JOB REQUEUE";
            case PREEMPTED -> " DUE TO PREEMPTION";
            case NODE_FAILURE -> " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS";
            case CANCELLED, JOB_ENDED, KILLED, ABANDONED, INTERRUPTED, LOST -> "";
        };
        String subject = key.step().isBatch() ? "JOB " + key.job() : "STEP " + key;
        return "*** " + subject + " ON " + place.node() + " CANCELLED AT " + TIME.format(at) + reason + " ***";
    }

    public static Orders.Pace pace(StepPlace place, Claim.Terms terms, boolean suspended, @Nullable Instant deadline) {
        return new Orders.Pace(
                suspended, deadline, deadline == null ? "" : stopped(place, terms, StopCause.TIME_LIMIT, deadline));
    }

    static String cannotOpen(String stream, String path) {
        return "Could not open " + stream + " file " + path + ": %s";
    }

    static String cannotEnter(String directory, String fallback) {
        return "couldn't chdir to `" + directory + "': %s: going to " + fallback + " instead";
    }

    static String missingDirectory(String directory, String node) {
        return "The working directory " + directory + " was not usable on " + node
                + " (%s). Share it between the nodes, or name another with --chdir.";
    }

    static String cannotRun(String program) {
        return "execve(): " + program + ": %s";
    }

    static String badInterpreter(String interpreter) {
        return cannotRun("bad interpreter(" + interpreter + ")");
    }
}
