package sluice.fabric.umad;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import sluice.fabric.smp.PortInfo;
import sluice.model.refusal.Refused;

class LocalPortTest {
    private static final List<LocalPort> PORTS = List.of(
            new LocalPort("mlx5_0", 1, PortInfo.DOWN),
            new LocalPort("mlx5_0", 2, PortInfo.INIT),
            new LocalPort("mlx5_1", 1, PortInfo.ACTIVE),
            new LocalPort("mlx5_2", 1, PortInfo.ACTIVE));

    @Test
    void theFirstPortThatIsFurthestUpIsChosenUnlessAnotherIsNamed() {
        assertEquals(PORTS.get(2), LocalPort.choose(PORTS, PortChoice.ANY));
        assertEquals(PORTS.get(1), LocalPort.choose(PORTS, new PortChoice(Optional.of("mlx5_0"), OptionalInt.empty())));
        assertEquals(PORTS.get(0), LocalPort.choose(PORTS, new PortChoice(Optional.of("mlx5_0"), OptionalInt.of(1))));
    }

    @Test
    void whatIsMissingIsNamedWithItsRemedy() {
        var wrong = new PortChoice(Optional.of("mlx5_1"), OptionalInt.of(2));
        assertRefused("It has mlx5_0 port 1, mlx5_0 port 2, mlx5_1 port 1", () -> LocalPort.choose(PORTS, wrong));
        assertRefused("modprobe ib_umad", () -> LocalPort.choose(List.of(), PortChoice.ANY));
        assertRefused("libibumad3", () -> new Libibumad("libibumad.so.absent"));
    }

    private static void assertRefused(String words, Runnable attempt) {
        String message = assertThrows(Refused.class, attempt::run).getMessage();
        assertTrue(message.contains(words), message);
    }
}
