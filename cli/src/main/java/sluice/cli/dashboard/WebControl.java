package sluice.cli.dashboard;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** The web server of the daemon that runs a command. Methods may be called from any thread, and throw {@code Refused}. */
public interface WebControl {
    /** Returns once it answers. Without a wish it listens as it last did, or else on loopback. */
    Address turnOn(Caller by, @Nullable Wish wish);

    void turnOff(Caller by);

    /** A link that logs the user in for so long. The server must be on. */
    String loginLink(User user, Duration lifetime);

    /** Whether or not the server is on. */
    Token token(User user, Duration lifetime);

    /** Ends the user's tokens, logins and links. */
    void revoke(User user);

    /** The same, for every user. */
    void revokeAll(Caller by);

    /**
     * How it is to listen.
     *
     * @param address HOST:PORT, or null for the same as before
     * @param keyAndCertificates the site's own, as PEM
     */
    record Wish(@Nullable String address, @Nullable String keyAndCertificates) {}

    /** {@code certificate} is the PEM to trust, and {@code fingerprint} its SHA-256; both are null without TLS. */
    record Address(
            String url,
            @Nullable String certificate,
            @Nullable String fingerprint) {}

    record Token(String text, Instant expires) {}
}
