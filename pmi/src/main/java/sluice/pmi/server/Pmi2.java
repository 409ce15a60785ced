package sluice.pmi.server;

import org.jspecify.annotations.Nullable;

/** Serves one request of PMI-2, as libpmi2 speaks it. */
record Pmi2(Rank rank, Message request) {
    void serve() {
        World world = rank.world;
        switch (request.command()) {
            case "fullinit" ->
                succeed("pmi-version=2;pmi-subversion=0;" + field("rank", rank.number)
                        + field("size", world.layout().size()) + field("appnum", Rank.APPLICATION_NUMBER)
                        + "debugged=FALSE;pmiverbose=FALSE;");
            case "job-getid" -> succeed(field("jobid", world.layout().name()));
            case "kvs-put" -> {
                world.keys().put(rank.scoped(request.key()), request.value());
                succeed("");
            }
            case "kvs-fence" -> world.keys().fence(rank.number, () -> succeed(""));
            case "kvs-get" -> get();
            case "info-getjobattr" -> found(world.jobAttributes().get(request.key()));
            case "info-putnodeattr" -> {
                world.nodeAttributes().put(rank.scoped(request.key()), request.value());
                succeed("");
            }
            case "info-getnodeattr" -> getNodeAttribute();
            case "name-publish" -> name(Names.Verb.PUBLISH, request.get("port", Limits.MAX_VALUE_BYTES));
            case "name-unpublish" -> name(Names.Verb.UNPUBLISH, "");
            case "name-lookup" -> name(Names.Verb.LOOK_UP, "");
            case "ring" -> ring();
            case "spawn", "job-connect", "job-disconnect" -> fail(request.command() + " is not supported");
            case "finalize" -> {
                rank.leave();
                succeed("");
            }
            default -> throw new Violation(Violation.quote(request.command()) + " is not a command of PMI-2");
        }
    }

    private void get() {
        String job = request.get("jobid", "");
        found(rank.get(job.isEmpty() ? rank.world.layout().name() : job, request.key()));
    }

    private void getNodeAttribute() {
        NodeAttributes attributes = rank.world.nodeAttributes();
        String key = rank.scoped(request.key());
        String value = attributes.get(key);
        if (value == null && request.get("wait", "").equalsIgnoreCase("TRUE"))
            attributes.await(rank.number, key, this::found);
        else found(value);
    }

    /** Libraries differ on whether the port comes as "value" or as "port". */
    private void name(Names.Verb verb, String port) {
        rank.world.names().request(rank.number, verb, request.get("name", Limits.MAX_VALUE_BYTES), port, found -> {
            if (found.isEmpty()) fail(verb == Names.Verb.PUBLISH ? "the name is in use" : "the name is not published");
            else if (verb != Names.Verb.LOOK_UP) succeed("");
            else succeed("found=TRUE;" + field("value", found.get()) + field("port", found.get()));
        });
    }

    /** PMIX_Ring: a fence, after which each rank has what its two neighbours offered it. No scoped key starts with a letter. */
    private void ring() {
        KeySpace keys = rank.world.keys();
        int size = rank.world.layout().size();
        String prefix = "ring" + keys.fencesPassed();
        keys.put(
                prefix + "right" + Math.floorMod(rank.number - 1, size),
                request.get("ring-left", Limits.MAX_VALUE_BYTES));
        keys.put(prefix + "left" + (rank.number + 1) % size, request.get("ring-right", Limits.MAX_VALUE_BYTES));
        keys.fence(rank.number, () -> {
            String left = keys.get(prefix + "left" + rank.number);
            String right = keys.get(prefix + "right" + rank.number);
            if (left == null || right == null) fail("a neighbour entered a fence instead");
            else succeed(field("ring-count", rank.number) + field("ring-left", left) + field("ring-right", right));
        });
    }

    private void found(@Nullable String value) {
        succeed(value == null ? "found=FALSE;" : "found=TRUE;" + field("value", value));
    }

    private void succeed(String fields) {
        reply("rc=0;" + fields);
    }

    private void fail(String why) {
        reply("rc=1;" + field("errmsg", why));
    }

    /** A library with threads matches replies to requests by "thrid". */
    private void reply(String fields) {
        String thread =
                request.fields().containsKey("thrid") ? field("thrid", request.get("thrid", Limits.MAX_KEY_BYTES)) : "";
        String body = field("cmd", request.command() + "-response") + thread + fields;
        String length = Integer.toString(body.length());
        rank.send(length + " ".repeat(Framing.LENGTH_CHARACTERS - length.length()) + body);
    }

    private static String field(String name, Object value) {
        return name + "=" + value.toString().replace(";", ";;") + ";";
    }
}
