package sluice.cli.scontrol;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import sluice.cli.command.Exit;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.time.Lifetimes;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** {@code scontrol token}: one for this machine's web server, which need not be on yet. */
final class IssueToken {
    private static final Duration USUAL_LIFETIME = Duration.ofMinutes(30);

    private IssueToken() {}

    static void run(Session session, List<String> words) {
        User user = session.cluster().caller().user();
        Duration lifetime = USUAL_LIFETIME;
        for (String word : words) {
            Setting setting = Setting.of(word);
            switch (setting.key().toLowerCase(Locale.ROOT)) {
                case "lifespan" -> lifetime = lifetime(setting.value());
                case "username" -> user = named(session, setting.value());
                default ->
                    throw Exit.error(1, "Invalid option: " + word)
                            .explained("It takes lifespan=SECONDS and username=NAME.");
            }
        }
        session.println(
                "SLURM_JWT=" + session.context.web().token(user, lifetime).text());
    }

    /** Every token expires, so the longest stands in for one that would not. */
    private static Duration lifetime(String text) {
        if (text.equalsIgnoreCase("infinite") || text.equalsIgnoreCase("unlimited")) return Lifetimes.LONGEST;
        long seconds = Digits.value(text);
        if (seconds > 0) return Duration.ofSeconds(Math.min(seconds, Lifetimes.LONGEST.toSeconds()));
        throw new Refused(Code.BAD_VALUE, Excerpt.of(text) + " is not a lifespan.", "Give it in seconds.");
    }

    /** The rule is that of sbatch --uid. */
    private static User named(Session session, String name) {
        Caller caller = session.cluster().caller();
        User user = session.cluster()
                .users()
                .user(name)
                .orElseThrow(() -> new Refused(Code.INVALID_USER, "There is no user " + Excerpt.of(name) + ".", ""));
        if (user.uid() == caller.user().uid() || (caller.administrator() && user.uid() != 0)) return user;
        throw new Refused(
                Code.ACCESS_DENIED, "Only an administrator gets another's token, and only root that of root.", "");
    }
}
