package sluice.node.confine;

import java.util.List;
import sluice.node.hardware.FabricPorts;
import sluice.node.hardware.Gpus;
import sluice.node.hardware.Processors;
import sluice.node.hardware.SystemFiles;

/** What the machine offered when it was last looked at. */
record Host(SystemFiles files, Hierarchies hierarchies, Processors processors, List<Gpus.Gpu> gpus, FabricPorts ports) {
    static Host survey(SystemFiles files) {
        return new Host(
                files,
                Hierarchies.of(files, "self"),
                Processors.detect(files),
                Gpus.detect(files),
                FabricPorts.detect(files));
    }
}
