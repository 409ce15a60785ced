package sluice.app.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import sluice.api.Cluster;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import tools.jackson.databind.JsonNode;

class SubmittingTest extends OnASite {
    @Test
    void optionsBeatVariablesWhichBeatDirectives() {
        Api.Reply reply = ada.post("jobs", """
                {"script": "#!/bin/sh\\r\\n#SBATCH -J written -t 7 -c 3 -p main\\r\\ntrue\\r\\n#SBATCH -N2",
                 "arguments": ["a b"], "directory": "/data", "environment": {"SBATCH_PARTITION": "short", "SBATCH_JOB_NAME": "set"},
                 "options": {"job-name": "<b>given", "gpus": 1, "hold": true, "exclusive": false, "output": "%x.log"}}""");
        assertEquals("201 /api/v1/jobs/1", reply.status() + " " + reply.header("Location"));
        String warnings = reply.json().get("warnings").toString();
        assertTrue(warnings.contains("CRLF") && warnings.contains("line 4 has no effect"), warnings);
        JsonNode job = ada.get("jobs/1").json().get("job");
        assertEquals(
                List.of("<b>given", "short", "420", "3", "1", "JobHeldUser", "ada", "/data/<b>given.log"),
                List.of(
                                "name",
                                "partition",
                                "timeLimitSeconds",
                                "requested/cpus",
                                "requested/gpus",
                                "reason",
                                "user",
                                "stdout")
                        .stream()
                        .map(field -> job.at("/" + field).asString())
                        .toList());
        Cluster cluster = site.cluster(TestSite.ADA);
        assertEquals("short", cluster.environment(new JobId(1)).get("SBATCH_PARTITION"));
        assertEquals(List.of("a b"), Objects.requireNonNull(stored(1).batch()).arguments());
    }

    @Test
    void aScriptAloneRunsInTheCallersHomeWithTheVariablesOfALogin() {
        assertEquals(201, ada.post("jobs", Map.of("script", "#!/bin/sh\n")).status());
        assertEquals("/home/ada", stored(1).spec().workDirectory());
        assertTrue(Objects.requireNonNull(stored(1).batch()).loginEnvironment());
    }

    @Test
    void aBadSubmissionIsRefusedByTheNameOfItsFieldAndQueuesNothing() {
        """
        400 body                  |
        400 body                  | {"script":
        400 body                  | [1]
        400 body                  | {SCRIPT} {}
        400 body                  | {SCRIPT, SCRIPT}
        400 script                | {}
        400 script                | {"script": 5}
        400 script                | {"script": "echo"}
        400 script                | {"script": "#!/bin/sh\\n\\u0000"}
        400 script                | {"script": "#!/bin/sh\\n#SBATCH --no-such-thing"}
        400 script                | {"script": "#!/bin/sh\\n#SBATCH --time=soon"}
        400 script                | {"script": "#!/bin/sh\\n#SBATCH --help"}
        400 script                | {"script": "#!/bin/sh\\n#SBATCH --test-only"}
        400 script                | {"script": "#!/bin/sh\\n#SBATCH -p nowhere"}
        400 user                  | {SCRIPT, "user": "root"}
        400 directory             | {SCRIPT, "directory": "relative"}
        400 arguments             | {SCRIPT, "arguments": "one"}
        400 arguments[1]          | {SCRIPT, "arguments": ["", null]}
        400 arguments[0]          | {SCRIPT, "arguments": ["\\ud800"]}
        400 environment.A         | {SCRIPT, "environment": {"A": 1}}
        400 environment.A         | {SCRIPT, "environment": {"A": "1\\u0000B=2"}}
        400 environment.A=B       | {SCRIPT, "environment": {"A=B": ""}}
        400 environment           | {SCRIPT, "environment": {"SBATCH_TIMELIMIT": "soon"}}
        400 options.tiem          | {SCRIPT, "options": {"tiem": 5}}
        400 options.time          | {SCRIPT, "options": {"time": "soon"}}
        400 options.time          | {SCRIPT, "options": {"time": [5]}}
        400 options.time          | {SCRIPT, "options": {"time": null}}
        400 options.hold          | {SCRIPT, "options": {"hold": "yes"}}
        400 options.wait          | {SCRIPT, "options": {"wait": true}}
        400 options.ntasks        | {SCRIPT, "options": {"ntasks": 1e400}}
        400 options.array         | {SCRIPT, "options": {"array": "5-1"}}
        400 options.nodelist      | {SCRIPT, "options": {"hold": true, "nodelist": "n[1"}}
        400 options.prefer        | {SCRIPT, "options": {"constraint": "a", "prefer": "[%"}}
        400 options.dependency    | {SCRIPT, "options": {"dependency": "afterok:999"}}
        400 options.partition     | {SCRIPT, "options": {"partition": "nowhere"}}
        400 options.mem           | {SCRIPT, "options": {"mem": "9T"}}
        400 options.gpus          | {SCRIPT, "options": {"gpus": 99}}
        400 options.cpus-per-task | {SCRIPT, "options": {"cpus-per-task": 99}}
        400 options.export-file   | {SCRIPT, "options": {"export-file": "variables"}}
        403 options.uid           | {SCRIPT, "options": {"uid": "bob"}}
        """.lines().map(row -> row.split("\\|", 2)).forEach(row -> {
            Api.Reply reply = ada.post("jobs", row[1].replace("SCRIPT", "\"script\": \"#!/bin/sh\""));
            assertEquals(row[0].strip(), reply.fault(), row[1] + "\n" + reply.text());
        });
        assertEquals(
                "415 Content-Type",
                ada.with("Content-Type", "text/plain").post("jobs", "{}").fault());
        assertEquals("400 body", ada.post("jobs", "[".repeat(10_000)).fault());
        assertEquals(
                "400 script",
                ada.post("jobs", Map.of("script", "#!" + " ".repeat(4 << 20))).fault());
        assertEquals(List.of(), site.cluster(TestSite.ROOT).queue());
    }

    @Test
    void aKeyMakesOneJobForOneUserAndIsNotTakenForAnotherJob() {
        String key = "Idempotency-Key";
        int first = ada.with(key, "a/b").submit("true", Map.of());
        assertTrue(site.endOldestJob());
        assertEquals(first, ada.with(key, "a/b").submit("true", Map.of()));
        assertNotEquals(first, bob.with(key, "a/b").submit("true", Map.of()));
        assertEquals(
                "422 " + key,
                ada.with(key, "a/b")
                        .post("jobs", Map.of("script", "#!/bin/false"))
                        .fault());
        assertEquals(
                "400 " + key,
                ada.with(key, "k".repeat(201)).post("jobs/1/cancel").fault());
        assertEquals(2, root.get("jobs").json().get("jobs").size());
    }

    private Job stored(int id) {
        return site.cluster(TestSite.ADA).job(new JobId(id)).orElseThrow().job();
    }
}
