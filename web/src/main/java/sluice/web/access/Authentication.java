package sluice.web.access;

import io.javalin.http.Context;
import java.util.Optional;
import sluice.api.Users;
import sluice.model.text.Excerpt;
import sluice.model.user.User;
import sluice.web.route.Problem;

/** Finds who a request is from. A token names only the uid: the groups, and all rights, are looked up anew. */
public final class Authentication {
    public static final String SLURM_TOKEN = "X-SLURM-USER-TOKEN";

    private static final String SLURM_USER = "X-SLURM-USER-NAME";
    private static final String AUTHORIZATION = "Authorization";
    private static final String COOKIE = "Cookie";
    private static final String BEARER = "Bearer ";

    private final Tokens tokens;
    private final Users users;

    public Authentication(Tokens tokens, Users users) {
        this.tokens = tokens;
        this.users = users;
    }

    /** A user, and the token that showed it. */
    public record Pass(User user, String token) {}

    /** Throws a {@link Problem} if nobody. */
    public Pass of(Context http) {
        String header = http.header(SLURM_TOKEN) != null ? SLURM_TOKEN : AUTHORIZATION;
        String sent = http.header(header);
        if (sent == null) return byCookie(http);
        boolean prefixed = sent.regionMatches(true, 0, BEARER, 0, BEARER.length());
        String token = sent.substring(prefixed ? BEARER.length() : 0).strip();
        Tokens.Claims claims = claims(token, header);
        if (claims.browser() != null) throw denied(header, "A browser's cookie is not a token.");
        String named = http.header(SLURM_USER);
        if (named != null && !named.equals(claims.sun()))
            throw denied(SLURM_USER, "The token is not that of " + Excerpt.of(named) + ".");
        return new Pass(user(claims, header), token);
    }

    /** Whether it has neither expired nor been withdrawn since. */
    public boolean holds(Pass pass) {
        return tokens.read(pass.token())
                .filter(claims -> !tokens.hasExpired(claims))
                .isPresent();
    }

    private Pass byCookie(Context http) {
        String token = http.cookie(Logins.cookieName(http));
        if (token == null) throw denied(AUTHORIZATION, "Send a token, as `Authorization: Bearer TOKEN`.");
        Tokens.Claims claims = claims(token, COOKIE);
        if (!Peers.of(http).equals(claims.browser()))
            throw denied(COOKIE, "The cookie was given to another user's browser.");
        Guard.requireOwnPage(http);
        return new Pass(user(claims, COOKIE), token);
    }

    private Tokens.Claims claims(String token, String header) {
        Tokens.Claims claims = tokens.read(token)
                .orElseThrow(() -> denied(header, "The token is not this server's, or has been withdrawn."));
        if (tokens.hasExpired(claims)) throw denied(header, "The token has expired.");
        return claims;
    }

    /** A uid may have been given to somebody else since. */
    private User user(Tokens.Claims claims, String header) {
        Optional<User> user = users.user(Integer.toUnsignedString(claims.uid()));
        return user.filter(known -> known.name().equals(claims.sun()))
                .orElseThrow(() -> denied(header, "The token's user no longer exists."));
    }

    private static Problem denied(String header, String cause) {
        String remedy = header.equals(COOKIE)
                ? " `sluice dashboard` prints a new link."
                : " `sluice dashboard --env` prints a new one.";
        return new Problem(401, "UNAUTHENTICATED", header, cause + remedy);
    }
}
