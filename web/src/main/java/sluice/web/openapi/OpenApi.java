package sluice.web.openapi;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sluice.web.access.Authentication;
import sluice.web.route.Call;
import sluice.web.route.Json;
import sluice.web.route.Problem;
import sluice.web.route.Route;
import sluice.web.route.Shape;
import sluice.web.slurmrestd.SlurmErrors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the OpenAPI document from the very rows that are served, so that the two cannot drift apart. */
public final class OpenApi {
    private static final String PREFIX = "/api/v1";
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]+");

    private final Schemas schemas = new Schemas();

    private OpenApi() {}

    /** These routes, and those that describe them all. */
    public static List<Route> withOwnRoute(List<Route> others) {
        var all = new ArrayList<>(others);
        // slurmrestd's clients look at the second for the versions that it speaks.
        for (String path : List.of(PREFIX + "/openapi.json", "/openapi/v3"))
            all.add(Route.get(path, "This description")
                    .open()
                    .replies(ObjectNode.class, _ -> new OpenApi().document(all)));
        return List.copyOf(all);
    }

    private ObjectNode document(List<Route> routes) {
        ObjectNode document = Json.MAPPER.createObjectNode().put("openapi", "3.0.3");
        document.putObject("info")
                .put("title", "Sluice")
                .put("version", "1")
                .put("description", "`sluice dashboard --env` prints the address and a token.");
        ArrayNode security = document.putArray("security");
        security.addObject().putArray("bearer");
        security.addObject().putArray("slurmToken");
        ObjectNode paths = document.putObject("paths");
        for (Route route : routes)
            paths.withObjectProperty(route.path()).set(route.method().toLowerCase(Locale.ROOT), operation(route));
        ObjectNode components = document.putObject("components").set("schemas", schemas.all());
        ObjectNode schemes = components.putObject("securitySchemes");
        schemes.putObject("bearer").put("type", "http").put("scheme", "bearer").put("bearerFormat", "JWT");
        schemes.putObject("slurmToken")
                .put("type", "apiKey")
                .put("in", "header")
                .put("name", Authentication.SLURM_TOKEN);
        return document;
    }

    private ObjectNode operation(Route route) {
        ObjectNode operation =
                Json.MAPPER.createObjectNode().put("operationId", name(route)).put("summary", route.summary());
        if (route.open()) operation.putArray("security");
        ArrayNode parameters = operation.putArray("parameters");
        VARIABLE.matcher(route.path())
                .results()
                .forEach(variable -> parameter(parameters, "path", variable.group(1), String.class)
                        .put("required", true));
        for (Route.Parameter each : route.parameters())
            parameter(parameters, "query", each.name(), each.type()).put("description", each.description());
        if (!route.open() && !route.method().equals("GET")) {
            parameter(parameters, "header", Call.IDEMPOTENCY_KEY, String.class)
                    .put("description", "A repeat with the same key, within a week, changes nothing.");
        }
        if (route.body() != null)
            content(operation.putObject("requestBody").put("required", true), Route.JSON, route.body());
        ObjectNode responses = operation.putObject("responses");
        Route.Reply reply = route.reply();
        ObjectNode success =
                responses.putObject(Integer.toString(reply.status())).put("description", "Success");
        if (reply.contentType() != null) {
            Class<?> unstructured = reply.contentType().equals(Route.JSON) ? Object.class : String.class;
            content(success, reply.contentType(), reply.type() != null ? reply.type() : unstructured);
        }
        content(
                responses.putObject("default").put("description", "An error"),
                Route.JSON,
                SlurmErrors.areUsedAt(route.path()) ? SlurmErrors.class : Problem.ErrorJson.class);
        return operation;
    }

    private ObjectNode parameter(ArrayNode parameters, String place, String name, Class<?> type) {
        return parameters.addObject().put("name", name).put("in", place).set("schema", schemas.of(Shape.of(type)));
    }

    private void content(ObjectNode message, String contentType, Class<?> type) {
        message.putObject("content").putObject(contentType).set("schema", schemas.of(Shape.of(type)));
    }

    /** Such as {@code postJobsByIdCancel}. */
    private static String name(Route route) {
        return WORD.matcher(route.path().replace(PREFIX, "").replace("{", "by/"))
                .results()
                .map(word -> Character.toUpperCase(word.group().charAt(0))
                        + word.group().substring(1))
                .collect(Collectors.joining("", route.method().toLowerCase(Locale.ROOT), ""));
    }
}
