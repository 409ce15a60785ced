package sluice.app.web;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricsTest {
    @Test
    void aScrapeCountsWhatItsUserMaySee() throws IOException {
        try (var site = TestSite.start("PrivateData=jobs,nodes\n" + TestSite.CONFIGURATION)) {
            site.as(TestSite.ADA).submit("true", Map.of("cpus-per-task", 3, "gpus", 1));
            site.as(TestSite.ADA).submit("true", Map.of("array", "1-5", "hold", true, "partition", "short"));
            String all = site.as(TestSite.ROOT).get("/metrics").text();
            """
            sluice_jobs{partition="main",state="running"} 1.0
            sluice_jobs{partition="main",state="pending"} 0.0
            sluice_jobs{partition="short",state="pending"} 5.0
            sluice_jobs_waiting{reason="JobHeldUser"} 5.0
            sluice_jobs_submitted_total 6.0
            sluice_nodes{state="mixed"} 1.0
            sluice_cpus 8.0
            sluice_cpus_allocated 3.0
            sluice_gpus_allocated 1.0
            sluice_memory_allocated_bytes 3.145728E8
            sluice_requests_seconds_count{type="REQUEST_SUBMIT_BATCH_JOB"} 2
            # TYPE sluice_commits_seconds summary
            """.lines().forEach(line -> assertTrue(all.contains(line + "\n"), line + " is not in\n" + all));
            String bobs = site.as(TestSite.BOB).get("/metrics").text();
            assertTrue(bobs.contains("sluice_jobs{partition=\"short\",state=\"pending\"} 0.0"), bobs);
            assertFalse(bobs.contains("sluice_cpus"), bobs);
        }
    }
}
