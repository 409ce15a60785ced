package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** What sbatch and salloc promise beyond a single conversation with one daemon, and the completion of their options. */
class SubmittingIT {
    @Test
    void sallocKeepsItsPlaceAndItsCommandThroughRestartsAndRepeatsNothing() {
        try (var cluster = TestCluster.start()) {
            Sandbox.Running salloc = cluster.inBackground(
                    "salloc -H sh -c 'echo started; until [ -e go ]; do sleep 0.1; done; srun echo step; exit 3'");
            Await.until("the job is queued", () -> salloc.errSoFar().contains("queued and waiting"));
            cluster.crashAndRestart();
            cluster.output("scontrol release 1");
            Await.until("the command runs", () -> salloc.outSoFar().contains("started"));
            cluster.crashAndRestart();
            cluster.output("touch go");

            String said = """
                    salloc: Job is in held state, pending scheduler release
                    salloc: Pending job allocation 1
                    salloc: job 1 queued and waiting for resources
                    salloc: job 1 has been allocated resources
                    salloc: Granted job allocation 1
                    salloc: Relinquishing job allocation 1
                    """;
            assertEquals(new Sandbox.Result(3, "started\nstep\n", said), salloc.finish());
            assertEquals("1|FAILED|3:0", cluster.output("await_end 1; sacct -nXP -o JobID,State,ExitCode"));
        }
    }

    @Test
    void withoutAConfigurationAnotherSitesScriptRunsItsStepsAfterOneWarning() {
        try (var cluster = TestCluster.startWith("--detect")) {
            Sandbox.Result result = cluster.run("""
                    printf '%s\\n' '#!/bin/sh' '#SBATCH -p gpu -A m1 -C a100 -w gpu17 --gres=lscratch:10 --tmp=1M' \\
                      'srun echo plain' 'srun -C a100 --gres=lscratch:10 echo spelled out 2>step.err' >job.sh
                    sbatch -Q --wait -o out job.sh && cat out && grep -c warning step.err""");
            assertEquals("plain\nspelled out\n1\n", result.out(), result.err());
            assertTrue(
                    result.err().matches("sbatch: warning: This cluster has no partition 'gpu', .*\n"), result.err());
            assertEquals("ran", cluster.output("srun --reservation=workshop echo ran"));
        }
    }

    @Test
    void bashCompletesVerbsOptionsAndPartitions() {
        try (var cluster = TestCluster.start()) {
            String offered = cluster.output("""
                    eval "$(sluice completion)"
                    offer() {
                      COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                      _sluice_complete "$1" "${@: -1}" "${@: -2:1}"
                      echo "${COMPREPLY[*]}"
                    }
                    offer sluice sb
                    offer sbatch --mem-per
                    offer sluice salloc --no-s
                    offer sbatch -p s
                    offer sbatch --partition = m
                    """);
            assertEquals("sbatch sbcast\n--mem-per-cpu= --mem-per-gpu=\n--no-shell\nshort\nmain", offered);
        }
    }
}
