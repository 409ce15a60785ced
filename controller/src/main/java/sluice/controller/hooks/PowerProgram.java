package sluice.controller.hooks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.hook.Hook;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.Power;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.node.PowerOrder;
import sluice.model.resource.Resources;
import sluice.model.text.Text;

/** Runs SuspendProgram, ResumeProgram or ResumeFailProgram, with the nodes as a host list for its one argument. */
final class PowerProgram {
    private static final System.Logger LOG = System.getLogger(PowerProgram.class.getName());

    private PowerProgram() {}

    /** Waits for it, and returns whether it succeeded. Nodes that have moved on while it waited its turn are left out. */
    static boolean run(PowerOrder order, Power power, Snapshot cluster, Map<String, String> common)
            throws InterruptedException {
        List<Node> nodes = order.nodes().stream()
                .flatMap(name -> Stream.ofNullable(cluster.node(name)))
                .filter(node -> order.kind() == PowerOrder.Kind.RESUME_FAIL
                        || order.isAwaitedBy(node.status().power()))
                .toList();
        var variables = new LinkedHashMap<>(common);
        variables.put("SLURM_CLUSTER_NAME", cluster.config().name());
        return switch (order.kind()) {
            case SUSPEND -> run("SuspendProgram", power.suspendProgram(), nodes, variables, order.limit());
            case RESUME_FAIL -> run("ResumeFailProgram", power.resumeFailProgram(), nodes, variables, order.limit());
            case RESUME -> resume(power.resumeProgram(), nodes, cluster, variables, order.limit());
        };
    }

    private static boolean resume(
            @Nullable String program, List<Node> nodes, Snapshot cluster, Map<String, String> variables, Duration limit)
            throws InterruptedException {
        Path file = null;
        try {
            file = Files.createTempFile("sluice-resume", ".json");
            Files.write(file, Text.encode(resumeFile(nodes, cluster)));
            variables.put("SLURM_RESUME_FILE", file.toString());
        } catch (IOException failure) {
            LOG.log(System.Logger.Level.WARNING, "ResumeProgram gets no SLURM_RESUME_FILE: " + failure);
        }
        try {
            return run("ResumeProgram", program, nodes, variables, limit);
        } finally {
            if (file != null && !file.toFile().delete()) LOG.log(System.Logger.Level.DEBUG, "Cannot remove " + file);
        }
    }

    private static boolean run(
            String key, @Nullable String program, List<Node> nodes, Map<String, String> variables, Duration limit)
            throws InterruptedException {
        if (program == null || nodes.isEmpty()) return false;
        String list = HostList.fold(nodes.stream().map(Node::name).toList());
        LOG.log(System.Logger.Level.INFO, "Running " + key + " for " + list);
        return new Hook(key, List.of(program, list), variables, limit).run().isEmpty();
    }

    /** Which jobs the nodes are wanted for, so that the program can choose what to boot. */
    private static String resumeFile(List<Node> nodes, Snapshot cluster) {
        Set<String> names = nodes.stream().map(Node::name).collect(Collectors.toCollection(LinkedHashSet::new));
        String jobs = nodes.stream()
                .flatMap(node -> node.tenants().stream().map(Node.Tenant::job))
                .distinct()
                .flatMap(id -> Stream.ofNullable(cluster.job(id)))
                .map(job -> describe(job, names))
                .collect(Collectors.joining(","));
        return "{\"all_nodes_resume\":%s,\"jobs\":[%s]}\n".formatted(quoted(HostList.fold(List.copyOf(names))), jobs);
    }

    private static String describe(Job job, Set<String> resuming) {
        JobSpec spec = job.spec();
        var fields = new LinkedHashMap<String, String>();
        fields.put("extra", quoted(spec.labels().extra()));
        fields.put("features", quoted(spec.resources().constraint()));
        fields.put("job_id", job.id().toString());
        fields.put("nodes_alloc", quoted(HostList.fold(job.nodes())));
        fields.put(
                "nodes_resume",
                quoted(HostList.fold(
                        job.nodes().stream().filter(resuming::contains).toList())));
        fields.put("oversubscribe", quoted(spec.resources().sharing() == Resources.Sharing.EXCLUSIVE ? "NO" : "OK"));
        fields.put("partition", quoted(job.partition()));
        fields.put("reservation", quoted(spec.labels().reservation()));
        return fields.entrySet().stream()
                .map(field -> quoted(field.getKey()) + ":" + field.getValue())
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static String quoted(@Nullable Object value) {
        if (value == null) return "null";
        return value.toString()
                .chars()
                .mapToObj(c ->
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
