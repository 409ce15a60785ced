package sluice.web.dashboard;

import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import sluice.api.Accounting;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.resource.Totals;

/** What the jobs of one user, or of several, had in a period: each resource in all, and one of them slice by slice. */
final class Ledger {
    private static final double SECONDS_AN_HOUR = 3600;
    private static final double MIB_A_GIB = 1024;

    private final long[] edges;
    private final Resource sliced;
    private final double[] secondsBySlice;
    private final Map<Resource, Double> secondsByResource = new EnumMap<>(Resource.class);
    private long jobs;
    private long waitedSeconds;

    /** See {@link Period#edges}. */
    Ledger(long[] edges, Resource sliced) {
        this.edges = edges;
        this.sliced = sliced;
        secondsBySlice = new double[edges.length - 1];
    }

    /** As in sreport, a job's suspensions are taken off evenly, since their times are not kept. */
    void add(Job job, Run run, Instant now) {
        long from = run.started().getEpochSecond();
        Ending ending = job.ending();
        long until = (ending == null ? now : ending.at()).getEpochSecond();
        if (until < edges[0]) return;
        jobs++;
        waitedSeconds += Accounting.waited(job, now).toSeconds();
        if (until <= from) return;
        double unsuspended = (double) job.elapsed(now).toSeconds() / (double) (until - from);
        Totals size = job.size();
        int found = Arrays.binarySearch(edges, from);
        double within = 0;
        for (int slice = Math.max(0, found >= 0 ? found : -found - 2);
                slice < secondsBySlice.length && edges[slice] < until;
                slice++) {
            double seconds = unsuspended * (double) (Math.min(until, edges[slice + 1]) - Math.max(from, edges[slice]));
            secondsBySlice[slice] += seconds * (double) sliced.of(size);
            within += seconds;
        }
        for (Resource each : Resource.values())
            secondsByResource.merge(each, within * (double) each.of(size), Double::sum);
    }

    long jobs() {
        return jobs;
    }

    long meanWaitSeconds() {
        return waitedSeconds / Math.max(1, jobs);
    }

    /** Memory's are GiB-hours. */
    double hours(Resource resource) {
        return secondsByResource.getOrDefault(resource, 0.0)
                / SECONDS_AN_HOUR
                / (resource == Resource.MEMORY ? MIB_A_GIB : 1);
    }

    /** At each edge, the mean of the slice that it begins; at the last, that of the slice that it ends. */
    double meanFrom(int edge) {
        int slice = Math.min(edge, secondsBySlice.length - 1);
        return secondsBySlice[slice] / (double) (edges[slice + 1] - edges[slice]);
    }
}
