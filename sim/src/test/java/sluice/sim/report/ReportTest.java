package sluice.sim.report;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.sim.replay.Traces.line;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.config.Scheduling.Policy;
import sluice.sim.replay.JobLog;
import sluice.sim.replay.Omissions.Omission;
import sluice.sim.replay.Schedule;
import sluice.sim.replay.Traces;

class ReportTest {
    private static final JobLog LOG =
            Traces.read(line(1, 100, 95, 4, 95, 1) + line(2, 100, 5, 2, 9, 1)).prepare(4);
    private static final Schedule SCHEDULE = Traces.replay(LOG, 4, Policy.EASY);

    @Test
    void theTableGivesBoundedSlowdownWaitsAndUtilisation() {
        assertEquals("""
                Policy  Jobs  Slowdown  Mean wait  Median wait  95% wait  Longest wait  Utilisation
                EASY       2      5.50       48 s          0 s      95 s          95 s        97.5%
                """, TextReport.table(List.of(SCHEDULE)));
    }

    @Test
    void anIntervalCountsInEachSliceByHowMuchOfItItCovers() {
        double[] slices = new double[4];
        new Period(100, 40).spread(slices, 105, 122, 10);
        assertArrayEquals(new double[] {5, 10, 2, 0}, slices, 1e-9);
    }

    @Test
    void textInThePageStaysText() {
        String markup = "<script src='x'>&";
        var schedule = new Schedule(markup, 4, SCHEDULE.jobs(), List.of(new Omission(markup, 1)));
        String page = HtmlReport.of(new JobLog(markup, LOG.jobs(), schedule.unserved()), List.of(schedule));
        assertFalse(page.contains("<script"));
        assertTrue(page.contains("<h1>Replay: &lt;script src=&#39;x&#39;&gt;&amp;</h1>"));
    }

    @Test
    void aScheduleInWhichNothingRanStillHasItsPlots() {
        var empty = new Schedule("none", 0, List.of(), List.of(new Omission("refused", 2)));
        for (List<Schedule> schedules : List.of(List.of(empty), List.of(SCHEDULE, empty))) {
            String page = HtmlReport.of(LOG, schedules);
            assertEquals(6, page.lines().filter(each -> each.contains("<svg")).count());
            assertFalse(page.contains("NaN") || page.contains("Infinity"), page);
            assertTrue(page.contains("none: 2 jobs refused"));
        }
    }
}
