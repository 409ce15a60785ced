package sluice.app.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.web.route.Json;
import tools.jackson.databind.JsonNode;

class SlurmrestdTest extends OnASite {
    private static final String V41 = "/slurm/v0.0.41/";
    private static final String LEAST = """
            "script": "#!/bin/sh", "environment": ["PATH=/bin"], "current_working_directory": "/data\"""";

    @Test
    void theFieldsOfAJobComeBackAsTheyWereSubmitted() {
        JsonNode reply =
                ada.post(V41 + "job/submit", """
                {"job": {LEAST, "name": "fit", "partition": "main", "hold": true, "tasks": "2", "cpus_per_task": 2,
                 "minimum_nodes": 2, "time_limit": {"set": true, "infinite": false, "number": 30}, "time_minimum": 5,
                 "memory_per_node": {"number": 300}, "memory_per_cpu": {"set": false, "number": 0}, "nice": 3,
                 "tres_per_job": "gres/gpu=2", "required_nodes": ["n2"], "begin_time": 4000000000, "requeue": false,
                 "standard_output": "/data/out", "mail_type": ["END", "TIME=90%"], "mail_user": "ada", "open_mode": ["APPEND"],
                 "flags": ["KILL_INVALID_DEPENDENCY"], "shared": ["user"], "kill_warning_signal": "USR1", "kill_warning_delay": 9,
                 "comment": null, "reboot": false, "rlimits": {"core": {"set": false}}, "x11": []}}""".replace("LEAST", LEAST)).json();
        assertEquals("1 1 []", reply.get("job_id") + " " + reply.at("/result/job_id") + " " + reply.get("errors"));
        JsonNode job = bob.get(V41 + "job/1").json().at("/jobs/0");
        """
        name "fit"
        user_name "ada"
        state_reason "JobHeldUser"
        tasks/number 2
        cpus/number 4
        node_count/number 2
        time_limit/number 30
        time_minimum/number 5
        memory_per_node/number 300
        nice 3
        tres_per_job "gres/gpu:2"
        required_nodes "n2"
        requeue false
        standard_output "/data/out"
        current_working_directory "/data"
        mail_type ["END","TIME=90%"]
        shared ["user"]
        """.lines()
                .map(row -> row.split(" ", 2))
                .forEach(row -> assertEquals(row[1], job.at("/" + row[0]).toString(), row[0]));
    }

    @Test
    void whatOlderClientsSendIsTakenWithAWarningForAnUnknownField() {
        JsonNode reply =
                ada.post(V41 + "job/submit", """
                {"job": {LEAST, "ntasks": 1, "nodes": [2, 2], "hold": "True", "time_limit": 5.0}}""".replace("LEAST", LEAST)).json();
        assertEquals(
                "'job.ntasks' is ignored: v0.0.41 has no such field. Did you mean tasks?",
                reply.at("/warnings/0/description").asString());
        JsonNode job = ada.get(V41 + "job/1").json().at("/jobs/0");
        assertEquals("2 5", job.at("/node_count/number") + " " + job.at("/time_limit/number"));
        assertEquals("0 []", job.at("/job_resources/cpus") + " " + job.at("/job_resources/nodes/allocation"));
    }

    @Test
    void severalJobsAreTheComponentsOfOne() {
        ada.post(V41 + "job/submit", """
                {"jobs": [{LEAST, "tasks": 1}, {"tasks": 2}]}""".replace("LEAST", LEAST)).json();
        JsonNode second = ada.get(V41 + "job/1+1").json().at("/jobs/0");
        assertEquals("1 2", second.at("/het_job_id/number") + " " + second.at("/tasks/number"));
    }

