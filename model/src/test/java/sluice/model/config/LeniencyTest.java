package sluice.model.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sluice.model.gres.Gres;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;

class LeniencyTest {
    private static final ClusterConfig GPU_BOX =
            ClusterConfig.detected(NodeConfig.local("box", 8, 1000).withGres(List.of(new Gres("gpu", "rtx4090", 2))));
    private static final Resources FOREIGN =
            asking(new Gres("gpu", "v100", 2), new Gres("lscratch", null, 10)).withRequiredNodes(List.of("gpu17"));

    @Test
    void anotherSitesGpusBecomeThisMachinesAndItsOtherNamesGo() {
        var leniency = new Leniency(GPU_BOX);
        assertEquals(asking(new Gres("gpu", null, 2)), leniency.adapt(FOREIGN));
        String warning = leniency.warning().orElseThrow();
        assertTrue(warning.contains("no gpu type 'v100', no resource 'lscratch', no node 'gpu17'"), warning);
    }

    @Test
    void aJobNeverLosesTheGpuThatItNeeds() {
        var leniency = new Leniency(ClusterConfig.detected(NodeConfig.local("laptop", 8, 1000)));
        assertEquals(asking(new Gres("gpu", null, 2)), leniency.adapt(FOREIGN));
    }

    @Test
    void aConfiguredClusterTakesEveryNameAtItsWord() {
        var leniency = new Leniency(GPU_BOX.withDetected(false));
        assertEquals(FOREIGN, leniency.adapt(FOREIGN));
        assertEquals(Optional.empty(), leniency.warning());
    }

    private static Resources asking(Gres... gres) {
        return Resources.NONE.withGres(GresRequest.NONE.withPerNode(List.of(gres)));
    }
}
