package sluice.app.fabric.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import sluice.app.fabric.check.Rounds.Pair;
import sluice.messaging.Provider;

/** The whole check, on four made-up nodes whose commands are answered here. */
class DrainTest {
    private final List<List<String>> changes = new ArrayList<>();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private boolean administrator = true;

    @Test
    void anOutlierIsDrainedWithItsFiguresButOnlyIfThatWasAskedFor() throws Exception {
        assertFalse(check(false, pair -> pair.leader() == 0));
        assertEquals(List.of(), changes);
        assertFalse(check(true, pair -> pair.leader() == 0));
        String reason = "Reason=fabric check: slow: 10.0 us and 100.0 MB/s, where 10.0 us and 1000.0 MB/s are usual";
        assertEquals(List.of(List.of("scontrol", "update", "NodeName=n0", "State=DRAIN", reason)), changes);
    }

    @Test
    void nothingIsDrainedForHealthOrOneBadPairOrHalfTheNodes() throws Exception {
        assertTrue(check(true, _ -> false));
        assertFalse(check(true, new Pair(0, 1)::equals));
        assertFalse(check(true, pair -> pair.leader() < 2));
        assertEquals(List.of(), changes);
    }

    @Test
    void aRefusedDrainIsAnErrorThatLeavesTheReport() {
        administrator = false;
        IOException refusal = assertThrows(IOException.class, () -> check(true, pair -> pair.leader() == 0));
        assertEquals("n0 was not drained. Only an administrator can do that.", refusal.getMessage());
        assertTrue(printed.toString(UTF_8).endsWith("Outliers: n0. Other bad pairs: none.\n"), printed::toString);
    }

    private boolean check(boolean drain, Predicate<Pair> isSlow) throws IOException, InterruptedException {
        Commands commands = (words, onFailure) -> switch (words.getFirst()) {
            case "sinfo" -> "n0 p idle up\nn1 p idle up\nn2 p idle up\nn3 p idle up\n";
            case "srun" ->
                Rounds.pairs(4).stream()
                        .map(pair -> line(pair, isSlow.test(pair) ? 100 : 1000))
                        .collect(joining("\n"));
            default -> {
                if (!administrator) throw new IOException(onFailure);
                changes.add(words);
                yield "";
            }
        };
        return new Check(Optional.empty(), Optional.empty(), Provider.AUTO, Optional.empty(), drain)
                .run(commands, new PrintStream(printed, true, UTF_8));
    }

    private static String line(Pair pair, double megabytesPerSecond) {
        return new Reading("n" + pair.leader(), "n" + pair.follower(), Reading.Way.NETWORK, 10, megabytesPerSecond, "")
                .line();
    }
}
