package sluice.fabric.manage;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import sluice.fabric.graph.Port;
import sluice.fabric.smp.NodeInfo;
import sluice.fabric.smp.Smp;

/** Makes an end port a full member of the default partition. Its other keys keep their places, by which programs refer to them. */
final class DefaultPartition {
    private static final int KEYS_IN_BLOCK = 32;
    private static final char FULL_MEMBER = 0xFFFF;
    private static final char PARTITION_BITS = 0x7FFF;

    private DefaultPartition() {}

    static void ensure(Pass pass, Port.End port, Runnable onDone) {
        Consumer<String> fail = pass.failureAt(port, "the partition key");
        int capacity = Math.clamp(pass.survey.nodeInfo(port).get(NodeInfo.PARTITION_CAPACITY), 1, KEYS_IN_BLOCK);
        Consumer<byte[]> amend = block -> {
            CharBuffer keys = ByteBuffer.wrap(block).asCharBuffer().limit(capacity);
            int place = placeOf(keys, PARTITION_BITS).or(() -> placeOf(keys, 0)).orElse(0);
            if (keys.get(place) == FULL_MEMBER) {
                onDone.run();
            } else {
                keys.put(place, FULL_MEMBER);
                pass.questions.store(pass.set(port, Smp.PARTITION_TABLE, 0, block), onDone, fail);
            }
        };
        pass.questions.ask(pass.get(port, Smp.PARTITION_TABLE, 0), amend, fail);
    }

    private static Optional<Integer> placeOf(CharBuffer keys, int partition) {
        for (int place = 0; place < keys.limit(); place++)
            if ((keys.get(place) & PARTITION_BITS) == partition) return Optional.of(place);
        return Optional.empty();
    }
}
