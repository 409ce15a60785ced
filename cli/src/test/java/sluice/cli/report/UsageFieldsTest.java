package sluice.cli.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import sluice.model.size.SizeStyle;
import sluice.model.step.Usage;
import sluice.model.step.Usage.Spread;

class UsageFieldsTest {
    @Test
    void fabricTrafficIsShownOnlyWhereItWasCountedAndAddsUpOverNodes() {
        Usage plain = on("n1", 0);
        Usage counted = plain.plus(sending("n2", 1, 1024)).plus(sending("n3", 2, 2048));
        assertEquals("energy=0,fs/disk=0", cell("TRESUsageOutTot", plain));
        assertEquals("energy=0,fs/disk=0,ic/ofed=3K", cell("TRESUsageOutTot", counted));
        assertEquals("fs/disk=n1,ic/ofed=n3", cell("TRESUsageOutMaxNode", counted));
    }

    private static Usage on(String node, int rank) {
        Spread none = Spread.of(0, node, rank);
        return new Usage(1, Duration.ZERO, Duration.ZERO, none, none, none, none, none, none);
    }

    private static Usage sending(String node, int rank, long bytes) {
        return on(node, rank).withFabric(new Usage.Fabric(Spread.of(0, node, rank), Spread.of(bytes, node, rank)));
    }

    private static String cell(String name, Usage usage) {
        return UsageFields.ofEndedSteps().stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow()
                .cell()
                .apply(new UsageFields.Measured(usage, SizeStyle.EXACT));
    }
}
