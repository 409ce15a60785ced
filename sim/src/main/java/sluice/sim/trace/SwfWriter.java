package sluice.sim.trace;

import java.io.IOException;
import java.io.Writer;
import sluice.model.time.TimeLimit;
import sluice.sim.replay.LoggedJob;
import sluice.sim.replay.Schedule;

/** Writes a schedule in the Standard Workload Format, with each job's wait in field 3. It can be replayed in turn. */
public final class SwfWriter {
    private SwfWriter() {}

    public static void write(Schedule schedule, Writer out) throws IOException {
        out.write("; Version: 2.2\n; Note: Simulated by sluice simulate, policy " + schedule.name() + "\n");
        out.write("; MaxJobs: " + schedule.jobs().size() + "\n; MaxProcs: " + schedule.cpus() + "\n");
        for (Schedule.Served served : schedule.jobs()) {
            LoggedJob job = served.job();
            TimeLimit limit = job.spec().timing().limit();
            out.write(job.number() + " " + job.submitted() + " " + served.waited() + " " + served.ran() + " "
                    + served.cpus() + " -1 -1 " + served.cpus() + " "
                    + (limit.isUnlimited() ? -1 : limit.duration().toSeconds()) + " -1 1 "
                    + number(job.owner().uid()) + " " + number(job.owner().gid()) + " -1 -1 -1 -1 -1\n");
        }
    }

    private static int number(int id) {
        return Math.max(-1, id - SwfTrace.FIRST_ID);
    }
}
