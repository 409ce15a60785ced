package sluice.app.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.app.Await;
import tools.jackson.databind.JsonNode;

class JobsTest extends OnASite {
    private static final Map<String, ?> HELD = Map.of("hold", true);

    @Test
    void pagesNeitherSkipNorRepeatWhileJobsComeAndGo() {
        for (int i = 0; i < 7; i++) ada.submit("true", HELD);
        var seen = new ArrayList<Integer>();
        for (String cursor = ""; ; ) {
            JsonNode page = ada.get("jobs?limit=3" + cursor).json();
            page.get("jobs").forEach(job -> seen.add(job.get("id").asInt()));
            if (page.get("next").isNull()) break;
            cursor = "&cursor=" + page.get("next").asString();
            ada.submit("true", HELD);
            assertEquals(
                    204, ada.post("jobs/" + (seen.getLast() - 1) + "/cancel").status());
        }
        assertEquals(List.of(7, 6, 5, 4, 3, 2, 1), seen);
        assertEquals(List.of("5", "6"), listed(ada, "ended=false&order=asc&cursor=3&limit=2"));
        assertEquals(List.of("3", "2"), listed(ada, "state=PD&cursor=5"));
    }

    @Test
    void eachFilterSelectsAmongLiveAndEndedJobs() {
        ada.submit("true", Map.of("job-name", "a,b"));
        site.endOldestJob();
        Await.until("it has ended", () -> listed(ada, "ended=true").equals(List.of("1")));
        bob.submit("true", Map.of("partition", "short"));
        ada.submit("true", Map.of("array", "1-3", "hold", true, "partition", "main,short"));
        assertEquals(List.of("3_[1-3]", "1"), listed(bob, "user=ada"));
        assertEquals(List.of("2", "1"), listed(bob, "state=running,CD"));
        assertEquals(List.of("3_[1-3]", "2"), listed(bob, "partition=short"));
        assertEquals(List.of("1"), listed(bob, "name=a,b&name=other"));
        assertEquals(List.of("3_[1-3]", "1"), listed(bob, "id=1,3_2,3_9"));
        assertEquals(List.of("3_[1-3]", "2"), listed(bob, "since=2999-01-01T00:00:00Z"));
        assertEquals(List.of(), listed(bob, "until=2001-01-01T00:00:00Z"));
    }

    @Test
    void aBadParameterOrIdIsNamed() {
        for (String query : List.of(
                "limit=0",
                "limit=1001",
                "limit=1&limit=2",
                "cursor=x",
                "order=up",
                "state=busy",
                "state=",
                "user=nobody-here",
                "id=1_[",
                "ended=1",
                "since=today",
                "since=%2B999999-01-01T00:00:00Z",
                "sort=id")) {
            assertEquals(
                    "400 " + query.substring(0, query.indexOf('=')),
                    ada.get("jobs?" + query).fault());
        }
        for (String id : List.of("x", "-1", "99999999999", "1.0", "1_%5B1-2%5D"))
            assertEquals("400 id", ada.get("jobs/" + id).fault());
        assertEquals("404 id", ada.get("jobs/1").fault());
        assertEquals("404 id", ada.post("jobs/1/cancel").fault());
        assertEquals("400 tail", ada.get("jobs/1/output?offset=1&tail=1").fault());
    }

    @Test
    void onlyItsOwnerAndAnAdministratorControlAJobOrReadItsOutput() {
        ada.submit("true", Map.of("begin", "now+1hour"));
        for (String verb : List.of("hold", "release", "cancel", "requeue"))
            assertEquals("403 id", bob.post("jobs/1/" + verb).fault(), verb);
        assertEquals("403 id", bob.get("jobs/1/output").fault());
        assertEquals(
                "200 ",
                ada.get("jobs/1/output").status() + " "
                        + root.get("jobs/1/output").text());

        assertEquals("JobHeldUser", after(ada, "hold").get("reason").asString());
        assertEquals("BeginTime", after(ada, "release").get("reason").asString());
        assertEquals("JobHeldAdmin", after(root, "hold").get("reason").asString());
        assertEquals("403 id", ada.post("jobs/1/release").fault());
        assertTrue(bob.get("jobs/1").json().get("explanation").asString().contains("held by an administrator"));
        assertEquals("CANCELLED", after(ada, "cancel").get("state").asString());
        assertEquals("409 id", ada.post("jobs/1/cancel").fault());
    }

    @Test
    void aRequeueThatIsRepeatedWithItsKeyHappensOnce() {
        ada.submit("true", Map.of());
        site.endOldestJob();
        Await.until("it has ended", () -> listed(ada, "ended=true").equals(List.of("1")));
        for (int i = 0; i < 2; i++)
            assertEquals(
                    1,
                    after(ada.with("Idempotency-Key", "once"), "requeue")
                            .get("restarts")
                            .asInt());
    }

    @Test
    void oneTaskOfAnArrayIsReadAndCancelledByItsIndex() {
        ada.submit("true", Map.of("array", "1-3", "hold", true));
        assertEquals(204, ada.post("jobs/1_2/cancel").status());
        assertEquals("CANCELLED", ada.get("jobs/1_2").json().at("/job/state").asString());
        assertEquals("1,3", ada.get("jobs/1_3").json().at("/job/array/tasks").asString());
        assertEquals(204, ada.post("jobs/1/cancel").status());
        assertEquals(List.of(), listed(ada, "ended=false"));
    }

    @Test
    void privateDataHidesOthersJobsAndStillFillsThePages() throws IOException {
        try (var discreet = TestSite.start("PrivateData=jobs,nodes\n" + TestSite.CONFIGURATION)) {
            for (int i = 0; i < 6; i++)
                discreet.as(i < 2 ? TestSite.BOB : TestSite.ADA).submit("true", HELD);
            Api other = discreet.as(TestSite.BOB);
            assertEquals(List.of("2", "1"), listed(other, "limit=2"));
            assertEquals(List.of("2", "1"), listed(other, "limit=2&ended=false"));
            assertEquals(List.of(), listed(other, "user=ada"));
            assertEquals("404 id", other.get("jobs/3").fault());
            assertEquals("404 id", other.get("jobs/3/output").fault());
            assertEquals(403, other.get("nodes").status());
            assertEquals(6, listed(discreet.as(TestSite.ROOT), "").size());
        }
    }

    @Test
    void nodesShowWhatTheirJobsHold() {
        ada.submit("true", Map.of("nodelist", "n2", "cpus-per-task", 2, "gpus", 1));
        JsonNode node = bob.get("nodes").json().at("/nodes/1");
        assertEquals(
                "MIXED {\"cpus\":2,\"memoryMiB\":200,\"gpus\":1}",
                node.get("state").asString() + " " + node.get("allocated"));
        assertEquals(
                600,
                bob.get("partitions").json().at("/partitions/1/maxTimeSeconds").asInt());
    }

    private static JsonNode after(Api caller, String verb) {
        Api.Reply reply = caller.post("jobs/1/" + verb);
        assertEquals(204, reply.status(), reply.text());
        return caller.get("jobs/1").json().get("job");
    }

    private static List<String> listed(Api caller, String query) {
        return caller.get("jobs?" + query)
                .json()
                .get("jobs")
                .valueStream()
                .map(job -> job.get("displayId").asString())
                .toList();
    }
}
