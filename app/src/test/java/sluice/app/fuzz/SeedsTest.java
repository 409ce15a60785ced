package sluice.app.fuzz;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.text.Text;

class SeedsTest {
    @Test
    void everySeedAndEveryPastFindingIsReadOrRefused(@TempDir Path scratch) throws IOException {
        var seeds = new Seeds(Path.of("src/test"), scratch);
        for (Target target : Target.values()) {
            List<byte[]> inputs = seeds.of(target);
            assertFalse(inputs.isEmpty(), target.label());
            for (byte[] input : inputs)
                assertDoesNotThrow(() -> target.take(input), () -> target.label() + ": " + Text.decode(input));
        }
    }
}
