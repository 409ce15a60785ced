package sluice.api;

import java.time.Instant;
import java.util.UUID;

/** Ids for the requests that no client names. They begin with the time, by which the store drops old ones. */
public final class RequestIds {
    private RequestIds() {}

    public static String fresh(Instant now) {
        return named(now, UUID.randomUUID().toString());
    }

    public static String named(Instant now, String name) {
        return "%012x%s".formatted(now.toEpochMilli(), name);
    }
}
