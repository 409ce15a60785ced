package sluice.api.why;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import sluice.model.job.Reason;

class ReasonTextTest {
    @Test
    void everyReasonHasASentence() {
        for (Reason reason : EnumSet.complementOf(EnumSet.of(Reason.NONE)))
            assertTrue(ReasonText.of(reason).matches("[A-Z].+\\."), reason::name);
    }

    @Test
    void aLimitNamesItsHolderResourceAndScope() {
        assertEquals(
                "It is held back by its QOS's limit on memory on one node.",
                ReasonText.of(Reason.QOS_MAX_MEM_PER_NODE));
        assertEquals(
                "It is held back by its QOS's limit on running jobs for one user.",
                ReasonText.of(Reason.QOS_MAX_JOBS_PER_USER));
        assertEquals(
                "It is held back by its account's limit on minutes of CPUs.", ReasonText.of(Reason.ASSOC_GRP_CPU_MINS));
        assertEquals("It asks for less than its QOS's minimum of nodes.", ReasonText.of(Reason.QOS_MIN_NODE));
    }
}
