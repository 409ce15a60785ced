package sluice.app.fuzz;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.List;
import sluice.fabric.chart.TopologyText;
import sluice.fabric.chart.Wiring;
import sluice.fabric.graph.Fabric;
import sluice.fabric.health.FaultReport;
import sluice.fabric.health.Inspection;
import sluice.fabric.names.Names;
import sluice.fabric.netfile.NetFile;
import sluice.model.config.Companions;
import sluice.model.config.Finding;
import sluice.model.config.SlurmConf;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;
import sluice.sim.trace.SwfReader;

/** The targets that read a file or an argument. */
final class Texts {
    private static final List<String> FILES =
            List.of("slurm.conf", "gres.conf", "topology.conf", "cgroup.conf", "included.conf");

    private Texts() {}

    /** A form feed ends each of {@link #FILES}. */
    static void configuration(byte[] input) {
        List<String> parts = Text.split(Text.decode(input) + "\f", '\f');
        var includes = new SlurmConf.Includes() {
            @Override
            public byte[] read(String path) throws IOException {
                if (!exists(path)) throw new NoSuchFileException(path);
                return Text.encode(parts.get(FILES.indexOf(path)));
            }

            @Override
            public boolean exists(String path) {
                return FILES.contains(path) && FILES.indexOf(path) < parts.size();
            }
        };
        try {
            SlurmConf.check("slurm.conf", Text.encode(parts.isEmpty() ? "" : parts.getFirst()), includes);
        } catch (Refused refused) {
            throw new AssertionError("A check reads on past each error", refused);
        }
    }

    static void hostList(byte[] input) {
        List<String> names = HostList.expand(Text.decode(input));
        String folded = HostList.fold(names);
        try {
            if (!HostList.expand(folded).equals(names)) throw new AssertionError("Other names are in " + folded);
        } catch (Refused refused) {
            throw new AssertionError("What was folded is refused", refused);
        }
        HostList.foldSorted(names);
    }

    /** Whatever a saved fabric holds, the topology.conf that is printed for it must load. */
    static void fabric(byte[] input) {
        Fabric fabric = NetFile.parse(new String(input, StandardCharsets.UTF_8)).fabric();
        var inspection = new Inspection(fabric, Names.UNMAPPED);
        inspection.checkRates();
        inspection.checkAgainst(fabric);
        FaultReport.text(inspection.faults());
        String conf = TopologyText.conf(Wiring.of(fabric, Names.UNMAPPED).chart());
        List<Finding> findings = Companions.checkAlone("topology.conf", Text.encode(conf), _ -> new byte[0])
                .orElseThrow();
        if (findings.stream().anyMatch(finding -> finding.kind() == Finding.Kind.ERROR)) throw new AssertionError(conf);
    }

    static void trace(byte[] input) {
        try {
            SwfReader.read("trace.swf", new ByteArrayInputStream(input)).prepare(64);
        } catch (IOException _) {
            // Damaged gzip, which the command reports as an unreadable file.
        }
    }
}
