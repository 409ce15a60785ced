package sluice.core.state;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class IdMapTest {
    @Test
    void itAgreesWithATreeMapAndOldVersionsNeverChange() {
        var random = new SplittableRandom(1);
        var twin = new TreeMap<Integer, String>();
        IdMap<String> map = IdMap.empty();
        for (int i = 0; i < 5_000; i++) {
            int key = random.nextInt(1 << (1 + random.nextInt(Math.min(30, 1 + i / 100))));
            IdMap<String> before = map;
            List<String> valuesBefore = List.copyOf(twin.values());
            if (random.nextInt(3) == 0) {
                twin.remove(key);
                map = map.without(key);
            } else {
                twin.put(key, "v" + i);
                map = map.with(key, "v" + i);
            }
            assertEquals(twin.size(), map.size());
            assertEquals(twin.get(key), map.get(key));
            if (i % 20 == 0) assertEquals(valuesBefore, before.stream().toList());
        }
        for (int key : twin.keySet()) map = map.without(key);
        assertEquals(List.of("top"), map.with(Integer.MAX_VALUE, "top").stream().toList());
    }
}
