package sluice.node;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Consumer;
import sluice.api.Nodes;
import sluice.api.StepChannel;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;

/** Runs the steps of this machine's nodes. */
public final class Agent implements Nodes, AutoCloseable {
    private final AgentSettings settings;

    public Agent(AgentSettings settings) {
        this.settings = settings;
    }

    /** Adopts what the spool holds, and reports one inventory a node before anything else. Reports come on any thread. */
    public void start(Consumer<NodeReport> reports) throws IOException {
        Files.createDirectories(settings.spool());
        settings.nodes()
                .forEach(node ->
                        reports.accept(new NodeReport.Inventory(node.name(), settings.bootId(), List.of(), List.of())));
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        throw new UnsupportedOperationException();
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Usage sample(StepKey step, String node) {
        return Usage.NONE;
    }

    /** Leaves the jobs running, for the next agent to adopt. */
    @Override
    public void close() {}
}
