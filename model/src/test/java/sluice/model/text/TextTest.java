package sluice.model.text;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TextTest {
    @Property(seed = "1")
    void anyBytesSurviveTheRoundTrip(@ForAll byte[] bytes) {
        assertArrayEquals(bytes, Text.encode(Text.decode(bytes)));
    }

    @Test
    void validTextStaysReadable() {
        String text = "größe \uD83D\uDC80 \uFFFD";
        assertEquals(text, Text.decode(Text.encode(text)));
    }
}
