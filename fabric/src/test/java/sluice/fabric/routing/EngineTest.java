package sluice.fabric.routing;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Fabric;

class EngineTest {
    private static Traced traced(Engine engine, Fabric fabric) throws Unroutable {
        return Traced.of(fabric, engine.route(fabric));
    }

    @Test
    void anIntactFatTreeGetsTheLeastPossibleLoadOnShortestPaths() throws Unroutable {
        for (Engine engine : Engine.values()) {
            assertEquals(new Traced(60, 2), traced(engine, Fabrics.fatTree(6, 3, 6)), engine.name());
            assertEquals(new Traced(124, 4), traced(engine, Fabrics.fatTree3(8, 4)), engine.name());
        }
    }

    @Test
    void upDownRoutesAnyFabricWithoutACreditLoop() {
        for (int seed = 0; seed < 200; seed++) {
            var random = new Random(seed);
            Fabric fabric = Fabrics.cut(Fabrics.irregular(random), random.nextInt(3), random);
            assertDoesNotThrow(() -> traced(Engine.UPDN, fabric), "seed " + seed);
        }
    }
}
