package sluice.messaging;

import org.jspecify.annotations.Nullable;
import sluice.messaging.transport.Routes;

/**
 * The name of one endpoint, never used again by another. It is no secret.
 *
 * <p>Its text, such as {@code sluice/5d1c0e7a9b3f4a21/shm:8c1f0a52e67b90d4/tcp:10.0.0.7:40213}, is ASCII without spaces,
 * semicolons or equals signs, so that PMI can carry it.
 */
public final class Address {
    /** The most characters in an address's text. */
    public static final int MAX_LENGTH = 512;

    private final Routes routes;

    Address(Routes routes) {
        this.routes = routes;
    }

    /** Reads what {@link #toString} gave. Throws IllegalArgumentException if it is overlong or malformed. */
    public static Address parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "an address has at most %d characters, but this has %d".formatted(MAX_LENGTH, text.length()));
        }
        return new Address(Routes.parse(text));
    }

    Routes routes() {
        return routes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address address && routes.equals(address.routes);
    }

    @Override
    public int hashCode() {
        return routes.hashCode();
    }

    @Override
    public String toString() {
        return routes.text();
    }
}
