package sluice.api;

import java.util.Optional;
import java.util.OptionalInt;
import sluice.model.user.User;

/** The machine's users and groups. */
public interface Users {
    /** By name or by number. A number that has no entry is a user too. */
    Optional<User> user(String nameOrUid);

    OptionalInt gid(String nameOrGid);
}
