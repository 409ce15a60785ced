package sluice.model.config;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.size.Sizes;

/** The keys of slurm.conf and of cgroup.conf that hold a job to what it was given. */
final class ConfinementKeys {
    private static final Pattern PERCENT = Pattern.compile("(\\d{1,6}(?:\\.\\d*)?)%?");

    static final KeyTable<Confinement> TABLE = new KeyTable<Confinement>("")
            .flags("TaskPlugin", ConfinementKeys::plugins)
            .flags(
                    "JobAcctGatherParams",
                    flags -> flags.honour("OverMemoryKill", (c, _) -> c.withOverMemoryKill(true))
                            .needless("DisableGPUAcct NoOverMemoryKill")
                            .unsupported("NoShared UsePss"))
            .honour("MemLimitEnforce", (c, v) -> Values.yes(v) ? c.withOverMemoryKill(true) : c);

    static final KeyTable<Confinement> CGROUP_CONF = new KeyTable<Confinement>("a key of cgroup.conf")
            .honour("ConstrainCores", (c, v) -> c.withCores(Values.yes(v)))
            .honour("ConstrainRAMSpace", (c, v) -> c.withMemory(Values.yes(v)))
            .honour("ConstrainSwapSpace", (c, v) -> c.withSwap(Values.yes(v)))
            .honour("ConstrainDevices", (c, v) -> c.withDevices(Values.yes(v)))
            .honour("AllowedRAMSpace", (c, v) -> c.withAllowedRamPercent(percent(v)))
            .honour("AllowedSwapSpace", (c, v) -> c.withAllowedSwapPercent(percent(v)))
            .honour("MinRAMSpace", (c, v) -> c.withMinRamMiB(Sizes.parseMiB(v)))
            .honour("CgroupPlugin", (c, v) -> v.equalsIgnoreCase("disabled") ? c.withCgroups(false) : c)
            .needless("""
                    AllowedDevicesFile AllowedKmemSpace CgroupAutomount CgroupMountpoint CgroupReleaseAgentDir CgroupSlice
                    ConstrainKmemSpace EnableControllers EnableExtraControllers IgnoreSystemd IgnoreSystemdOnFailure
                    MaxKmemPercent MinKmemSpace SignalChildrenProcesses SystemdTimeout TaskAffinity
                    """)
            .unsupported("MaxRAMPercent=100,100.0 MaxSwapPercent=100,100.0")
            .alwaysUnsupported("MemorySwappiness");

    private ConfinementKeys() {}

    /** Adds what cgroup.conf says. Its constraints count only under task/cgroup. */
    static Confinement readCgroupConf(Confinement before, List<ConfLine> lines, Findings findings) {
        Confinement asked = before;
        for (ConfLine line : lines) {
            findings.at(line.place());
            asked = CGROUP_CONF.read(asked, line.settings(), findings);
        }
        // As in Slurm, swap cannot be limited without memory.
        if (asked.cgroups()) return asked.withMemory(asked.memory() || asked.swap());
        if (!before.cgroups() && (asked.cores() || asked.memory() || asked.swap() || asked.devices())) {
            findings.at(lines.getFirst().place());
            findings.warn(
                    "The Constrain keys have no effect, since TaskPlugin does not name task/cgroup.",
                    "Add TaskPlugin=task/cgroup to slurm.conf to enforce them.");
        }
        return before.withCgroups(false);
    }

    private static KeyTable<Confinement> plugins(KeyTable<Confinement> flags) {
        for (String prefix : List.of("task/", "")) {
            flags.honour(prefix + "cgroup", (c, _) -> c.withCgroups(true))
                    .honour(prefix + "affinity", (c, _) -> c.withAffinity(true));
        }
        return flags.needless("task/none").unsupported("task/cray task/cray_aries");
    }

    private static double percent(String value) {
        Matcher percent = PERCENT.matcher(value);
        if (!percent.matches()) throw Values.notOneOf(value, "a percentage, such as 100 or 101.5");
        return Double.parseDouble(percent.group(1));
    }
}