    @Test
    void aBadSubmissionIsRefusedByTheNameThatTheClientUsed() {
        """
        body                          | [
        job                           | {"script": "#!/bin/sh"}
        jobs                          | {"jobs": [{LEAST}], "job": {}}
        jobs[1].tasks                 | {"jobs": [{LEAST}, {"tasks": -1}]}
        jobs                          | {"jobs": [{LEAST}, {"partition": "nowhere"}]}
        script                        | {"job": {}}
        job.current_working_directory | {"script": "#!/bin/sh", "job": {"environment": []}}
        job.current_working_directory | {"script": "#!/bin/sh", "job": {"environment": [], "current_working_directory": "."}}
        job.environment               | {"script": "#!/bin/sh", "job": {"current_working_directory": "/"}}
        job.environment               | {"script": "#!/bin/sh", "job": {"current_working_directory": "/", "environment": ["=1"]}}
        script                        | {"script": "true", "job": {"current_working_directory": "/", "environment": {}}}
        job.tasks                     | {"job": {LEAST, "tasks": -1}}
        job.name                      | {"job": {LEAST, "name": {}}}
        job.hold                      | {"job": {LEAST, "hold": "perhaps"}}
        job.time_limit                | {"job": {LEAST, "time_limit": "soon"}}
        job.time_limit.number         | {"job": {LEAST, "time_limit": {"set": true}}}
        job.memory_per_node           | {"job": {LEAST, "memory_per_node": 99999}}
        job.minimum_cpus              | {"job": {LEAST, "minimum_cpus": 1.5}}
        job.cpus_per_task             | {"job": {LEAST, "minimum_cpus": 1, "cpus_per_task": 99}}
        job.tres_per_job              | {"job": {LEAST, "tres_per_job": "cpu=2"}}
        job.flags                     | {"job": {LEAST, "flags": ["TEST_NOW_ONLY"]}}
        job.container                 | {"job": {LEAST, "container": "/bundle"}}
        jobs[0].partition             | {"jobs": [{LEAST, "partition": "nowhere"}]}
        """.lines().map(row -> row.split("\\|", 2)).forEach(row -> {
            Api.Reply reply = ada.post(V41 + "job/submit", row[1].replace("LEAST", LEAST));
            assertEquals(
                    "400 " + row[0].strip(),
                    reply.status() + " " + error(reply).path("source").asString(""),
                    reply.text());
        });
        assertEquals(0, root.get(V41 + "jobs/").json().get("jobs").size());
    }

    @Test
    void aJobIsSignalledAndCancelledByItsOwnerAndASecondCancelOnlyWarns() {
        ada.submit("true", Map.of());
        ada.submit("true", Map.of("hold", true));
        ada.send("DELETE", V41 + "job/1?signal=SIGUSR1&flags=BATCH_JOB", null).json();
        assertEquals("403 2002", failure(bob.send("DELETE", V41 + "job/2", null)));
        assertEquals(
                0,
                ada.send("DELETE", V41 + "job/2", null).json().get("warnings").size());
        assertEquals(
                1,
                ada.send("DELETE", V41 + "job/2", null).json().get("warnings").size());
        assertEquals(
                "[[\"RUNNING\"], [\"CANCELLED\"]]",
                bob.get(V41 + "jobs?update_time=0")
                        .json()
                        .findValues("job_state")
                        .toString());
        assertEquals("404 2017", failure(ada.send("DELETE", V41 + "job/3", null)));
        assertEquals("400 -1", failure(ada.send("DELETE", V41 + "job/1?signal=LOUD", null)));
    }

    @Test
    void nodesAndPartitionsAreListedOrFoundByName() {
        assertEquals("UP", ada.get(V41 + "ping/").json().at("/pings/0/pinged").asString());
        assertEquals(2, ada.get(V41 + "nodes").json().get("nodes").size());
        assertEquals("n2", ada.get(V41 + "node/n2").json().at("/nodes/0/name").asString());
        assertEquals(2, ada.get(V41 + "partitions").json().get("partitions").size());
        assertEquals(
                "short",
                ada.get(V41 + "partition/short").json().at("/partitions/0/name").asString());
        assertEquals("404 2018", failure(ada.get(V41 + "node/n3")));
        assertEquals("404 2017", failure(ada.get(V41 + "job/1")));
        assertEquals("401 1007", failure(Api.anonymous(site.url()).get(V41 + "ping")));
        assertTrue(ada.get("/slurm/v0.0.40/ping").text().contains("lists the routes"));
    }

    private static JsonNode error(Api.Reply reply) {
        return Json.MAPPER.readTree(reply.text()).at("/errors/0");
    }

    private static String failure(Api.Reply reply) {
        return reply.status() + " " + error(reply).get("error_number");
    }
}
