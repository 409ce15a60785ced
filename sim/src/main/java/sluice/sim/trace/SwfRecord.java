package sluice.sim.trace;

import java.util.List;

/** The fields of a job's line that a replay reads. Times are in seconds, and -1 stands for what the log does not know. */
record SwfRecord(
        long number,
        long submitted,
        long run,
        long allocated,
        long requested,
        long limit,
        long user,
        long group,
        long program) {

    static final List<String> FIELDS = List.of(
            "job number",
            "submit time",
            "wait time",
            "run time",
            "allocated processors",
            "CPU time",
            "used memory",
            "requested processors",
            "requested time",
            "requested memory",
            "status",
            "user",
            "group",
            "executable",
            "queue",
            "partition",
            "preceding job",
            "think time");

    /** Up to the requested time. */
    static final int LEAST_FIELDS = 9;

    static SwfRecord of(long[] fields) {
        return new SwfRecord(
                fields[0], fields[1], fields[3], fields[4], fields[7], fields[8], fields[11], fields[12], fields[13]);
    }

    long width() {
        return requested > 0 ? requested : allocated;
    }
}
