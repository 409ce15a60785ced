package sluice.node.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.fields.FieldReader;
import sluice.model.text.Bytes;
import sluice.pmi.Layout;

/** A supervisor hands the next build's agent these entries of the first release. Never change their bytes. */
class RecordedJournalTest {
    @Test
    void theEntriesOfTheFirstReleaseAreUnderstood() {
        assertEquals(
                new Entry.Opening(new Roster(new Layout("1.0", List.of(0, 1), 1), List.of(1))),
                read("01 00000003312e30 00000002 00000000 00000001 00000001 00000001 00000001"));
        assertEquals(new Entry.Keys(7, Bytes.of("k"), true), read("02 00000007 000000016b 01"));
        assertEquals(new Entry.Question(1, 2, Bytes.of("q")), read("03 00000001 00000002 0000000171"));
        assertEquals(new Entry.Answer(1, 2, Bytes.of("a")), read("04 00000001 00000002 0000000161"));
    }

    private static Entry read(String hex) {
        return Entry.read(new FieldReader(HexFormat.of().parseHex(hex.replace(" ", ""))));
    }
}
