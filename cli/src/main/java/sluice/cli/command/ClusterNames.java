package sluice.cli.command;

import sluice.model.config.ClusterConfig;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** The value of -M. A daemon knows one cluster; without a slurm.conf, that one stands in for whichever a script names. */
public final class ClusterNames {
    private ClusterNames() {}

    /** For a command that reads or controls: warns if this machine stands in. */
    public static void check(Context context, String names) {
        if (standsIn(context.cluster().config(), names)) {
            context.warn("There is no cluster " + Excerpt.of(names) + " here, so this machine answers for it.");
        }
    }

    /** False if the list holds this cluster's name or {@code all}. A configured cluster refuses other names, in Slurm's words. */
    public static boolean standsIn(ClusterConfig config, String names) {
        if (Text.split(names, ',').stream()
                .anyMatch(name -> name.equalsIgnoreCase("all") || name.equalsIgnoreCase(config.name()))) return false;
        if (config.detected()) return true;
        throw Exit.error(
                        1,
                        "No cluster '" + names + "' known by database.",
                        "'" + names + "' can't be reached now, or it is an invalid entry for --cluster.  "
                                + "Use 'sacctmgr list clusters' to see available clusters.")
                .explained("The only cluster here is " + config.name() + ".");
    }
}
