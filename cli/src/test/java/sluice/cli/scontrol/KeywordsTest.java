package sluice.cli.scontrol;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class KeywordsTest {
    private static final Keywords<String> WORDS = new Keywords<String>().addEach("req|ueue requeueh|old", word -> word);

    @Property(seed = "20240501")
    void everyLongEnoughPrefixInAnyCaseFindsTheFirstWordThatHasIt(
            @ForAll @IntRange(max = 11) int length, @ForAll boolean upper) {
        String prefix = (upper ? "REQUEUEHOLD" : "requeuehold").substring(0, length);
        Optional<String> expected =
                length < 3 ? Optional.empty() : Optional.of(length <= 7 ? "requeue" : "requeuehold");
        assertEquals(expected, WORDS.find(prefix));
    }

    @Test
    void aWordWithMoreAfterItIsUnknown() {
        assertEquals(Optional.empty(), WORDS.find("requeued"));
    }
}
