package sluice.pmi.server;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ProcessMappingTest {
    @Test
    void theUsualLayoutsReadAsSlurmsDo() {
        assertEquals("(vector,(0,4,2))", ProcessMapping.of(List.of(0, 0, 1, 1, 2, 2, 3, 3)));
        assertEquals("(vector,(0,4,1),(0,4,1))", ProcessMapping.of(List.of(0, 1, 2, 3, 0, 1, 2, 3)));
        assertEquals("(vector,(0,2,1),(0,1,1))", ProcessMapping.of(List.of(0, 1, 0)));
    }

    @Test
    void aLongCyclicLayoutIsCutToItsPeriod() {
        assertEquals(
                "(vector,(0,16,1))",
                ProcessMapping.of(
                        IntStream.range(0, 4099).mapToObj(rank -> rank % 16).toList()));
    }

    @Test
    void aLongIrregularLayoutHasNoMapping() {
        assertNull(ProcessMapping.of(new Random(1).ints(1000, 0, 16).boxed().toList()));
    }

    @Property(seed = "4")
    void aReaderFindsEachRanksNode(
            @ForAll @Size(min = 1, max = 40) List<@IntRange(max = 5) Integer> pattern,
            @ForAll @IntRange(min = 1, max = 2000) int size) {
        List<Integer> nodeOfRank = IntStream.range(0, size)
                .mapToObj(rank -> pattern.get(rank % pattern.size()))
                .toList();
        List<Integer> read = new ArrayList<>();
        Matcher block = Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)")
                .matcher(Objects.requireNonNull(ProcessMapping.of(nodeOfRank)));
        while (read.size() < size) {
            if (!block.find()) assertTrue(block.reset().find());
            for (int node = 0; node < Integer.parseInt(block.group(2)); node++) {
                read.addAll(
                        Collections.nCopies(Integer.parseInt(block.group(3)), Integer.parseInt(block.group(1)) + node));
            }
        }
        assertEquals(nodeOfRank, read.subList(0, size));
    }
}
