package sluice.store.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import sluice.model.event.Entries;
import sluice.model.job.Hold;
import sluice.model.job.Origin;
import sluice.store.StoreException;

class CodecTest {
    record Before(String name, long size) {}

    record After(List<String> tags, long size, @Nullable String note, String name) {}

    record Sample(
            long number,
            double share,
            @Nullable Boolean flag,
            @Nullable List<String> list,
            Set<Hold> holds,
            Map<String, Double> weights,
            Origin origin) {}

    private static Sample sample(long number, int textLength) {
        return new Sample(
                number,
                -0.0,
                false,
                List.of(),
                Set.of(Hold.USER),
                Map.of("cpu", 0.5),
                new Origin("", "/", "x".repeat(textLength), 0));
    }

    @Test
    void extremeNumbersLongTextsAndValuesThatLookAbsentComeBack() {
        for (long number : new long[] {0, -1, 63, 64, Long.MIN_VALUE, Long.MAX_VALUE})
            for (int length : new int[] {0, 63, 64, 8191, 8192, 1 << 20})
                assertEquals(sample(number, length), Codec.decode(Codec.encode(sample(number, length)), Sample.class));
    }

    @Test
    void aRecordMayReorderItsComponentsAndGainOptionalOnes() {
        assertEquals(new After(List.of(), 7, null, "a"), Codec.decode(Codec.encode(new Before("a", 7)), After.class));
        byte[] newer = Codec.encode(new After(List.of("b"), 7, null, "a"));
        assertThrows(StoreException.class, () -> Codec.decode(newer, Before.class));
    }

    @Test
    void anyChangedOrMissingByteIsNoticed() {
        byte[] whole = Codec.encode(sample(1, 5));
        for (int i = 0; i < whole.length; i++) {
            byte[] changed = whole.clone();
            changed[i] ^= 4;
            byte[] cut = Arrays.copyOf(whole, i);
            assertThrows(StoreException.class, () -> Codec.decode(changed, Sample.class));
            assertThrows(StoreException.class, () -> Codec.decode(cut, Sample.class));
        }
    }

    @Test
    void recordsThatAreLoadedTogetherShareWhatRepeats() {
        var repeats = new Repeats();
        Codec.decode(Codec.encode(sample(0, 5)), Sample.class, repeats); // A part is kept when it is seen again.
        Sample first = Codec.decode(Codec.encode(sample(1, 5)), Sample.class, repeats);
        Sample second = Codec.decode(Codec.encode(sample(2, 5)), Sample.class, repeats);
        assertEquals(sample(2, 5), second);
        assertSame(first.origin(), second.origin());
    }

    @Test
    void everyKindOfEntryHasAFormatOfItsOwn() {
        assertEquals(
                Entries.KINDS.size(),
                Entries.KINDS.stream().map(Formats::of).distinct().count());
    }
}
