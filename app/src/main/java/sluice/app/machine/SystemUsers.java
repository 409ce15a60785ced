package sluice.app.machine;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import sluice.api.Users;
import sluice.model.text.Digits;
import sluice.model.text.Text;
import sluice.model.user.User;

/** Asks the C library, so that users from LDAP and the like are found too. It is linked at the first question. */
@SuppressWarnings("restricted") // Calls into libc; the launcher enables native access.
public final class SystemUsers implements Users {
    /** The largest id that is not "no id". */
    private static final long MAX_ID = 0xFFFF_FFFEL;

    /** As many as Linux lets a process have. */
    private static final int MAX_GROUPS = 65_536;

    private static final int ERANGE = 34;
    private static final int FIRST_BUFFER_BYTES = 4 << 10;

    /** A group's entry holds the names of all its members. */
    private static final int MAX_BUFFER_BYTES = 16 << 20;

    // struct passwd and struct group both begin with two pointers, the first to the name, and then the id.
    private static final int ENTRY_BYTES = 64;
    private static final long ID_OFFSET = 2 * ADDRESS.byteSize();
    private static final long PRIMARY_GROUP_OFFSET = ID_OFFSET + Integer.BYTES;

    /** A user's has the address of its home here, after that of its full name; a group's ends before. */
    private static final long HOME_OFFSET = PRIMARY_GROUP_OFFSET + Integer.BYTES + ADDRESS.byteSize();

    /** {@code primaryGroup} and {@code home} have a meaning only for a user. */
    private record Entry(String name, int id, int primaryGroup, String home) {}

    private static final class Libc {
        static final MethodHandle USER_BY_NAME = link("getpwnam_r", ADDRESS);
        static final MethodHandle USER_BY_ID = link("getpwuid_r", JAVA_INT);
        static final MethodHandle GROUP_BY_NAME = link("getgrnam_r", ADDRESS);
        static final MethodHandle GROUP_BY_ID = link("getgrgid_r", JAVA_INT);

        private static MethodHandle link(String function, MemoryLayout key) {
            return function(function, key, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
        }
    }

    /** Apart from the rest, since a personal cluster never asks. */
    private static final class Memberships {
        static final MethodHandle GROUPS = function("getgrouplist", ADDRESS, JAVA_INT, ADDRESS, ADDRESS);
    }

    private static MethodHandle function(String name, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
    }

    @Override
    public Optional<User> user(String nameOrUid) {
        OptionalInt uid = id(nameOrUid);
        if (uid.isEmpty()) return byName(Libc.USER_BY_NAME, nameOrUid).map(SystemUsers::user);
        int id = uid.getAsInt();
        return Optional.of(
                user(find(Libc.USER_BY_ID, _ -> id).orElse(new Entry(Integer.toUnsignedString(id), id, id, ""))));
    }

    /** Empty for a user who has no entry. */
    public String home(User user) {
        return find(Libc.USER_BY_ID, _ -> user.uid()).map(Entry::home).orElse("");
    }

    @Override
    public OptionalInt gid(String nameOrGid) {
        OptionalInt gid = id(nameOrGid);
        if (gid.isPresent()) return gid;
        return byName(Libc.GROUP_BY_NAME, nameOrGid).stream()
                .mapToInt(Entry::id)
                .findFirst();
    }

    @Override
    public Set<Integer> groups(User user) {
        if (user.name().indexOf('\0') >= 0) return Set.of(user.gid());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocateFrom(JAVA_BYTE, Text.encode(user.name() + '\0'));
            MemorySegment groups = arena.allocate(JAVA_INT, MAX_GROUPS);
            MemorySegment count = arena.allocateFrom(JAVA_INT, MAX_GROUPS);
            Memberships.GROUPS.invoke(name, user.gid(), groups, count);
            return groups.elements(JAVA_INT)
                    .limit(count.get(JAVA_INT, 0))
                    .map(group -> group.get(JAVA_INT, 0))
                    .collect(Collectors.toUnmodifiableSet());
        } catch (Throwable impossible) {
            throw new IllegalStateException("a C function cannot throw", impossible);
        }
    }

    private static User user(Entry entry) {
        int gid = entry.primaryGroup();
        String group = find(Libc.GROUP_BY_ID, _ -> gid).map(Entry::name).orElse(Integer.toUnsignedString(gid));
        return new User(entry.id(), entry.name(), gid, group);
    }

    private static OptionalInt id(String text) {
        long value = Digits.value(text);
        return value == Digits.NOT_A_NUMBER || value > MAX_ID ? OptionalInt.empty() : OptionalInt.of((int) value);
    }

    private static Optional<Entry> byName(MethodHandle function, String name) {
        if (name.indexOf('\0') >= 0) return Optional.empty();
        return find(function, arena -> arena.allocateFrom(JAVA_BYTE, Text.encode(name + '\0')));
    }

    private static Optional<Entry> find(MethodHandle function, Function<Arena, Object> key) {
        for (long size = FIRST_BUFFER_BYTES; size <= MAX_BUFFER_BYTES; size *= 4) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment entry = arena.allocate(ENTRY_BYTES, ADDRESS.byteAlignment());
                MemorySegment found = arena.allocate(ADDRESS);
                if (call(function, key.apply(arena), entry, arena.allocate(size), found) == ERANGE) continue;
                if (found.get(ADDRESS, 0).address() == 0) break;
                MemorySegment home = entry.get(ADDRESS, HOME_OFFSET);
                String name = entry.get(ADDRESS, 0).reinterpret(size).getString(0);
                return Optional.of(new Entry(
                        name,
                        entry.get(JAVA_INT, ID_OFFSET),
                        entry.get(JAVA_INT, PRIMARY_GROUP_OFFSET),
                        home.address() == 0 ? "" : home.reinterpret(size).getString(0)));
            }
        }
        return Optional.empty();
    }

    private static int call(
            MethodHandle function, Object key, MemorySegment entry, MemorySegment buffer, MemorySegment found) {
        try {
            return (int) function.invoke(key, entry, buffer, buffer.byteSize(), found);
        } catch (Throwable impossible) {
            throw new IllegalStateException("a C function cannot throw", impossible);
        }
    }
}
