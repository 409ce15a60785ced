package sluice.fabric.sweep;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Pacing;
import sluice.fabric.testing.Simulator;
import sluice.fabric.umad.PortChoice;
import sluice.fabric.umad.UmadTransport;

class SweepOnSimulatorTest {
    private static final String NET = """
            caguid=0x100
            Ca 2 "dual" # "dual mlx5_0"
            [1] "a"[1] # lid 7 lmc 0 "a" lid 0 4xHDR
            [2] "b"[1] # lid 8 lmc 0 "b" lid 0 1xDDR

            switchguid=0x200
            Switch 4 "a" # "a"
            [1] "dual"[1] # "dual" lid 7 4xHDR
            [2] "b"[2] # "b" lid 0 4xEDR
            [3] "b"[3] # "b" lid 0 4xFDR10

            switchguid=0x300
            Switch 4 "b" # "b"
            [1] "dual"[2] # "dual" lid 8 1xDDR
            [2] "a"[2] # "a" lid 0 4xEDR
            [3] "a"[3] # "a" lid 0 4xFDR10
            """;

    /** Prints the cables that a sweep finds. */
    public static final class Cables {
        public static void main(String[] arguments) {
            try (var channel = MadChannel.open(UmadTransport.open(PortChoice.ANY), Pacing.DEFAULT)) {
                Survey survey = Sweep.run(channel);
                for (Device device : survey.fabric().devices()) {
                    for (Port port : device.cabledPorts()) {
                        String far =
                                survey.fabric().neighbourAt(port).orElseThrow().description();
                        System.out.printf(
                                "> %s[%d] lid %d %s %s%n",
                                device.description(),
                                port.number(),
                                port.lid(),
                                port.status().rate(),
                                far);
                    }
                }
                survey.gaps().forEach(gap -> System.out.println("> " + gap));
            }
        }
    }

    @Test
    void theSameCablesAreFoundFromAnAdapterAndFromASwitch(@TempDir Path folder) throws IOException {
        try (var simulator =
                new Simulator(folder, "vendid=0x2c9\n" + NET.replace("switchguid", "vendid=0x2c9\nswitchguid"))) {
            for (String start : List.of("dual", "b")) {
                Simulator.Result result =
                        simulator.startJava(start, Cables.class).await();
                assertEquals(
                        List.of(
                                "> dual mlx5_0[1] lid 7 4xHDR a",
                                "> dual mlx5_0[2] lid 8 1xDDR b",
                                "> a[1] lid 0 4xHDR dual mlx5_0",
                                "> a[2] lid 0 4xEDR b",
                                "> a[3] lid 0 4xFDR10 b",
                                "> b[1] lid 0 1xDDR dual mlx5_0",
                                "> b[2] lid 0 4xEDR a",
                                "> b[3] lid 0 4xFDR10 a"),
                        result.output()
                                .lines()
                                .filter(line -> line.startsWith(">"))
                                .toList(),
                        result.output());
                assertEquals(0, result.status());
            }
        }
    }
}
