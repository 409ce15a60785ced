package sluice.cli.srun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.cli.command.Exit;
import sluice.model.array.IndexSet;
import sluice.model.step.Program;

class MultiProgramTest {
    @Test
    void quotesKeepWordsTogetherAndTheCommandLinesArgumentsComeLast() {
        assertEquals(
                List.of(
                        new Program.TaskCommand(
                                IndexSet.of(0, 2), List.of("sh", "-c", "echo  %t", "", "a b", "more"), true),
                        new Program.TaskCommand(null, List.of("true", "more"), true)),
                MultiProgram.parse(
                        "f", "# ranks\r\n0,2 sh -c 'echo  %t' '' \\\r\n a\\ b\r\n\r\n* true", List.of("more"), 3));
    }

    @Test
    void everyRankNeedsExactlyOneCommand() {
        assertEquals("Configuration file f invalid, no record for task id 1", refusal("0 true"));
        assertEquals("Duplicate record for task 1\nLine 2 of configuration file f invalid", refusal("0-1 a\n1 b"));
        assertEquals("Line 1 of configuration file f invalid", refusal("0-1"));
        assertEquals("Line 1 of configuration file f invalid", refusal("all true"));
    }

    private static String refusal(String content) {
        return String.valueOf(assertThrows(Exit.class, () -> MultiProgram.parse("f", content, List.of(), 2))
                .getMessage());
    }
}
