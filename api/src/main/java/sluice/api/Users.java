package sluice.api;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import sluice.model.user.User;

/** The machine's users and groups. */
public interface Users {
    /** By name or by number. A number that has no entry is a user too. */
    Optional<User> user(String nameOrUid);

    OptionalInt gid(String nameOrGid);

    /** The user's own gid, and the groups that list the user's name. */
    Set<Integer> groups(User user);
}
