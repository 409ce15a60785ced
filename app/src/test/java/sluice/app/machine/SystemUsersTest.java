package sluice.app.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.api.Users;
import sluice.model.user.User;

class SystemUsersTest {
    private final Users users = new SystemUsers();

    @Test
    void rootIsFoundByNameAndByNumber() {
        var root = Optional.of(new User(0, "root", 0, "root"));
        assertEquals(root, users.user("root"));
        assertEquals(root, users.user("0"));
        assertEquals(OptionalInt.of(0), users.gid("root"));
    }

    @Test
    void aNumberWithNoEntryIsStillAUser() {
        assertEquals("1234567", users.user("1234567").orElseThrow().name());
        assertEquals(OptionalInt.of(1_234_567), users.gid("1234567"));
    }

    @Test
    void aUserWhomNoGroupListsHasOnlyTheirOwn() {
        assertEquals(Set.of(77), users.groups(new User(1_234_567, "no-such-name", 77, "77")));
    }

    @Test
    void anUnknownNameIsNobody() {
        for (String name : List.of("no-such-name", "", "root\0x", "99999999999", "\uDCFF")) {
            assertEquals(Optional.empty(), users.user(name), name);
            assertEquals(OptionalInt.empty(), users.gid(name), name);
        }
    }
}
