package sluice.cli.scontrol;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.SlurmVersion;
import sluice.cli.table.Viewing;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Liveness;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.gres.Licence;
import sluice.model.reservation.Reservation;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/** What scontrol shows of the cluster as a whole: its configuration, its licences and its controller. */
final class ShowCluster {
    private static final int KEY_WIDTH = 23;

    /** Keys that tools read to learn how a Slurm behaves, with the values under which it behaves as Sluice does. */
    private static final Map<String, String> BEHAVIOUR = Map.of(
            "AccountingStorageEnforce", "none",
            "AccountingStorageType", "accounting_storage/slurmdbd",
            "AccountingStoreFlags", "job_comment,job_env,job_extra,job_script",
            "JobFileAppend", "0",
            "KillOnBadExit", "0",
            "PrivateData", "none",
            "PropagateResourceLimits", "ALL",
            "SLURM_VERSION", SlurmVersion.RELEASE);

    private ShowCluster() {}

    /** The file's own keys, overridden by the values that are in force. With {@code key}, that one alone. */
    static void config(Session session, @Nullable String key) {
        Viewing viewing = session.viewing();
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(BEHAVIOUR);
        values.putAll(viewing.config().settings());
        values.keySet().removeIf(name -> name.matches("(?i)(Def|Max)MemPer.*|.*Pass(word)?"));
        values.putAll(inForce(viewing.config()));
        session.println("Configuration data as of " + viewing.time(viewing.now(), ""));
        values.forEach((name, value) -> {
            if (key == null || name.equalsIgnoreCase(key))
                session.println(name + " ".repeat(Math.max(0, KEY_WIDTH - name.length())) + " = " + value);
        });
        session.println("");
        ping(session);
    }

    private static Map<String, String> inForce(ClusterConfig config) {
        Map<String, String> values = new HashMap<>();
        values.put(
                "AccountingStorageTRES",
                "cpu,mem,energy,node,billing,fs/disk,vmem,pages"
                        + config.gresTypes().stream()
                                .map(name -> ",gres/" + name)
                                .collect(Collectors.joining()));
        values.put("ClusterName", config.name());
        values.put(ShowNodes.memoryKey("Def", config.defaultMemory()), ShowNodes.memoryValue(config.defaultMemory()));
        values.put(ShowNodes.memoryKey("Max", config.maxMemory()), ShowNodes.memoryValue(config.maxMemory()));
        values.put("DependencyParameters", config.killInvalidDependencies() ? "kill_invalid_depend" : "(null)");
        values.put("EnforcePartLimits", config.enforcePartitionLimits() ? "ALL" : "NO");
        values.put("FirstJobId", Integer.toString(config.firstJobId()));
        values.put("GresTypes", listOrNull(config.gresTypes()));
        values.put(
                "JobAcctGatherFrequency",
                Long.toString(config.samplingInterval().toSeconds()));
        values.put("JobRequeue", config.requeueByDefault() ? "1" : "0");
        values.put("MpiDefault", config.mpiDefault().word());
        values.put("KillWait", config.killWait().toSeconds() + " sec");
        values.put("Licenses", listOrNull(config.licences()));
        values.put("MailProg", Objects.toString(config.mailProgram(), "(null)"));
        values.put("MaxArraySize", Integer.toString(config.maxArraySize()));
        values.put("MaxJobCount", Integer.toString(config.maxJobCount()));
        values.put("MinJobAge", config.minJobAge().toSeconds() + " sec");
        values.put(
                "OverTimeLimit",
                config.overTimeLimit().equals(TimeLimit.UNLIMITED.duration())
                        ? "UNLIMITED"
                        : config.overTimeLimit().toMinutes() + " min");
        values.put("PreemptExemptTime", Durations.padded(config.preemption().exemptTime()));
        values.put("PreemptMode", config.preemption().describe(Partition.named("")));
        values.put("PreemptType", "preempt/" + lowerCase(config.preemption().type()));
        values.put(
                "PriorityType",
                config.settings()
                        .getOrDefault(
                                "PriorityType",
                                config.priority().isWeighted() ? "priority/multifactor" : "priority/basic"));
        values.put(
                "ReturnToService",
                Integer.toString(List.of(Liveness.Return.values())
                        .indexOf(config.liveness().returnToService())));
        values.put("SchedulerPolicy", lowerCase(config.scheduling().policy()));
        values.put("SchedulerTimeSlice", config.preemption().timeSlice().toSeconds() + " sec");
        values.put("SlurmdTimeout", config.liveness().timeout().toSeconds() + " sec");
        values.put("UnkillableStepTimeout", config.hooks().unkillableTimeout().toSeconds() + " sec");
        values.put("SchedulerType", config.backfill() ? "sched/backfill" : "sched/builtin");
        values.put("SelectType", config.wholeNodes() ? "select/linear" : "select/cons_tres");
        values.put(
                "SelectTypeParameters",
                config.settings()
                        .getOrDefault("SelectTypeParameters", config.memoryConsumable() ? "CR_CPU_Memory" : "CR_CPU")
                        .toUpperCase(Locale.ROOT));
        return values;
    }

    private static String lowerCase(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    private static String listOrNull(Collection<?> items) {
        return items.isEmpty() ? "(null)" : items.stream().map(Object::toString).collect(Collectors.joining(","));
    }

    /** The command runs inside the controller's process, so getting this far is the answer. */
    static void ping(Session session) {
        String host = session.context.invocation().host();
        if (session.json) session.document().ping(host);
        else session.println("Slurmctld(primary) at " + host + " is UP");
    }

    static void daemons(Session session) {
        boolean runsNodes = session.cluster().config().nodes().stream().anyMatch(NodeConfig::isLoopback);
        session.println(runsNodes ? "slurmctld slurmd" : "slurmctld");
    }

    static void licences(Session session, @Nullable String name) {
        List<Licence> licences = session.cluster().config().licences();
        if (licences.isEmpty() && !session.json) {
            session.nothingToShow("No licenses configured in Slurm.");
            return;
        }
        Map<String, Integer> used = session.cluster().queue().stream()
                .filter(view -> view.job().run() != null)
                .flatMap(view -> view.job().spec().resources().licences().stream())
                .collect(Collectors.toMap(Licence::name, Licence::count, Integer::sum));
        List<Licence> shown = licences.stream()
                .filter(licence -> name == null || licence.name().equals(name))
                .toList();
        if (shown.isEmpty() && name != null) session.notFound("License " + name);
        if (session.json) {
            session.document().licences(shown, licence -> used.getOrDefault(licence.name(), 0));
            return;
        }
        Map<String, Integer> reserved = session.cluster().reservations().stream()
                .filter(Reservation::begun)
                .flatMap(reservation -> reservation.licences().stream())
                .collect(Collectors.toMap(Licence::name, Licence::count, Integer::sum));
        for (Licence licence : shown) {
            int taken = used.getOrDefault(licence.name(), 0);
            session.println("LicenseName=" + licence.name() + (session.oneLine ? " " : "\n    ") + "Total="
                    + licence.count() + " Used=" + taken + " Free=" + Math.max(0, licence.count() - taken)
                    + " Reserved=" + reserved.getOrDefault(licence.name(), 0) + " Remote=no");
        }
    }
}
