package sluice.model.config;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import sluice.model.text.Text;

/** The keys of slurm.conf about users. */
final class AccessKeys {
    static final KeyTable<Access> TABLE = new KeyTable<Access>("")
            .honour("SlurmUser", (a, v) -> a.withAdministrator(v.isEmpty() ? null : v))
            .honour("DisableRootJobs", (a, v) -> a.withDisableRootJobs(Values.yes(v)))
            .honour("PropagateResourceLimits", (a, v) -> a.withPropagatedLimits(limits(v)))
            .honour("PropagateResourceLimitsExcept", (a, v) -> a.withPropagatedLimits(allBut(limits(v))))
            .flags("PrivateData", AccessKeys::privacy);

    private AccessKeys() {}

    private static KeyTable<Access> privacy(KeyTable<Access> flags) {
        for (Access.Private data : Access.Private.values()) {
            String name = data.name().toLowerCase(Locale.ROOT);
            BiFunction<Access, String, Access> hide = (a, _) -> a.withPrivateData(Values.plus(a.privateData(), data));
            flags.honour(name, hide);
            if (name.endsWith("s")) flags.honour(name.substring(0, name.length() - 1), hide);
        }
        return flags.honour("all", (a, _) -> a.withPrivateData(Set.of(Access.Private.values())))
                .needless("cloud event events");
    }

    private static Set<Integer> limits(String value) {
        var limits = new HashSet<Integer>();
        for (String flag : Text.split(value.toUpperCase(Locale.ROOT), ',')) {
            int number = Access.LIMIT_NAMES.indexOf(flag.replaceFirst("^RLIMIT_", ""));
            if (number >= 0) limits.add(number);
            else if (flag.equals("ALL")) limits.addAll(Access.DEFAULTS.propagatedLimits());
            else if (!flag.equals("NONE"))
                throw Values.notOneOf(flag, "ALL, NONE or some of " + String.join(",", Access.LIMIT_NAMES));
        }
        return limits;
    }

    private static Set<Integer> allBut(Set<Integer> limits) {
        var rest = new HashSet<>(Access.DEFAULTS.propagatedLimits());
        rest.removeAll(limits);
        return rest;
    }
}
