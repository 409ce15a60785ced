package sluice.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedTextTest {
    @Test
    void aLongListingComesBackWholeAndInOrder() {
        List<String> pieces = IntStream.rangeClosed(0, 50)
                .mapToObj(i -> (i + " PENDING\n").repeat(i % 50 * 200))
                .toList();
        var text = new PackedText();
        pieces.forEach(piece -> text.add(piece.getBytes(UTF_8)));
        var read = new ArrayList<String>();
        text.drainTo(piece -> read.add(new String(piece, UTF_8)));
        assertEquals(pieces, read);
    }
}
