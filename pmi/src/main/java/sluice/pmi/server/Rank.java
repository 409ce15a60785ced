package sluice.pmi.server;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * One task's conversation, and what the two versions have in common. A task may run several programs in turn, each from init
 * to finalize. Programs that start between the same two fences share their keys and node attributes, and see no others.
 */
final class Rank {
    /** No rank is started by MPI_Comm_spawn_multiple or the like. */
    static final int APPLICATION_NUMBER = -1;

    final int number;
    final World world;

    private final Framing framing = new Framing();
    private boolean joined;
    private String scope = "";

    Rank(int number, World world) {
        this.number = number;
        this.world = world;
    }

    void receive(byte[] bytes) {
        framing.add(bytes);
        for (Message request = framing.next(); request != null; request = framing.next()) {
            if (request.command().equals("abort")) {
                abort(request);
            } else if (!joined && !request.command().equals("init")) {
                throw new Violation(Violation.quote(request.command()) + " came before init");
            } else if (request.version() == Message.Version.PMI1) {
                new Pmi1(this, request).serve();
            } else {
                new Pmi2(this, request).serve();
            }
        }
    }

    void join() {
        joined = true;
        scope = world.keys().fencesPassed() + ":";
        world.effects().joined(number);
    }

    void leave() {
        joined = false;
        world.effects().finalized(number);
    }

    void send(String text) {
        world.effects().reply(number, text.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** The name under which its program's key is kept. */
    String scoped(String key) {
        return scope + key;
    }

    /** Null for a key that nobody has put, and for any other space than the step's own. */
    @Nullable
    String get(String space, String key) {
        if (!space.equals(world.layout().name())) return null;
        String value = world.keys().get(scoped(key));
        return value != null ? value : world.jobAttributes().get(key);
    }

    /** It has no reply. Only the later libraries give a code in PMI-2. */
    private void abort(Message request) {
        String message = request.get("msg", request.get("message", request.get("error_msg", "")));
        world.effects().abort(number, request.number("exitcode", 1), message.getBytes(StandardCharsets.ISO_8859_1));
    }
}
