package sluice.web.slurmrestd;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** Which of sbatch's options each field of a job's description stands for. sbatch's own rules then judge the values. */
final class JobFields {
    /** Gathers options, each with the field that it came from. */
    interface Options {
        void put(String option, Object value, Value from);
    }

    private static final Map<String, BiConsumer<Value, Options>> BY_NAME = new HashMap<>();

    /** Each is read together with others, by {@link JobDescription}. */
    private static final Set<String> COMBINED = Set.copyOf(words("""
            script argv environment current_working_directory minimum_nodes maximum_nodes minimum_cpus
            kill_warning_signal kill_warning_delay kill_warning_flags"""));

    /** These cannot change the result here, or describe a job that exists. */
    private static final Set<String> IGNORED = Set.copyOf(words("""
            allocation_node_list allocation_node_port reserve_ports power_flags profile network cpu_frequency tres_freq
            delay_boot core_specification thread_specification cluster_constraint wait_all_nodes wait_for_switch
            tasks_per_core tasks_per_socket maximum_cpus hetjob_group end_time"""));

    /** These would. */
    static final Set<String> UNSUPPORTED = Set.copyOf(words("""
            admin_comment batch_features burst_buffer container container_id cpu_binding cpu_binding_flags crontab
            distribution_plane_size immediate job_id mcs_label memory_binding memory_binding_type minimum_boards_per_node
            minimum_sockets_per_board reboot resv_mpi_ports rlimits segment_size selinux_context site_factor
            spank_environment tasks_per_board x11 x11_magic_cookie x11_target_host x11_target_port"""));

    static {
        each("""
                account array clusters comment dependency distribution extra licenses partition prefer qos reservation
                wckey name=job-name account_gather_frequency=acctg-freq constraints=constraint mail_user=mail-user
                standard_input=input standard_output=output standard_error=error user_id=uid group_id=gid
                tres_bind=tres-bind tres_per_node=gres tres_per_task=tres-per-task""", Value::text);
        each("nodes", value -> value.json().isArray() ? String.join("-", value.texts()) : value.text());
        each("contiguous hold overcommit oversubscribe", Value::flag);
        each("required_nodes=nodelist excluded_nodes=exclude", value -> String.join(",", value.texts()));
        each("open_mode=open-mode", value -> String.join(",", value.texts()).toLowerCase(Locale.ROOT));
        each(
                "mail_type=mail-type",
                value -> value.texts().stream().map(JobFields::mailType).collect(Collectors.joining(",")));
        each(
                "tres_per_job=gpus tres_per_socket=gpus-per-socket cpus_per_tres=cpus-per-gpu memory_per_tres=mem-per-gpu",
                JobFields::perGpu);
        numbers("", true, """
                nice priority tasks=ntasks cpus_per_task=cpus-per-task tasks_per_node=ntasks-per-node ntasks_per_tres=ntasks-per-gpu
                sockets_per_node=sockets-per-node threads_per_core=threads-per-core minimum_cpus_per_node=mincpus
                temporary_disk_per_node=tmp required_switches=switches time_minimum=time-min memory_per_cpu=mem-per-cpu""");
        numbers("", false, "memory_per_node=mem time_limit=time");
        numbers("uts", true, "begin_time=begin deadline");
        BY_NAME.put("requeue", (value, options) -> options.put(value.flag() ? "requeue" : "no-requeue", true, value));
        BY_NAME.put("kill_on_node_fail", (value, options) -> options.put("no-kill", !value.flag(), value));
        BY_NAME.put("shared", JobFields::sharing);
        BY_NAME.put("exclusive", JobFields::sharing);
        BY_NAME.put("flags", JobFields::flags);
    }

    private JobFields() {}

    static List<String> names() {
        return Stream.of(BY_NAME.keySet(), COMBINED, IGNORED, UNSUPPORTED)
                .flatMap(Set::stream)
                .toList();
    }

    static void translate(String name, Value value, Options options) {
        BY_NAME.getOrDefault(name, (_, _) -> {}).accept(value, options);
    }

    /** {@code pairs} has {@code FIELD=OPTION}, or one word where they are the same. */
    private static void each(String pairs, Function<Value, Object> reading) {
        rows(pairs)
                .forEach((field, option) ->
                        BY_NAME.put(field, (value, options) -> options.put(option, reading.apply(value), value)));
    }

    private static void numbers(String prefix, boolean zeroIsUnset, String pairs) {
        rows(pairs)
                .forEach((field, option) -> BY_NAME.put(field, (value, options) -> {
                    if (option.equals("time") && value.isInfinite()) options.put(option, "UNLIMITED", value);
                    else
                        value.number().stream()
                                .filter(number -> number != 0 || !zeroIsUnset)
                                .forEach(number -> options.put(option, prefix + number, value));
                }));
    }

    private static Map<String, String> rows(String pairs) {
        return words(pairs).stream()
                .map(pair -> Text.split(pair, '='))
                .collect(Collectors.toMap(List::getFirst, List::getLast));
    }

    private static List<String> words(String text) {
        return Text.split(text.replace('\n', ' '), ' ');
    }

    private static String mailType(String type) {
        return type.replace("TIME=100%", "TIME_LIMIT")
                .replaceFirst("TIME=(\\d+)%", "TIME_LIMIT_$1")
                .replace("DEPENDENCY", "DEPEND");
    }

    /** {@code gres/gpu:a100=2} as {@code a100:2}. */
    private static String perGpu(Value value) {
        return value.texts().stream()
                .map(item -> {
                    String rest = item.replaceFirst("^(gres[/:])?gpu[:=]", "");
                    if (rest.equals(item)) throw value.wrong("must be of GPUs, as in gres/gpu:2");
                    return rest.replace('=', ':');
                })
                .collect(Collectors.joining(","));
    }

    private static void sharing(Value value, Options options) {
        for (String kind : value.json().isBoolean() ? List.of(value.json().asString()) : value.texts()) {
            switch (kind.toLowerCase(Locale.ROOT)) {
                case "none", "true" -> options.put("exclusive", true, value);
                case "oversubscribe", "false" -> options.put("oversubscribe", true, value);
                default -> options.put("exclusive", kind, value);
            }
        }
    }

    private static void flags(Value value, Options options) {
        for (String flag : value.texts()) {
            switch (flag) {
                case "KILL_INVALID_DEPENDENCY" -> options.put("kill-on-invalid-dep", "yes", value);
                case "NO_KILL_INVALID_DEPENDENCY" -> options.put("kill-on-invalid-dep", "no", value);
                case "SPREAD_JOB" -> options.put("spread-job", true, value);
                case "PREFER_MINIMUM_NODE_COUNT" -> options.put("use-min-nodes", true, value);
                default -> {
                    // These tell how a request came about, or tie devices to cores, which is not done here.
                    if (!flag.matches("(EXACT|USING_DEFAULT|GRES_BINDING)_\\w+"))
                        throw value.wrong("has a flag that is not supported, " + Excerpt.of(flag));
                }
            }
        }
    }
}
