package sluice.messaging.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;

class RingTest {
    @Test
    void aWriterThatFillsTheRingSparesWhatIsUnread() throws Broken {
        MemorySegment memory = Arena.ofAuto().allocate(Ring.BYTES, Long.BYTES);
        var writer = new Ring(memory);
        var reader = new Ring(memory);
        var payload = MemorySegment.ofArray(new byte[Frame.MAX_EAGER]).fill((byte) 1);
        var checker = new Pipe.Reader() {
            @Override
            public void frame(int kind, long first, long second, MemorySegment from, long offset, int length) {
                assertEquals(-1, from.asSlice(offset, length).mismatch(payload.asSlice(0, first)));
            }

            @Override
            public void part(long ticket, MemorySegment from, long offset, int length) {
                fail();
            }

            @Override
            public long pull(long ticket, int length, Pipe.Source source) {
                return fail();
            }
        };
        var random = new Random(1);
        for (int frames = 0; frames < 2000; frames++) {
            int length = random.nextInt(Frame.MAX_EAGER + 1);
            while (!writer.write(Frame.EAGER, length, 0, payload, 0, length)) assertTrue(reader.read(checker));
        }
    }

    @Test
    void aFrameLongerThanItsKindAllowsIsRefused() {
        MemorySegment memory = Arena.ofAuto().allocate(Ring.BYTES, Long.BYTES);
        assertTrue(new Ring(memory).write(Frame.EAGER, 1, 0, memory, 0, Frame.MAX_EAGER + 1));
        assertTrue(assertThrows(Broken.class, () -> new Ring(memory).read(null))
                .getMessage()
                .contains("overlong"));
    }
}
