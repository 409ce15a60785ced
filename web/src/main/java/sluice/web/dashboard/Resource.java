package sluice.web.dashboard;

import sluice.model.config.NodeConfig;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Totals;

/** What usage is counted in. */
enum Resource {
    CPUS,
    /** In MiB. */
    MEMORY,
    GPUS;

    long of(Totals size) {
        return switch (this) {
            case CPUS -> size.cpus();
            case MEMORY -> size.memoryMiB();
            case GPUS -> size.gpus();
        };
    }

    long of(NodeConfig node) {
        return switch (this) {
            case CPUS -> node.usableCpus();
            case MEMORY -> node.usableMemoryMiB();
            case GPUS -> GresRequest.gpus(node.gres());
        };
    }
}
