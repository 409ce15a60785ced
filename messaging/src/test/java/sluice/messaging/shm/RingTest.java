package sluice.messaging.shm;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;

class RingTest {
    @Test
    void aFrameLongerThanItsKindAllowsIsRefused() {
        MemorySegment memory = Arena.ofAuto().allocate(Ring.BYTES, Long.BYTES);
        assertTrue(new Ring(memory).write(Frame.EAGER, 1, 0, memory, 0, Frame.MAX_EAGER + 1));
        assertTrue(assertThrows(Broken.class, () -> new Ring(memory).read(null))
                .getMessage()
                .contains("overlong"));
    }
}
