package sluice.cli.request;

import org.jspecify.annotations.Nullable;
import sluice.api.Users;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** --uid and --gid. The controller checks again that only an administrator gives them. */
final class Impersonation {
    private Impersonation() {}

    /** Null if the job is to be the caller's own. */
    static @Nullable User owner(JobRequest request) {
        if (!request.has("uid") && !request.has("gid")) return null;
        Users users = request.context.cluster().users();
        Caller caller = request.context.cluster().caller();
        User named = request.text("uid")
                .map(name -> user(users, name))
                .filter(user -> user.uid() != caller.user().uid())
                .orElse(caller.user());
        User owner =
                request.text("gid").map(name -> inGroup(users, named, name)).orElse(named);
        if (owner.equals(caller.user())) return null;
        if (!caller.administrator()) {
            throw new Refused(
                    Code.ACCESS_DENIED, "Only an administrator may give --uid or --gid.", "Submit it as yourself.");
        }
        if (request.submitter != Submitter.SBATCH) {
            throw new Refused(
                    Code.UNSUPPORTED,
                    "Only sbatch takes another's --uid or --gid: a step runs as whoever starts it.",
                    "Run the command as that user.");
        }
        if (!users.groups(named).contains(owner.gid())) {
            throw Values.invalid("gid", named.name() + " is not in the group " + owner.group() + ".");
        }
        return owner;
    }

    private static User user(Users users, String name) {
        return users.user(name).orElseThrow(() -> Values.invalid("uid", "There is no user " + Excerpt.of(name) + "."));
    }

    private static User inGroup(Users users, User user, String name) {
        int gid =
                users.gid(name).orElseThrow(() -> Values.invalid("gid", "There is no group " + Excerpt.of(name) + "."));
        return gid == user.gid() ? user : new User(user.uid(), user.name(), gid, name);
    }
}
