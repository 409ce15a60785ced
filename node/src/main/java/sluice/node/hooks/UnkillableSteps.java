package sluice.node.hooks;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import sluice.api.hook.Hook;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Hooks;
import sluice.model.node.NodeReport;

/** Runs UnkillableStepProgram for steps that left processes behind, on threads of its own. */
public final class UnkillableSteps implements AutoCloseable {
    /** A dead file server can leave every step of a node stuck at once. */
    private static final int MAX_AT_ONCE = 8;

    private final NodeVariables nodeVariables;
    private final Semaphore turns = new Semaphore(MAX_AT_ONCE);
    private final ExecutorService runners = Executors.newVirtualThreadPerTaskExecutor();

    public UnkillableSteps(NodeVariables nodeVariables) {
        this.nodeVariables = nodeVariables;
    }

    public void announce(NodeReport.StepEnded end, ClusterConfig config) {
        String program = config.hooks().unkillableProgram();
        if (program == null) return;
        Map<String, String> variables = nodeVariables.of(end.node(), config.name());
        variables.put("SLURM_JOB_ID", end.key().job().toString());
        variables.put("SLURM_JOBID", end.key().job().toString());
        variables.put("SLURM_STEP_ID", end.key().step().toString());
        variables.put("SLURM_STEPID", end.key().step().toString());
        runners.execute(() -> run(new Hook("UnkillableStepProgram", List.of(program), variables, Hooks.FIXED_TIMEOUT)));
    }

    /** Kills the programs that still run. */
    @Override
    public void close() {
        runners.shutdownNow();
        runners.close();
    }

    private void run(Hook hook) {
        try {
            turns.acquire();
            try {
                hook.run();
            } finally {
                turns.release();
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }
}
