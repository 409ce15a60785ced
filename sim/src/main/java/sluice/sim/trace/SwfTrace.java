package sluice.sim.trace;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobSpec;
import sluice.model.job.Timing;
import sluice.model.resource.Resources;
import sluice.model.time.TimeLimit;
import sluice.model.user.User;
import sluice.sim.replay.JobLog;
import sluice.sim.replay.LoggedJob;
import sluice.sim.replay.Omissions;

/** A trace as it was read, and its preparation, which is the one behind the figures that papers give. */
public final class SwfTrace {
    /** A trace numbers its users from 0 or 1, and none of them is root. */
    static final int FIRST_ID = 1000;

    private static final long MAX_LIMIT_SECONDS = TimeLimit.UNLIMITED.duration().toSeconds();

    private final String name;
    private final long maxProcs;
    private final List<SwfRecord> records;

    SwfTrace(String name, long maxProcs, List<SwfRecord> records) {
        this.name = name;
        this.maxProcs = maxProcs;
        this.records = records;
    }

    public String name() {
        return name;
    }

    /** The machine's size by the header; 0 if that does not say. */
    public long maxProcs() {
        return maxProcs;
    }

    /** The jobs that a machine of so many CPUs can replay. One that outran its limit is cut off there. */
    public JobLog prepare(long cpus) {
        var dropped = new Omissions();
        Map<Long, LoggedJob> jobs = new LinkedHashMap<>();
        Map<JobSpec, JobSpec> specs = new HashMap<>();
        for (SwfRecord record : records) {
            String flaw = flaw(record, cpus);
            if (flaw != null) {
                dropped.add(flaw);
                continue;
            }
            var job = new LoggedJob(
                    record.number(),
                    owner(record),
                    specs.computeIfAbsent(spec(record), first -> first),
                    record.submitted(),
                    Math.min(record.run(), record.limit()));
            if (jobs.put(record.number(), job) != null) dropped.add("a later line has the same job number");
        }
        return new JobLog(name, List.copyOf(jobs.values()), dropped.list());
    }

    private static @Nullable String flaw(SwfRecord record, long cpus) {
        if (Math.max(record.allocated(), record.requested()) > cpus) return "wider than the machine";
        if (record.width() <= 0) return "no processor count";
        if (record.run() <= 0) return "no run time";
        if (record.limit() <= 0) return "no time limit";
        return record.submitted() < 0 ? "no submit time" : null;
    }

    private static JobSpec spec(SwfRecord record) {
        var limit = new TimeLimit(Duration.ofSeconds(Math.min(record.limit(), MAX_LIMIT_SECONDS)));
        return LoggedJob.named(Long.toString(record.program()))
                .withResources(Resources.NONE.withTasks(Math.clamp(record.width(), 1, Integer.MAX_VALUE)))
                .withTiming(Timing.NONE.limitedTo(limit));
    }

    private static User owner(SwfRecord record) {
        return new User(id(record.user()), "user" + record.user(), id(record.group()), "group" + record.group());
    }

    private static int id(long number) {
        return FIRST_ID + Math.clamp(number, -1, Integer.MAX_VALUE - FIRST_ID);
    }
}
