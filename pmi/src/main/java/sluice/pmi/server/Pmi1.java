package sluice.pmi.server;

/** Serves one request of PMI-1.1, as MPICH and its descendants speak it. */
record Pmi1(Rank rank, Message request) {
    void serve() {
        World world = rank.world;
        switch (request.command()) {
            case "init" -> init();
            case "get_maxes" ->
                succeed(
                        "maxes",
                        " kvsname_max=" + Limits.MAX_NAME_BYTES + " keylen_max=" + Limits.MAX_KEY_BYTES + " vallen_max="
                                + Limits.MAX_VALUE_BYTES);
            case "get_appnum" -> succeed("appnum", " appnum=" + Rank.APPLICATION_NUMBER);
            case "get_universe_size" ->
                succeed("universe_size", " size=" + world.layout().size());
            case "get_my_kvsname" ->
                succeed("my_kvsname", " kvsname=" + world.layout().name());
            case "put" -> put();
            case "get" -> get();
            case "barrier_in" -> world.keys().fence(rank.number, () -> succeed("barrier_out", ""));
            case "publish_name" ->
                name(Names.Verb.PUBLISH, request.get("port", Limits.MAX_VALUE_BYTES), "publish_result");
            case "unpublish_name" -> name(Names.Verb.UNPUBLISH, "", "unpublish_result");
            case "lookup_name" -> name(Names.Verb.LOOK_UP, "", "lookup_result");
            case "spawn" -> refuseSpawn();
            case "finalize" -> {
                rank.leave();
                succeed("finalize_ack", "");
            }
            default -> throw new Violation(Violation.quote(request.command()) + " is not a command of PMI-1");
        }
    }

    private void init() {
        int version = request.number("pmi_version", 1);
        if (version != 1 && version != 2) {
            rank.send("cmd=response_to_init rc=1 pmi_version=2 pmi_subversion=0\n");
            return;
        }
        rank.join();
        succeed(
                "response_to_init",
                version == 1 ? " pmi_version=1 pmi_subversion=1" : " pmi_version=2 pmi_subversion=0");
    }

    private void put() {
        if (!request.get("kvsname").equals(rank.world.layout().name())) {
            fail("put_result", "unknown_kvsname");
            return;
        }
        rank.world.keys().put(rank.scoped(request.key()), request.value());
        succeed("put_result", "");
    }

    private void get() {
        String value = rank.get(request.get("kvsname"), request.key());
        if (value == null) fail("get_result", "key_not_found");
        else succeed("get_result", " value=" + value);
    }

    private void name(Names.Verb verb, String port, String reply) {
        rank.world.names().request(rank.number, verb, request.get("service", Limits.MAX_VALUE_BYTES), port, found -> {
            if (found.isEmpty()) fail(reply, verb == Names.Verb.PUBLISH ? "name_in_use" : "name_not_found");
            else succeed(reply, verb == Names.Verb.LOOK_UP ? " info=ok port=" + found.get() : " info=ok");
        });
    }

    /** There is a request for each program to be spawned, and one reply after the last. */
    private void refuseSpawn() {
        if (request.number("spawnssofar", 1) >= request.number("totspawns", 1))
            fail("spawn_result", "spawn_is_not_supported");
    }

    private void succeed(String reply, String fields) {
        rank.send("cmd=" + reply + " rc=0" + fields + "\n");
    }

    private void fail(String reply, String why) {
        rank.send("cmd=" + reply + " rc=1 msg=" + why + "\n");
    }
}
