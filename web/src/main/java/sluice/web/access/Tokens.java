package sluice.web.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import sluice.model.user.User;
import sluice.web.route.Json;

/**
 * Makes and checks tokens: JWTs signed with HS256, of which no list is kept. Nothing of a token is parsed before its
 * signature has been checked, and it has no say in the algorithm. Safe across threads.
 */
public final class Tokens {
    private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();
    private static final String HEADER =
            ENCODER.encodeToString("{\"alg\":\"HS256\",\"typ\":\"JWT\"}".getBytes(US_ASCII));

    private final Secrets secrets;
    private final InstantSource clock;

    public record Issued(String text, Instant expires) {}

    /**
     * @param sun the user's name, under the claim that Slurm has for it
     * @param generation how often the user's tokens had been withdrawn
     * @param browser set for a cookie, to whoever may present it: see {@link Peers}
     */
    record Claims(
            String sun,
            int uid,
            long iat,
            long exp,
            long generation,
            @Nullable String browser) {}

    public Tokens(Secrets secrets, InstantSource clock) {
        this.secrets = secrets;
        this.clock = clock;
    }

    public Issued issue(User user, Duration lifetime) {
        return issue(user, lifetime, null);
    }

    Issued issue(User user, Duration lifetime, @Nullable String browser) {
        long now = clock.instant().getEpochSecond();
        var claims =
                new Claims(user.name(), user.uid(), now, now + lifetime.toSeconds(), generation(user.uid()), browser);
        String signed = HEADER + "." + ENCODER.encodeToString(Json.MAPPER.writeValueAsBytes(claims));
        return new Issued(signed + "." + signature(signed), Instant.ofEpochSecond(claims.exp()));
    }

    /** Empty if it was not signed with today's key. */
    Optional<Claims> read(String token) {
        int end = token.lastIndexOf('.');
        if (end <= HEADER.length()
                || !MessageDigest.isEqual(
                        signature(token.substring(0, end)).getBytes(US_ASCII),
                        token.substring(end + 1).getBytes(US_ASCII))) return Optional.empty();
        byte[] claims = Base64.getUrlDecoder().decode(token.substring(HEADER.length() + 1, end));
        return Optional.of(Json.MAPPER.readValue(claims, Claims.class))
                .filter(read -> read.generation() == generation(read.uid()));
    }

    boolean hasExpired(Claims claims) {
        return clock.instant().getEpochSecond() >= claims.exp();
    }

    private long generation(int uid) {
        return secrets.generation(uid);
    }

    private String signature(String content) {
        try {
            var mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secrets.key(), mac.getAlgorithm()));
            return ENCODER.encodeToString(mac.doFinal(content.getBytes(US_ASCII)));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
