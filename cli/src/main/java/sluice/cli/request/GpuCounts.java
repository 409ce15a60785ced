package sluice.cli.request;

import sluice.model.hostlist.HostList;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;

/** Squares a job's --gpus with its other counts. Together they may settle its nodes or tasks, or contradict each other. */
final class GpuCounts {
    private static final String INVALID = "Failed to validate job spec";

    private GpuCounts() {}

    static Resources reconcile(Resources asked) {
        long total = GresRequest.gpus(asked.gres().perJob());
        if (total == 0) return asked;
        if (total < asked.minNodes()) throw DeviceRequest.invalid(INVALID + ", --gpus < -N");
        checkPerTask(asked, total);
        return withNodes(asked, total);
    }

    private static void checkPerTask(Resources asked, long total) {
        long perTask = GresRequest.gpus(asked.gres().perTask());
        if (perTask == 0) return;
        if (total % perTask != 0) throw DeviceRequest.invalid(INVALID + ", --gpus not multiple of --gpus-per-task");
        if (asked.tasks() > 0 && asked.tasks() != total / perTask) {
            throw DeviceRequest.invalid(INVALID
                    + ". Based on --gpus and --gpus-per-task number of requested tasks differ from -n/--ntasks.");
        }
    }

    private static Resources withNodes(Resources asked, long total) {
        long perNode = GresRequest.gpus(asked.gres().perNode());
        if (perNode == 0) return asked;
        if (total < perNode)
            throw DeviceRequest.invalid("Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket");
        if (total % perNode != 0)
            throw DeviceRequest.invalid(INVALID + ", --gpus is not multiple of --gres=gpu/--gpus-per-node");
        int nodes = Math.clamp(total / perNode, 1, HostList.MAX_NAMES);
        if (asked.minNodes() > 0 && (nodes < asked.minNodes() || nodes > asked.maxNodes())) {
            throw DeviceRequest.invalid(INVALID
                    + ". Based on --gpu and --gres=gpu/--gpus-per-node required nodes (%d) doesn't fall between min_nodes (%d) and max_nodes (%d) boundaries."
                            .formatted(nodes, asked.minNodes(), asked.maxNodes()));
        }
        return asked.withMinNodes(nodes).withMaxNodes(nodes);
    }
}
