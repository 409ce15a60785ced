package sluice.model.account;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The limits that are set on an association or a QOS, in a fixed order. */
public record Caps(List<Cap> all) {
    public static final Caps NONE = new Caps(List.of());

    public Caps {
        all = all.stream()
                .sorted(Comparator.comparing(Cap::limit).thenComparing(Cap::tres, Amounts.TRES_ORDER))
                .toList();
    }

    public List<Cap> of(Limit limit) {
        return all.stream().filter(cap -> cap.limit() == limit).toList();
    }

    public boolean has(Limit limit, String tres) {
        return all.stream().anyMatch(cap -> cap.limit() == limit && cap.tres().equals(tres));
    }

    /** With this limit set, or cleared if its value is negative. */
    public Caps with(Cap changed) {
        var next = new ArrayList<>(all);
        next.removeIf(cap -> cap.limit() == changed.limit() && cap.tres().equals(changed.tres()));
        if (changed.value() >= 0) next.add(changed);
        return new Caps(next);
    }

    /** With each of a parent's limits that is not set here. Group limits bind the parent as a whole, and stay with it. */
    Caps inheriting(Caps parent) {
        var next = new ArrayList<>(all);
        for (Cap cap : parent.all) {
            if (cap.limit().scope() != Limit.Scope.GROUP && !has(cap.limit(), cap.tres())) next.add(cap);
        }
        return next.size() == all.size() ? this : new Caps(next);
    }
}
