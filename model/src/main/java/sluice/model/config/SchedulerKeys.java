package sluice.model.config;

import java.time.Duration;
import java.util.List;
import sluice.model.time.Durations;

/** The keys of slurm.conf that decide which job runs where, and which gives way. */
final class SchedulerKeys {
    private static final int MAX_DEPTH = 1_000_000;

    private static final KeyTable<Scheduling> PARAMETERS = new KeyTable<Scheduling>("")
            .honour("bf_max_job_test", (s, v) -> s.withDepth(Values.number(v, 1, MAX_DEPTH)))
            .honour("bf_window", (s, v) -> s.withWindow(Duration.ofMinutes(Values.number(v, 1, Integer.MAX_VALUE))))
            .honour("enable_user_top", (s, _) -> s.withUserTop(true))
            .honour("max_switch_wait", (s, v) -> s.withMaxSwitchWait(Values.seconds(v)))
            .needless("""
                    allow_zero_lic batch_sched_delay bb_array_stage_cnt bf_busy_nodes bf_continue bf_hetjob_immediate
                    bf_hetjob_prio bf_interval bf_job_part_count_reserve bf_licenses bf_max_job_array_resv
                    bf_max_job_assoc bf_max_job_part bf_max_job_start bf_max_job_user bf_max_job_user_part bf_max_time
                    bf_node_space_size bf_one_resv_per_job bf_resolution bf_running_job_reserve bf_topopt_enable
                    bf_window_linear bf_yield_interval bf_yield_rpc_cnt bf_yield_sleep build_queue_timeout
                    correspond_after_task_cnt default_queue_depth defer defer_batch delay_boot disable_hetjob_steps
                    disable_job_shrink enable_hetjob_steps enable_job_state_cache Ignore_NUMA
                    interval max_depend_depth max_job_bf max_rpc_cnt max_sched_time max_script_size max_submit_line_size
                    no_backup_scheduling no_env_cache partition_job_depth reduce_completing_frag requeue_setup_env_fail
                    salloc_wait_nodes sbatch_wait_nodes sched_interval sched_max_job_start sched_min_interval
                    step_retry_count step_retry_time whole_hetjob
                    """)
            .unsupported("""
                    assoc_limit_continue assoc_limit_stop bf_min_age_reserve bf_min_prio_reserve default_gbytes
                    disable_user_top extra_constraints ignore_prefer_validation max_array_tasks
                    pack_serial_at_end preempt_reorder_count preempt_strict_order preempt_youngest_first requeue_delay
                    spec_cores_first time_min_as_soft_limit
                    """);

    private static final KeyTable<Preemption> PREEMPTION = new KeyTable<Preemption>("")
            .honour(
                    "PreemptParameters",
                    (p, v) -> p.withSendsUserSignal(Values.flags(v).contains("send_user_signal")))
            .honour("PreemptType", (p, v) -> p.withType(Values.plugin("PreemptType", Preemption.Type.class, v)))
            .honour(
                    "PreemptMode",
                    (p, v) -> p.withMode(mode(v)).withGang(Values.flags(v).contains("gang")))
            .honour(
                    "PreemptExemptTime",
                    (p, v) -> p.withExemptTime(Values.isUnlimited(v) ? Duration.ZERO : Durations.parse(v)))
            .honour("SchedulerTimeSlice", (p, v) -> p.withTimeSlice(Duration.ofSeconds(Values.number(v, 1, 65_533))));

    private static final KeyTable<Scheduling> PLANNING = new KeyTable<Scheduling>("")
            .honour("SchedulerPolicy", (s, v) -> s.withPolicy(Values.choice(Scheduling.Policy.class, v)))
            .honour("ResvOverRun", (s, v) -> s.withReservationOverRun(Durations.parse(v)));

    static final KeyTable<ClusterConfig> TABLE = new KeyTable<ClusterConfig>("")
            .honour(
                    "SchedulerType",
                    (c, v) -> c.withBackfill(Values.plugin("SchedulerType", Scheduler.class, v) == Scheduler.BACKFILL))
            .honour(
                    "SelectType",
                    (c, v) -> c.withWholeNodes(Values.plugin("SelectType", Selector.class, v) == Selector.LINEAR))
            .flags("SelectTypeParameters", SchedulerKeys::selection)
            .flags(
                    "DependencyParameters",
                    flags -> dependencies(flags).needless("disable_remote_singleton max_depend_depth"))
            // kill_invalid_depend lived here before DependencyParameters.
            .flags(
                    "SchedulerParameters",
                    flags -> dependencies(flags)
                            .honour(
                                    "nohold_on_prolog_fail",
                                    (c, _) -> c.withHooks(c.hooks().withHoldAfterPrologFailure(false)))
                            .part(PARAMETERS, ClusterConfig::scheduling, ClusterConfig::withScheduling))
            // It says whether topology.conf is read.
            .honour("TopologyPlugin", (c, v) -> {
                var _ = Values.plugin("TopologyPlugin", TopologyPlugin.class, v);
                return c;
            })
            .part(PLANNING, ClusterConfig::scheduling, ClusterConfig::withScheduling)
            .part(PREEMPTION, ClusterConfig::preemption, ClusterConfig::withPreemption);

    private enum Scheduler {
        BACKFILL,
        BUILTIN
    }

    private enum Selector {
        CONS_TRES,
        CONS_RES,
        LINEAR
    }

    private enum TopologyPlugin {
        NONE,
        DEFAULT,
        FLAT,
        TREE
    }

    private SchedulerKeys() {}

    /** The mode in a list that may also have GANG, and the modifiers that only a QOS can use. */
    static Preemption.Mode mode(String value) {
        List<String> modes = Values.flags(value).stream()
                .filter(flag -> !flag.matches("gang|within|priority"))
                .toList();
        if (modes.size() > 1)
            throw Values.notOneOf(value, "one of OFF, CANCEL, REQUEUE and SUSPEND, with or without GANG");
        if (modes.isEmpty()) return Preemption.Mode.OFF;
        return switch (modes.getFirst()) {
            case "checkpoint" -> throw KeyTable.notSupported("PreemptMode=" + value);
            case "cluster" -> Preemption.Mode.OFF;
            case "on" -> Preemption.Mode.SUSPEND;
            default -> Values.choice(Preemption.Mode.class, modes.getFirst());
        };
    }

    private static KeyTable<ClusterConfig> dependencies(KeyTable<ClusterConfig> flags) {
        return flags.honour("kill_invalid_depend", (c, _) -> c.withKillInvalidDependencies(true));
    }

    private static KeyTable<ClusterConfig> selection(KeyTable<ClusterConfig> flags) {
        for (String unit : List.of("CR_CPU", "CR_Core")) {
            flags.honour(unit, (c, _) -> c.withMemoryConsumable(false))
                    .honour(unit + "_Memory", (c, _) -> c.withMemoryConsumable(true));
        }
        return flags.honour("CR_Memory", (c, _) -> c.withMemoryConsumable(true))
                .needless("CR_CORE_DEFAULT_DIST_BLOCK")
                .unsupported("""
                        CR_Socket CR_Socket_Memory CR_LLN CR_ONE_TASK_PER_CORE CR_Pack_Nodes ENFORCE_BINDING_GRES
                        LL_SHARED_GRES MULTIPLE_SHARING_GRES_PJ ONE_TASK_PER_SHARING_GRES OTHER_CONS_RES OTHER_CONS_TRES
                        """);
    }
}
