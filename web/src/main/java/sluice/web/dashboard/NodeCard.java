package sluice.web.dashboard;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.JobView;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.api.Vitals;
import sluice.model.gres.Gres;
import sluice.model.node.NodeStatus;
import sluice.model.reservation.Reservation;
import sluice.web.jobs.JobJson;
import sluice.web.route.Described;

/** One node, and the first of its jobs that the caller may see. */
record NodeCard(
        String name,
        Condition condition,

        @Described("Such as idle, mixed, draining or not responding.")
        String state,

        @Described("Why it is out of service or reserved, or what it lacks.") @Nullable
        String note,

        Use use,

        @Described("The numbers of the GPUs that are allocated.")
        List<Integer> busyGpus,

        List<String> gpuModels,
        List<String> partitions,
        @Nullable Double load,
        @Nullable Long freeMemoryMiB,
        List<JobJson> jobs,
        int jobCount) {
    private static final int MAX_JOBS = 5;

    static List<NodeCard> of(List<NodeView> nodes, List<JobView> queue, Instant now) {
        Map<String, List<JobView>> tenants = new HashMap<>();
        nodes.forEach(node -> tenants.put(node.config().name(), new ArrayList<>()));
        for (JobView view : queue) {
            for (String node : view.job().nodes()) {
                List<JobView> there = tenants.get(node);
                if (there != null) there.add(view);
            }
        }
        return nodes.stream()
                .map(node -> of(node, tenants.getOrDefault(node.config().name(), List.of()), now))
                .toList();
    }

    private static NodeCard of(NodeView node, List<JobView> jobs, Instant now) {
        Vitals vitals = node.vitals();
        return new NodeCard(
                node.config().name(),
                Condition.of(node),
                state(node),
                note(node),
                Use.of(node),
                node.allocated().gpus(),
                node.config().gres().stream()
                        .filter(Gres::isGpu)
                        .flatMap(gpu -> Stream.ofNullable(gpu.type()))
                        .toList(),
                node.partitions(),
                vitals == null ? null : vitals.load(),
                vitals == null ? null : vitals.freeMemoryMiB(),
                jobs.stream().limit(MAX_JOBS).map(view -> JobJson.of(view, now)).toList(),
                jobs.size());
    }

    static String state(NodeView node) {
        NodeState state = NodeState.of(node);
        if (!state.isOutOfService() && state.has(NodeState.Flag.NOT_RESPONDING)) return "not responding";
        if (state.has(NodeState.Flag.POWERING_UP)) return "powering up";
        if (Condition.of(node) == Condition.OFF) return "powered down";
        return state.word() == NodeState.Word.MAINT
                ? "maintenance"
                : state.word().name().toLowerCase(Locale.ROOT);
    }

    private static @Nullable String note(NodeView node) {
        NodeStatus.Outage outage = node.outage();
        if (outage != null) return outage.reason();
        Reservation reservation = node.reservation();
        return reservation != null ? "In reservation " + reservation.name() : node.warning();
    }
}
