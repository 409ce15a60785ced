package sluice.node;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import sluice.api.Users;
import sluice.model.user.User;

/** A node's user database, in which bob is also in the group lab. */
final class KnownUsers implements Users {
    static final User BOB = new User(61001, "bob", 61001, "bob");
    static final User EVE = new User(61002, "eve", 61002, "eve");

    @Override
    public Optional<User> user(String uid) {
        int number = Integer.parseInt(uid);
        return Stream.of(BOB, EVE, new User(number, uid, number, uid))
                .filter(user -> user.uid() == number)
                .findFirst();
    }

    @Override
    public OptionalInt gid(String nameOrGid) {
        return OptionalInt.empty();
    }

    @Override
    public Set<Integer> groups(User user) {
        return user.equals(BOB) ? Set.of(BOB.gid(), 61100) : Set.of(user.gid());
    }
}
