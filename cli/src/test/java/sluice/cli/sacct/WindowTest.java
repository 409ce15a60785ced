package sluice.cli.sacct;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;

class WindowTest {
    private static final Instant NOW = Instant.parse("2030-05-06T12:00:00.25Z");
    private static final Instant END_OF_NOW = Instant.parse("2030-05-06T12:00:00.999999999Z");

    private final Settings settings = new Settings();

    private Window window() {
        return Window.of(settings, NOW, ZoneOffset.ofHours(2));
    }

    @Test
    void itOpensAtTheCallersMidnight() {
        assertEquals(new Window(Instant.parse("2030-05-05T22:00:00Z"), END_OF_NOW), window());
    }

    @Test
    void namedJobsAreFoundHoweverOldEvenWithAState() {
        settings.jobs.add(JobRef.parse("12"));
        settings.states.add(JobState.FAILED);
        assertEquals(new Window(Instant.EPOCH, END_OF_NOW), window());
    }

    @Test
    void aStateAloneLeavesOutWhatEndedAMomentAgo() {
        settings.states.add(JobState.RUNNING);
        assertTrue(window().overlaps(NOW.minusSeconds(5), null));
        assertFalse(window().overlaps(NOW.minusSeconds(5), NOW.minusMillis(1)));
    }

    @Test
    void aStateAndAStartLookAtThatSecondAlone() {
        settings.states.add(JobState.RUNNING);
        settings.start = "10:00";
        assertEquals(
                new Window(Instant.parse("2030-05-06T08:00:00Z"), Instant.parse("2030-05-06T08:00:00.999999999Z")),
                window());
    }
}
