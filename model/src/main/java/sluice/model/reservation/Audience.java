package sluice.model.reservation;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collection;
import java.util.List;

/**
 * Who may use a reservation. A job must pass each list that is not empty. A list whose names begin with a minus admits
 * all the others.
 */
@RecordBuilder
public record Audience(List<String> users, List<String> groups, List<String> accounts) implements AudienceBuilder.With {
    public static final Audience NOBODY = new Audience(List.of(), List.of(), List.of());

    public Audience {
        users = List.copyOf(users);
        groups = List.copyOf(groups);
        accounts = List.copyOf(accounts);
    }

    /** {@code ownAccounts} is a job's account and those above it. */
    public boolean admits(String user, Collection<String> ownGroups, Collection<String> ownAccounts) {
        return !equals(NOBODY)
                && passes(users, List.of(user))
                && passes(groups, ownGroups)
                && passes(accounts, ownAccounts);
    }

    public static boolean isDenial(String name) {
        return name.startsWith("-");
    }

    private static boolean passes(List<String> list, Collection<String> own) {
        if (list.isEmpty()) return true;
        if (isDenial(list.getFirst())) return own.stream().noneMatch(name -> list.contains("-" + name));
        return own.stream().anyMatch(list::contains);
    }
}
