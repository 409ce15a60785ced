package sluice.web;

import io.javalin.http.Context;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.FairPool;
import sluice.model.refusal.Code;
import sluice.web.access.Authentication;
import sluice.web.route.Call;
import sluice.web.route.Problem;
import sluice.web.route.Route;
import sluice.web.route.Visit;

/** Brings a request to its route's handler: as its token's user, and within that user's share of the server. */
final class Dispatch {
    /** Open streams count too. One user gets at most half, as of {@link #MAX_BODY_BYTES}. */
    private static final int MAX_REQUESTS = 2048;

    private static final long MAX_BODY_BYTES = 4L * Call.MAX_BODY_BYTES;

    private final Backend.Sessions sessions;
    private final Authentication authentication;
    private final FairPool requests = new FairPool(MAX_REQUESTS);
    private final FairPool bodies = new FairPool(MAX_BODY_BYTES);
    private volatile boolean stopping;

    Dispatch(Backend backend) {
        sessions = backend.sessions();
        authentication = new Authentication(backend.tokens(), backend.users());
    }

    void serve(Route route, Context http) throws IOException {
        if (route.open()) {
            run(route, http, null);
            return;
        }
        try (var visit = new Admitted(authentication.of(http))) {
            run(route, http, visit);
        }
    }

    void stop() {
        stopping = true;
    }

    private static void run(Route route, Context http, @Nullable Visit visit) throws IOException {
        var call = new Call(http, route, visit);
        http.status(route.reply().status());
        String type = route.reply().contentType();
        if (type != null) http.contentType(type);
        route.handler().handle(call);
    }

    private final class Admitted implements Visit, AutoCloseable {
        private final Authentication.Pass pass;
        private long reserved;

        Admitted(Authentication.Pass pass) {
            this.pass = pass;
            take(requests, 1, "requests and streams");
        }

        @Override
        public Cluster cluster(String requestId) {
            return sessions.open(pass.user(), requestId);
        }

        @Override
        public boolean lasts() {
            return !stopping && authentication.holds(pass);
        }

        @Override
        public void reserve(long bytes) {
            take(bodies, bytes, "room for bodies");
            reserved += bytes;
        }

        @Override
        public void close() {
            requests.giveBack(pass.user().uid(), 1);
            bodies.giveBack(pass.user().uid(), reserved);
        }

        private void take(FairPool pool, long amount, String what) {
            if (pool.take(pass.user().uid(), amount)) return;
            throw new Problem(
                    429,
                    Code.OVER_LIMIT.name(),
                    null,
                    "You have your share of this server's " + what + ". Let some requests end first.");
        }
    }
}
