package sluice.model.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.hostlist.HostList;
import sluice.model.text.Text;

/** The keys of slurm.conf for power saving. */
final class PowerKeys {
    /** A list of nodes, and how many of them if not all. The comma inside brackets does not end it. */
    private static final Pattern SPARED = Pattern.compile("([^:]+)(?::(\\d+)(?:,|$))?");

    /** For the cluster, and for a partition. */
    static final KeyTable<PowerTimes> TIMES = new KeyTable<PowerTimes>("")
            .honour(
                    "SuspendTime",
                    (t, v) -> t.withSuspendTime(v.equalsIgnoreCase("NONE") ? Power.NEVER : Values.seconds(v)))
            .honour("SuspendTimeout", (t, v) -> t.withSuspendTimeout(Values.seconds(v)))
            .honour("ResumeTimeout", (t, v) -> t.withResumeTimeout(Values.seconds(v)));

    static final KeyTable<Power> TABLE = new KeyTable<Power>("")
            .honour("SuspendProgram", (p, v) -> p.withSuspendProgram(Values.program(v)))
            .honour("ResumeProgram", (p, v) -> p.withResumeProgram(Values.program(v)))
            .honour("ResumeFailProgram", (p, v) -> p.withResumeFailProgram(Values.program(v)))
            .honour("SuspendRate", (p, v) -> p.withSuspendRate(Values.number(v)))
            .honour("ResumeRate", (p, v) -> p.withResumeRate(Values.number(v)))
            .honour("SuspendExcNodes", (p, v) -> p.withSparedNodes(spared(v)))
            .honour("SuspendExcParts", (p, v) -> p.withSparedPartitions(Set.copyOf(Text.split(v, ','))))
            .honour(
                    "SuspendExcStates",
                    (p, v) -> p.withSparedStates(Set.copyOf(Text.split(v.toUpperCase(Locale.ROOT), ','))))
            .part(TIMES, Power::times, Power::withTimes);

    private PowerKeys() {}

    /** The names may still be those of node sets, so a list without a count spares however many there are. */
    private static List<Power.Spared> spared(String value) {
        var spared = new ArrayList<Power.Spared>();
        Matcher item = SPARED.matcher(value);
        for (int at = 0; at < value.length(); at = item.end()) {
            if (!item.region(at, value.length()).lookingAt())
                throw Values.notOneOf(value, "nodes, as in n[1-8]:2,login");
            int count = item.group(2) == null ? Integer.MAX_VALUE : Values.number(item.group(2));
            spared.add(new Power.Spared(HostList.expand(item.group(1)), count));
        }
        return spared;
    }
}
