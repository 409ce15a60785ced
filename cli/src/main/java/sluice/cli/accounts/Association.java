package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import sluice.api.Cluster;
import sluice.model.user.Caller;

/** An account, or with {@code user} a user's place in one. Every user has the account of their own name. */
record Association(String cluster, String account, String user, boolean administrator) {
    static final String ROOT = "root";

    /** Those of root, the caller, whoever has a job in the queue, and any of {@code alsoOf} whom the machine knows. */
    static List<Association> list(Cluster cluster, Collection<String> alsoOf) {
        Caller caller = cluster.caller();
        var names = new TreeSet<String>(
                Comparator.comparing((String name) -> !name.equals(ROOT)).thenComparing(Comparator.naturalOrder()));
        names.add(ROOT);
        names.add(caller.user().name());
        cluster.queue().forEach(view -> names.add(view.job().owner().name()));
        alsoOf.forEach(name -> cluster.users().user(name).ifPresent(user -> names.add(user.name())));
        String clusterName = cluster.config().name();
        var all = new ArrayList<Association>();
        for (String name : names) {
            boolean administrator = name.equals(ROOT)
                    || (caller.administrator() && name.equals(caller.user().name()));
            all.add(new Association(clusterName, name, "", false));
            all.add(new Association(clusterName, name, name, administrator));
        }
        return all;
    }

    /** An empty list allows all. */
    static boolean among(Collection<String> names, String name) {
        return names.isEmpty() || names.stream().anyMatch(name::equalsIgnoreCase);
    }

    boolean isAccount() {
        return user.isEmpty();
    }

    boolean isRootAccount() {
        return isAccount() && account.equals(ROOT);
    }

    /** How far it is below the root account. */
    int depth() {
        return (account.equals(ROOT) ? 0 : 1) + (isAccount() ? 0 : 1);
    }
}
