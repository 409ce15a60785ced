package sluice.messaging.contract;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.AddressVector.ANY;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;
import static sluice.messaging.contract.Rig.LARGE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.messaging.AddressVector;
import sluice.messaging.Endpoint;
import sluice.messaging.Status;

interface MatchingContract extends Contract {
    @Test
    default void tagsMustAgreeOnEveryBitThatIsNotIgnored() {
        b().receive(ANY, 0x8000_0000_0000_12ffL, 0xff, rig().buffer(8), 1);
        a().inject(B, 0x0000_0000_0000_1234L, MemorySegment.NULL);
        a().inject(B, 0x8000_0000_0000_1334L, MemorySegment.NULL);
        a().inject(B, 0x8000_0000_0000_1234L, MemorySegment.NULL);
        assertEquals(0x8000_0000_0000_1234L, rig().expect(b(), 1, Status.OK).tag());
    }

    @Test
    default void theEarliestReceiveWinsEvenAWildcardOverAnExactOne() {
        b().receive(ANY, 0, -1, rig().buffer(8), 1);
        b().receive(A, 7, 0, rig().buffer(8), 2);
        a().inject(B, 7, MemorySegment.NULL);
        rig().expect(b(), 1, Status.OK);
        a().inject(B, 7, MemorySegment.NULL);
        rig().expect(b(), 2, Status.OK);
    }

    @Test
    default void aReceiveFromOnePeerIsDeafToTheOthers() {
        Endpoint c = rig().another(rig().options);
        int peerC = b().peers().insert(c.address());
        b().receive(peerC, 1, 0, rig().buffer(8), 1);
        a().inject(B, 1, MemorySegment.NULL);
        assertEquals(A, rig().arrived(b(), 1).peer());
        c.inject(B, 1, MemorySegment.NULL);
        assertEquals(peerC, rig().expect(b(), 1, Status.OK).peer());
    }

    @Test
    default void aSenderThatWasNotInsertedIsUnknown() {
        rig().another(rig().options).inject(B, 1, MemorySegment.NULL);
        b().receive(ANY, 1, 0, rig().buffer(8), 1);
        assertEquals(AddressVector.UNKNOWN, rig().expect(b(), 1, Status.OK).peer());
    }

    /** However sends and receives interleave, each receive in turn gets the earliest message that fits and is left. */
    @Test
    default void randomTrafficIsMatchedAsTheObviousRuleSays() {
        var random = new Random(11);
        int count = 300;
        int[] sizes = random.ints(count, 0, 10)
                .map(n -> n == 0 ? LARGE / 4 : 4 + n * 500)
                .toArray();
        long[] tags = random.longs(count, 0, 8).toArray();
        List<Integer> left = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        List<MemorySegment> buffers = new ArrayList<>();
        List<Integer> expected = new ArrayList<>();
        for (int sent = 0; sent < count || !left.isEmpty(); ) {
            if (sent < count && random.nextBoolean()) {
                MemorySegment message = rig().buffer(sizes[sent]);
                message.set(JAVA_INT_UNALIGNED, sizes[sent] - 4, sent);
                assertTrue(a().send(B, tags[sent++], message, Endpoint.SILENT));
            } else if (!left.isEmpty()) {
                long tag = tags[left.get(random.nextInt(left.size()))];
                long ignore = random.nextLong(8);
                Integer earliest = left.stream()
                        .filter(i -> ((tags[i] ^ tag) & ~ignore) == 0)
                        .findFirst()
                        .orElseThrow();
                left.remove(/* element */ earliest);
                expected.add(earliest);
                buffers.add(rig().buffer(sizes[earliest]));
                assertTrue(
                        b().receive(random.nextBoolean() ? A : ANY, tag, ignore, buffers.getLast(), Endpoint.SILENT));
            }
            if (random.nextInt(8) == 0)
                (random.nextBoolean() ? a() : b()).sent().successes();
        }
        rig().until(() -> b().received().successes() + b().received().errors() == count);
        assertEquals(
                expected,
                buffers.stream()
                        .map(each -> each.get(JAVA_INT_UNALIGNED, each.byteSize() - 4))
                        .toList());
    }
}
