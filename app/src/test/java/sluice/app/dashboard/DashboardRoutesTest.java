package sluice.app.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import sluice.app.Await;
import sluice.app.web.Api;
import sluice.app.web.TestSite;
import sluice.model.fabric.Link;
import tools.jackson.databind.JsonNode;

/** What the pages are sent, on a cluster of 1,500 nodes whose jobs no test changes. */
class DashboardRoutesTest {
    private static final TestSite SITE = TestSite.start("""
            GresTypes=gpu
            DefMemPerCPU=100
            PrivateData=nodes,usage
            NodeName=n[1-1498] CPUs=4 RealMemory=8000
            NodeName=g1 CPUs=4 RealMemory=8000 Gres=gpu:a100:2
            NodeName=g2 CPUs=4 RealMemory=8000 Gres=gpu:a100:2 State=DRAIN Reason=fan
            PartitionName=main Nodes=n[1-1498] Default=YES
            PartitionName=gpu Nodes=g[1-2]
            """);
    private static final Api ROOT = SITE.as(TestSite.ROOT);
    private static final Api ADA = SITE.as(TestSite.ADA);
    private static final Api BOB = SITE.as(TestSite.BOB);

    static {
        BOB.submit("true", Map.of("job-name", "done"));
        Await.until("it has ended", SITE::endOldestJob);
        ADA.submit("true", Map.of("job-name", "train", "partition", "gpu", "gpus", 2, "cpus-per-task", 3, "time", 60));
        BOB.submit("true", Map.of("job-name", "next", "partition", "gpu", "gpus", 1, "time", 30));
        BOB.submit("true", Map.of("job-name", "sweep", "array", "1-500", "hold", true));
        ADA.submit("true", Map.of("job-name", "Small", "time", 10));
        Await.until(
                "both run",
                () -> get(ROOT, "summary").at("/running/count").asInt() == 2
                        && !get(ROOT, "summary").get("finished").isEmpty());
    }

    @AfterAll
    static void close() throws IOException {
        SITE.close();
    }

    @Test
    void theSummaryCountsTasksAndKeepsWhatIsOutOfServiceApart() {
        JsonNode summary = get(ROOT, "summary");
        assertEquals(501, summary.at("/waiting/count").asInt());
        assertEquals(List.of("JobHeldUser", "Resources"), each(summary.get("reasons"), "reason"));
        assertEquals(List.of("4", "0"), each(summary.get("users"), "cpus"));
        assertEquals(
                "{\"used\":2,\"unavailable\":2,\"total\":4}",
                summary.at("/machines/use/gpus").toString());
        assertEquals(List.of("fan"), each(summary.at("/machines/outages"), "note"));
    }

    @Test
    void theQueueIsFilteredSortedAndPaged() {
        assertEquals(List.of("train", "Small", "next", "sweep"), names(""));
        assertEquals(List.of("train", "next", "sweep", "Small"), names("sort=-size"));
        assertEquals(List.of("next", "train"), names("sort=-id&offset=2"));
        assertEquals(List.of("Small"), names("q=sM"));
        assertEquals(List.of("next"), names("q=3"));
        assertEquals(List.of("next"), names("user=bob&partition=gpu"));
        assertEquals(List.of("train", "next"), names("node=g1"));
        assertEquals(List.of("sweep"), names("reason=JobHeldUser"));
        assertEquals(List.of("done"), names("state=finished"));
        assertEquals(List.of(), names("state=failed"));
        assertEquals(List.of(), names("state=finished&user=ada"));
    }

    @Test
    void theTimelinePlansAJobForWhenItsGpusComeFree() {
        JsonNode timeline = get(ADA, "timeline");
        assertEquals(List.of("Small", "train"), each(timeline.at("/running/first"), "name"));
        assertEquals(List.of("g1"), each(timeline.at("/planned/first"), "nodes"));
        assertEquals(500, timeline.get("unplanned").asInt());
    }

    @Test
    void theMapOfManyNodesJoinsNeighbours() {
        JsonNode page = get(ROOT, "nodes");
        assertEquals(750, page.at("/map/cells").size());
        assertEquals("g[1-2]", page.at("/map/cells/749/nodes").asString());
        assertEquals(
                "{\"busy\":2,\"idle\":1497,\"off\":0,\"out\":1}",
                page.get("counts").toString());
        assertEquals(List.of("1", "0"), each(get(ROOT, "nodes?q=A100").get("cards"), "jobCount"));
        assertEquals(List.of("n9", "n10"), each(get(ROOT, "nodes?q=n%5B9-10%5D").get("cards"), "name"));
        assertEquals(List.of("drained"), each(get(ROOT, "nodes?condition=out").get("cards"), "state"));
    }

    @Test
    void aLargeFabricComesWithOnlyItsFaultyCablesAndThoseOfOneSwitch() {
        SITE.cluster(TestSite.ROOT)
                .execute(
                        "feed",
                        new FatTree(6, 8)
                                .with("leaf2", "spine3", Link.State.DOWN)
                                .feed());
        JsonNode whole = get(ROOT, "fabric");
        assertEquals(384, whole.get("hosts").asInt());
        assertEquals(List.of("DOWN"), each(whole.get("trunks"), "worst"));
        JsonNode found = get(ROOT, "fabric?q=n384");
        assertEquals(
                "leaf48",
                found.get("switches")
                        .get(found.at("/chosen/index").asInt())
                        .get("name")
                        .asString());
        assertEquals(16, found.at("/chosen/links").size());
        assertEquals(9, found.get("trunks").size());
        assertEquals(403, BOB.get("dashboard/fabric").status());
    }

    @Test
    void privateDataStaysPrivate() {
        assertTrue(get(BOB, "summary").get("machines").isNull());
        assertEquals(403, BOB.get("dashboard/nodes").status());
        Await.until(
                "there is usage",
                () -> get(BOB, "usage?resource=gpus").get("total").asDouble() > 0);
        JsonNode usage = get(BOB, "usage?resource=gpus");
        assertEquals(List.of("bob"), each(usage.get("users"), "name"));
        assertTrue(usage.at("/layers/0/user").isNull());
        assertEquals(List.of("ada"), each(get(ROOT, "usage?resource=gpus").get("layers"), "user"));
    }

    @Test
    void aBadFilterIsNamed() {
        assertEquals("400 sort", ADA.get("dashboard/queue?sort=up").fault());
        assertEquals("400 offset", ADA.get("dashboard/queue?offset=-1").fault());
        assertEquals("400 period", ADA.get("dashboard/usage?period=year").fault());
        assertEquals(401, Api.anonymous(SITE.url()).get("dashboard/summary").status());
    }

    private static JsonNode get(Api api, String path) {
        return api.get("dashboard/" + path).json();
    }

    private static List<String> names(String filters) {
        return each(get(ADA, "queue?" + filters).get("jobs"), "name");
    }

    private static List<String> each(JsonNode list, String field) {
        return list.valueStream().map(item -> item.get(field).asString()).toList();
    }
}
