package sluice.cli.request;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExportTest {
    private static final Map<String, String> CALLERS = Map.of("A", "1", "B", "2", "SLURM_CONF", "conf");

    private static Map<String, String> exported(String option) {
        return Export.parse(option).choose(CALLERS);
    }

    @Test
    void aListPassesOnlyItsNamesAndSlurmsOwn() {
        assertEquals(Map.of("A", "1", "C", "x=y", "SLURM_CONF", "conf"), exported("A,UNSET,C=x=y"));
    }

    @Test
    void aListedValueBeatsTheCallers() {
        assertEquals(Map.of("A", "new", "B", "2", "SLURM_CONF", "conf"), exported("A=new,all"));
    }

    @Test
    void quotesKeepCommasButAnApostropheIsJustOne() {
        assertEquals(
                List.of("A='x,y'", "B=x,y", "C=it's", "D=it's"),
                Export.parse("A='x,y',\"B=x,y\",C=it's,D=it's").items());
    }

    @Test
    void noneStartsFromTheLoginShellAndNilFromNothing() {
        assertEquals(new Export(false, true, List.of()), Export.parse("NONE"));
        assertEquals(new Export(false, false, List.of()), Export.parse("NIL"));
    }
}
