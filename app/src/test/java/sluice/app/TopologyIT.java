package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TopologyIT {
    @Test
    void commandsShowTheTreeAndJobsKeepToIt() {
        try (TestCluster cluster = TestCluster.notStarted()) {
            cluster.output("""
                    sed '$a TopologyPlugin=topology/tree' "$TESTBED" >slurm.conf
                    printf 'SwitchName=%s\\n' 's0 Nodes=n[1-2]' 's1 Nodes=n[3-4]' 'top Switches=s[0-1]' >topology.conf
                    sluice up --config slurm.conf""");
            assertEquals("""
                    SwitchName=s1 Level=0 LinkSpeed=1 Nodes=n[3-4]
                    SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=s[0-1]
                    SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=s[0-1]
                    SwitchName=s0 Level=0 LinkSpeed=1 Nodes=n[1-2]
                    3
                    status 1""", cluster.output("""
                    for name in n3 'n[2-3]' s0; do scontrol show topology "$name"; done
                    scontrol show topology | wc -l
                    scontrol show topology s9 2>/dev/null || echo status $?"""));
            assertEquals("top.s1.n3 switch.switch.node\ntop.s1.n4 switch.switch.node", cluster.output("""
                    srun -N2 -x n1 sh -c 'echo $SLURM_TOPOLOGY_ADDR $SLURM_TOPOLOGY_ADDR_PATTERN' | sort"""));
            assertEquals("PENDING 1 5:00\n1@00:05:00\n1@00:02:00\n1@00:01:30", cluster.output("""
                    job=$(submit -N2 -x n1,n3 --switches=1@60 --wrap true)
                    squeue -h -j "$job" -O State,ReqSwitch,Wait4Switch | xargs
                    field "$job" Switches
                    scontrol update JobId="$job" wait-for-switch=120
                    field "$job" Switches
                    field "$(SBATCH_WAIT4SWITCH=1:30 submit -H --switches=1 --wrap true)" Switches
                    scontrol update JobId="$job" Switches=0
                    await_state "$job" COMPLETED"""));
        }
    }
}
