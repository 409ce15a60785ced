package sluice.app.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.app.Await;
import sluice.web.route.Json;
import tools.jackson.databind.JsonNode;

/** Goes by the document that is served, so a new route is held to it without a new test. */
class OpenApiTest extends OnASite {
    private final Api stranger = Api.anonymous(site.url());
    private final JsonNode document = stranger.get("openapi.json").json();

    @Test
    void everyPathHasTheMethodsDescribedAndNoOthersAndNeedsATokenUnlessItSaysNot() {
        var names = new HashSet<String>();
        document.get("paths").forEachEntry((path, operations) -> {
            for (String method : List.of("GET", "POST", "PUT", "PATCH", "DELETE")) {
                JsonNode operation = operations.path(method.toLowerCase(Locale.ROOT));
                Api.Reply reply = stranger.send(method, filled(path, 1), null);
                String what = method + " " + path + ": " + reply.text();
                assertEquals(!describes(method, filled(path, 1)), reply.text().contains("lists the routes"), what);
                if (operation.isMissingNode()) continue;
                assertTrue(names.add(operation.get("operationId").asString()), what);
                assertEquals(!operation.has("security"), reply.text().contains("Send a token"), what);
            }
        });
        assertTrue(
                names.containsAll(Set.of("postJobs", "getJobsByIdOutput", "getLogin", "getOpenapiJson")),
                names::toString);
    }

    @Test
    void aRequestForHeadersAloneIsJudgedTooAndBeginsNoStream() {
        assertEquals(401, stranger.send("HEAD", "jobs", null).status());
        assertEquals(200, ada.send("HEAD", "jobs", null).status());
        assertEquals(404, ada.send("HEAD", "jobs/9", null).status());
        assertEquals(405, ada.send("HEAD", "events", null).status());
    }

    @Test
    void everyReplyInJsonFitsItsSchemaForJobsInEachPhase() {
        check("/api/v1/jobs", "post", ada.post("jobs", Map.of("script", "#!/bin/sh", "options", Map.of("time", 5))));
        check("/api/v1/jobs", "post", ada.post("jobs", Map.of()));
        site.endOldestJob();
        Await.until(
                "it has ended", () -> ada.get("jobs/1").json().at("/job/ended").asBoolean());
        ada.submit("true", Map.of("gpus", 1));
        ada.submit("true", Map.of("array", "1-3", "dependency", "afterok:2"));
        document.get("paths").forEachEntry((path, operations) -> {
            if (!operations.at("/get/responses/200/content").has("application/json")) return;
            for (int id = 1; id <= (path.contains("{") ? 4 : 1); id++) check(path, "get", ada.get(filled(path, id)));
        });
    }

    private void check(String path, String method, Api.Reply reply) {
        assertNotEquals(5, reply.status() / 100, reply.text());
        JsonNode responses = document.get("paths").get(path).get(method).get("responses");
        JsonNode described = responses.get(reply.status() >= 400 ? "default" : Integer.toString(reply.status()));
        assertTrue(reply.header("Content-Type").startsWith("application/json"), path);
        check(Json.MAPPER.readTree(reply.text()), described.at("/content/application~1json/schema"), path);
    }

    private void check(JsonNode value, JsonNode schema, String where) {
        assertFalse(schema.isMissingNode(), where + " is not described");
        if (schema.has("$ref")) {
            check(value, document.at(schema.get("$ref").asString().substring(1)), where);
        } else if (value.isNull()) {
            assertTrue(!schema.has("type") || schema.path("nullable").asBoolean(false), where + " is null");
        } else if (schema.has("allOf")) {
            check(value, schema.at("/allOf/0"), where);
        } else if (schema.has("type")) {
            checkType(value, schema, where);
        }
    }

    private void checkType(JsonNode value, JsonNode schema, String where) {
        assertTrue(
                switch (schema.get("type").asString()) {
                    case "string" ->
                        value.isString()
                                && (!schema.has("enum")
                                        || schema.get("enum").values().contains(value));
                    case "integer" -> value.isIntegralNumber();
                    case "number" -> value.isNumber();
                    case "boolean" -> value.isBoolean();
                    case "array" -> value.isArray();
                    default -> value.isObject();
                },
                where + " is " + value);
        if (value.isArray()) value.forEach(item -> check(item, schema.path("items"), where + "[]"));
        schema.path("required").forEach(name -> assertTrue(value.has(name.asString()), where + " lacks " + name));
        value.forEachEntry((name, member) -> check(
                member,
                schema.has("properties") ? schema.get("properties").path(name) : schema.path("additionalProperties"),
                where + "." + name));
    }

    /** A variable of one path may match a word of another. */
    private boolean describes(String method, String path) {
        return document.get("paths")
                .propertyStream()
                .anyMatch(each -> each.getValue().has(method.toLowerCase(Locale.ROOT))
                        && path.matches(each.getKey().replaceAll("\\{\\w+}", "[^/]+")));
    }

    private static String filled(String path, int id) {
        return path.replaceAll("\\{\\w+}", Integer.toString(id));
    }
}
