package sluice.pmi.server;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BadInputTest {
    @Test
    void eachMistakeFailsTheStepAndSaysWhy() {
        assertFails("'GET / HTTP/1.1' is not a list of name=value", "GET / HTTP/1.1\n");
        assertFails("a message has no cmd", "key=k\n");
        assertFails("'fly' is not a command of PMI-1", "cmd=fly\n");
        assertFails("'fly' is not a command of PMI-2", "8     cmd=fly;");
        assertFails("'cmd=fly' is not a list of name=value", "7     cmd=fly");
        assertFails("'12x456' does not start with a length", "12x456");
        assertFails("'get' has no key", "cmd=get kvsname=2.0\n");
        assertFails("the exitcode of 'abort' is not a number", "cmd=abort exitcode=many\n");
        assertFails("'barrier_in' came before init", "cmd=finalize\ncmd=barrier_in\n");
        assertFails("it entered a fence that it was already in", "cmd=barrier_in\ncmd=barrier_in\n");
    }

    @Test
    void eachLimitIsNamed() {
        assertFails("a message is over the limit of 65536 bytes", "x".repeat(65_537));
        assertFails("a message is over the limit of 65536 bytes", "999999");
        assertFails("the key of 'put' is over the limit of 64 bytes", put("k".repeat(65), 1));
        assertFails("the value of 'put' is over the limit of 1024 bytes", put("k", 1025));
        assertFails(
                "it waits for more than 256 node attributes",
                "37    cmd=info-getnodeattr;key=k;wait=TRUE;".repeat(257));
        assertEquals(
                List.of("0 failed: what one node puts between two fences is over the limit of 8388608 bytes"),
                flood(new Rehearsal(0, 1)));
        assertEquals(
                List.of("0 failed: the key-value space is over the limit of 67108864 bytes"), flood(new Rehearsal(0)));
    }

    @Property(seed = "4")
    void repliesDoNotDependOnWhereTheBytesAreCut(@ForAll @IntRange(min = 1, max = 60) int pieceBytes) {
        String requests = put("k", 50) + "mcmd=spawn\nendcmd\n" + "25    cmd=kvs-get;jobid=;key=k;" + "cmd=finalize\n";
        Rehearsal whole = new Rehearsal(0).joined();
        whole.write(0, requests);
        Rehearsal cut = new Rehearsal(0).joined();
        for (int at = 0; at < requests.length(); at += pieceBytes)
            cut.write(0, requests.substring(at, Math.min(requests.length(), at + pieceBytes)));
        assertEquals(whole.read(0), cut.read(0));
        assertEquals(List.of("0 finalized"), cut.events);
    }

    @Property(seed = "4")
    void noiseFailsAStepAtMostOnceAndThrowsNothing(@ForAll @Size(max = 12) List<@IntRange(max = 13) Integer> picks) {
        List<String> scraps = List.of(
                "cmd=", "put", "ring", "=", ";", ";;", " ", "\n", "9     ", "0     ", "m", "\nendcmd\n", "\0", "ÿ");
        Rehearsal step = new Rehearsal(0).joined();
        picks.forEach(pick -> step.write(0, scraps.get(pick)));
        assertTrue(step.events.size() <= 1, step.events::toString);
    }

    private static List<String> flood(Rehearsal step) {
        step.joined();
        for (int key = 0; step.events.isEmpty(); key++) step.write(0, put("k" + key, 1024));
        return step.events;
    }

    private static String put(String key, int valueBytes) {
        return "cmd=put kvsname=2.0 key=" + key + " value=" + "v".repeat(valueBytes) + "\n";
    }

    private static void assertFails(String why, String input) {
        Rehearsal step = new Rehearsal(0, 0).joined();
        step.write(0, input);
        assertEquals("0 failed: " + why, step.events.getLast());
        step.write(1, "cmd=get_maxes\n");
        assertEquals("", step.read(1));
    }
}
