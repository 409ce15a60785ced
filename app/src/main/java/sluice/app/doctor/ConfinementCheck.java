package sluice.app.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import sluice.node.confine.Control;
import sluice.node.confine.Hierarchies;
import sluice.node.confine.Rule;
import sluice.node.hardware.SystemFiles;

/** What holds a job to its memory, its cores and its GPUs, and why. */
final class ConfinementCheck {
    private static final String DELEGATE =
            "For a cgroup of its own, start it with `systemd-run --user --scope -p Delegate=yes"
                    + " sluice up` (as root, without --user), or from a unit with Delegate=yes.";
    private static final String AS_ROOT = "Run the daemon as root, outside a container.";

    private final Hierarchies hierarchies;
    private final Set<Rule> rules;
    private final boolean canDelegate;

    ConfinementCheck(SystemFiles files, String process, Set<Rule> rules) {
        hierarchies = Hierarchies.of(files, process);
        this.rules = rules;
        canDelegate = files.exists("/run/systemd/system") && files.exists("/sys/fs/cgroup/cgroup.controllers");
    }

    List<Diagnosis> all(boolean anyDevice) {
        List<Diagnosis> found = new ArrayList<>();
        found.add(Diagnosis.ok(
                "confinement",
                rules.contains(Rule.ONLY_AS_ASKED)
                        ? "Without a slurm.conf, a job is held to the memory, CPUs and GPUs that it names."
                        : "As slurm.conf and cgroup.conf say."));
        found.add(memory());
        found.add(cores());
        if (anyDevice) found.add(devices());
        found.add(tracking());
        return found;
    }

    private Diagnosis memory() {
        String sampled = "Sampled: a step that is seen over its limit is killed";
        if (rules.contains(Rule.MEMORY)) return enforced("memory", Control.MEMORY, sampled);
        return rules.contains(Rule.SAMPLED_MEMORY)
                ? Diagnosis.ok("memory", sampled + ", since OverMemoryKill is set.")
                : off("memory", "Not enforced", "ConstrainRAMSpace");
    }

    private Diagnosis cores() {
        String affinity = "Held by CPU affinity, which a job can undo";
        if (rules.contains(Rule.CORES)) return enforced("cores", Control.CPUSET, affinity);
        return off("cores", rules.contains(Rule.BINDING) ? affinity : "Not enforced", "ConstrainCores");
    }

    private Diagnosis devices() {
        String variables = "Chosen only by variables, which a job can change";
        return rules.contains(Rule.DEVICES)
                ? enforced("devices", Control.DEVICES, variables)
                : off("devices", variables, "ConstrainDevices");
    }

    private Diagnosis tracking() {
        String signals = "Each step's supervisor follows all its descendants, and signals them";
        Hierarchies.Home home = hierarchies.homes().get(Control.FREEZER);
        return Diagnosis.ok(
                "processes",
                home == null || !rules.contains(Rule.CGROUPS)
                        ? signals + "."
                        : signals + ". A step in a cgroup is also frozen by " + version(home) + ".");
    }

    private Diagnosis enforced(String topic, Control control, String fallback) {
        Hierarchies.Home home = hierarchies.homes().get(control);
        if (home != null)
            return Diagnosis.ok(topic, "Enforced by " + version(home) + ", beneath " + home.folder() + ".");
        return Diagnosis.warning(
                topic,
                fallback + ". There is no cgroup for it, since "
                        + hierarchies.obstacles().get(control) + ".",
                remedy(control));
    }

    private String remedy(Control control) {
        if (!canDelegate || control == Control.DEVICES) return AS_ROOT;
        return control == Control.CPUSET
                ? DELEGATE + " A user gets cpuset only if user@.service has it in its Delegate=."
                : DELEGATE;
    }

    private static Diagnosis off(String topic, String state, String key) {
        return Diagnosis.ok(
                topic, state + ". A cgroup takes TaskPlugin=task/cgroup, and " + key + "=yes in cgroup.conf.");
    }

    private static String version(Hierarchies.Home home) {
        return home.unified() ? "cgroup v2" : "cgroup v1";
    }
}
