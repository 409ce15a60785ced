package sluice.model.gres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;

class GresTest {
    @Test
    void aNumberIsACountAndAnythingElseAType() {
        assertTable(Gres::parseList, """
                gpu => [gpu:1]
                gpu:2 => [gpu:2]
                gpu:2080ti => [gpu:2080ti:1]
                gpu:1080:2 => [gpu:1080:2]
                gpu:1g.5gb:2,scratch:4k => [gpu:1g.5gb:2, scratch:4096]
                gres/gpu:a100=2 => [gpu:a100:2]
                gres:gpu:1 => [gpu:1]
                NONE => []
                """);
        assertEquals(List.of(new Gres("gpu", null, 2), new Gres("gpu", "a100", 1)), Gres.parseGpus("2,a100:1"));
    }

    @Test
    void malformedRequestsAreRefused() {
        assertRefused(Code.INVALID_GRES, Gres::parseList, "gpu:", "gpu::1", "gpu:a100:", ":1", "gpu:a:b");
        assertRefused(Code.INVALID_LICENSE, Licence::parseList, "a:", ":1", "a:b", "a:-1");
    }

    @Test
    void licencesOfOneNameAddUp() {
        assertEquals(List.of(new Licence("a", 3), new Licence("b@db", 4)), Licence.parseList("a,b@db*4,a:2"));
    }

    @Property(seed = "1")
    void aRequestReadsBack(@ForAll @IntRange(min = 0) int count, @ForAll boolean typed) {
        var gres = new Gres("gpu", typed ? "a" + count : null, count);
        assertEquals(List.of(gres), Gres.parseList(gres.toString()));
    }
}
