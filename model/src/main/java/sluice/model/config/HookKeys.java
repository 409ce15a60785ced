package sluice.model.config;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The keys of slurm.conf that name the site's programs. */
final class HookKeys {
    /** These add to what earlier lines gave; of any other key the last counts. */
    static final Set<String> REPEATABLE = Set.of("Prolog", "Epilog", "PrologSlurmctld", "EpilogSlurmctld");

    /** PrologTimeout and EpilogTimeout win over it, wherever they stand. */
    static final String BOTH_TIMEOUTS = "PrologEpilogTimeout";

    /** Slurm takes this and more for "not set". */
    private static final int UNSET_SECONDS = 65_534;

    private static final KeyTable<HealthCheck> HEALTH = new KeyTable<HealthCheck>("")
            .honour("HealthCheckProgram", (h, v) -> h.withProgram(Values.program(v)))
            .honour("HealthCheckInterval", (h, v) -> h.withInterval(Values.seconds(v)))
            .flags(
                    "HealthCheckNodeState",
                    flags -> flags.honour("ANY", (h, _) -> h.withStates(Set.of(HealthCheck.State.values())))
                            .honour("ALLOC", (h, _) -> also(h, HealthCheck.State.ALLOC))
                            .honour("IDLE", (h, _) -> also(h, HealthCheck.State.IDLE))
                            .honour("NONDRAINED_IDLE", (h, _) -> also(h, HealthCheck.State.IDLE))
                            .honour("MIXED", (h, _) -> also(h, HealthCheck.State.MIXED))
                            .honour("CYCLE", (h, _) -> h.withStaggered(true))
                            .unsupported("START_ONLY REBOOT_ONLY"));

    private static final KeyTable<JobCompletion> COMPLETION = new KeyTable<JobCompletion>("")
            .honour("JobCompType", (c, v) -> c.withType(Values.plugin("JobCompType", JobCompletion.Type.class, v)))
            .honour("JobCompLoc", (c, v) -> v.isEmpty() ? c : c.withLocation(v));

    static final KeyTable<Hooks> TABLE = new KeyTable<Hooks>("")
            .honour("Prolog", (h, v) -> h.withPrologs(plus(h.prologs(), v)))
            .honour("Epilog", (h, v) -> h.withEpilogs(plus(h.epilogs(), v)))
            .honour("PrologSlurmctld", (h, v) -> h.withControllerPrologs(plus(h.controllerPrologs(), v)))
            .honour("EpilogSlurmctld", (h, v) -> h.withControllerEpilogs(plus(h.controllerEpilogs(), v)))
            .honour("TaskProlog", (h, v) -> h.withTaskProlog(Values.program(v)))
            .honour("TaskEpilog", (h, v) -> h.withTaskEpilog(Values.program(v)))
            .honour(BOTH_TIMEOUTS, (h, v) -> h.withPrologTimeout(limit(v)).withEpilogTimeout(limit(v)))
            .honour("PrologTimeout", (h, v) -> h.withPrologTimeout(limit(v)))
            .honour("EpilogTimeout", (h, v) -> h.withEpilogTimeout(limit(v)))
            .honour("UnkillableStepProgram", (h, v) -> h.withUnkillableProgram(Values.program(v)))
            .honour("UnkillableStepTimeout", HookKeys::unkillable)
            .flags(
                    "PrologFlags",
                    flags -> flags.needless("Alloc Contain DeferBatch NoHold")
                            .unsupported("ForceRequeueOnFail RunInJob Serial X11"))
            .part(HEALTH, Hooks::healthCheck, Hooks::withHealthCheck)
            .part(COMPLETION, Hooks::completion, Hooks::withCompletion);

    private HookKeys() {}

    private static HealthCheck also(HealthCheck check, HealthCheck.State state) {
        return check.withStates(Values.plus(check.states(), state));
    }

    private static List<String> plus(List<String> programs, String value) {
        return Stream.concat(programs.stream(), Stream.ofNullable(Values.program(value)))
                .distinct()
                .toList();
    }

    private static Duration limit(String value) {
        int seconds = Values.number(value);
        return seconds == 0 ? Hooks.DEFAULT_TIMEOUT : Duration.ofSeconds(Math.min(seconds, UNSET_SECONDS));
    }

    private static Hooks unkillable(Hooks hooks, String value) {
        Duration timeout = Values.seconds(value);
        return timeout.isZero() ? hooks : hooks.withUnkillableTimeout(timeout);
    }
}
