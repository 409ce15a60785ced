package sluice.model.fields;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class FieldWriterTest {
    @Test
    void anAssignmentIsTheTextThatItStandsFor() {
        List<String> texts = List.of("", "PATH", "a=b?", "café", "\uDC80 is not UTF-8", "x".repeat(1000));
        var assignments = new FieldWriter();
        var expected = new FieldWriter();
        for (String name : texts) {
            for (String value : texts) {
                assignments.assignment(name, value);
                expected.text(name + "=" + value);
            }
        }
        assertEquals(expected.fields(), assignments.fields());
    }
}
