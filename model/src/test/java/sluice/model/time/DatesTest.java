package sluice.model.time;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;

class DatesTest {
    private static final Instant NOW = Instant.parse("2026-12-25T09:29:01Z");

    private static Instant future(String text) {
        return Dates.parse(text, NOW, ZoneOffset.UTC);
    }

    private static String shown(String tz, String format, String time) {
        return TimeStyle.of(Map.of("TZ", tz, "SLURM_TIME_FORMAT", format)).format(Instant.parse(time), NOW);
    }

    @Test
    void beginTimesAreReadAsSlurmReadsThem() {
        assertTable(DatesTest::future, """
                16:00 => 2026-12-25T16:00:00Z
                09:00 => 2026-12-26T09:00:00Z
                4:00 PM => 2026-12-25T16:00:00Z
                12:00am => 2026-12-26T00:00:00Z
                0101 => 2027-01-01T00:00:00Z
                010130 => 2030-01-01T00:00:00Z
                12/25 => 2027-12-25T00:00:00Z
                01.02.30 => 2030-01-02T00:00:00Z
                01/02/30-10:00 => 2030-01-02T10:00:00Z
                2030-01-02 10:00:05 => 2030-01-02T10:00:05Z
                tomorrow => 2026-12-26T00:00:00Z
                tomorrowT10:00 => 2026-12-26T10:00:00Z
                teatime => 2026-12-25T16:00:00Z
                midnight => 2026-12-26T00:00:00Z
                now+90 => 2026-12-25T09:30:31Z
                now + 5 => 2026-12-25T09:29:06Z
                NOW+1DAY => 2026-12-26T09:29:01Z
                now-2hours => 2026-12-25T07:29:01Z
                uts1900000000 => 2030-03-17T17:46:40Z
                """);
    }

    @Test
    void aQueryLooksBackwards() {
        Instant june = Instant.parse("2026-06-15T12:00:00Z");
        assertTable(text -> Dates.parsePast(text, june, ZoneOffset.UTC), """
                09:00 => 2026-06-15T09:00:00Z
                midnight => 2026-06-15T00:00:00Z
                0101 => 2026-01-01T00:00:00Z
                12/01 => 2025-12-01T00:00:00Z
                """);
    }

    @Test
    void otherTextIsRefused() {
        assertRefused(
                Code.BAD_VALUE,
                DatesTest::future,
                "",
                "someday",
                "4pm",
                "13:00pm",
                "24:00",
                "2030-13-01",
                "2030-02-31",
                "2030-01-02T10",
                "now+1h",
                "01/02/2030",
                "20300102");
    }

    @Property(seed = "1")
    void theStandardFormReadsBack(@ForAll @IntRange(min = 0) int epochSecond) {
        TimeStyle style = TimeStyle.of(Map.of("TZ", "IST-5:30"));
        Instant time = Instant.ofEpochSecond(epochSecond);
        assertEquals(time, Dates.parse(style.format(time, NOW), NOW, style.zone()));
    }

    @Test
    void zonesAreReadAsTheCLibraryReadsThem() {
        assertTable(tz -> shown(tz, "%H:%M %Z %z", "2030-07-01T12:00:00Z"), """
                Europe/Oslo => 14:00 CEST +0200
                :America/New_York => 08:00 EDT -0400
                /usr/share/zoneinfo/Asia/Tokyo => 21:00 JST +0900
                EST5 => 07:00 EST -0500
                EST5EDT => 08:00 EDT -0400
                UTC+3 => 09:00 UTC -0300
                <+0545>-5:45 => 17:45 +0545 +0545
                CET-1CEST,M3.5.0,M10.5.0/3 => 14:00 CEST +0200
                AAA0BBB,J60,300 => 13:00 BBB +0100
                """);
        assertEquals("2030-07-01T12:00:00", shown("No/Where", "no format", "2030-07-01T12:00:00Z"));
    }

    @Test
    void posixRulesChangeTheClocksWhenTheDatabaseDoes() {
        Map.of("CET-1CEST,M3.5.0,M10.5.0/3", "Europe/Oslo", "AEST-10AEDT,M10.1.0,M4.1.0/3", "Australia/Sydney")
                .forEach((rule, name) -> {
                    ZoneId spelled = TimeStyle.of(Map.of("TZ", rule)).zone();
                    for (int hours = 0; hours < 2 * 365 * 24; hours++) {
                        Instant time = Instant.parse("2020-01-01T00:00:00Z").plus(Duration.ofHours(hours));
                        assertEquals(
                                ZoneId.of(name).getRules().getOffset(time),
                                spelled.getRules().getOffset(time));
                    }
                });
    }

    @Test
    void formatsAreThoseOfStrftime() {
        assertTable(format -> shown("UTC", format, "2037-03-04T05:06:07Z"), """
                %s => 2119755967
                %d/%m/%y %H:%M => 04/03/37 05:06
                %c => Wed Mar  4 05:06:07 2037
                %A %B %-d %_m %^a %5Y => Wednesday March 4  3 WED 02037
                %j %U %W %V %G %u %w => 063 09 09 10 2037 3 3
                %F %r %l%P %% %Q $1 => 2037-03-04 05:06:07 AM  5am % %Q $1
                """);
    }

    @Test
    void relativeDatesSayLessTheNearerTheyAre() {
        assertTable(time -> shown("UTC", "relative", time), """
                2026-12-25T14:00:05Z => 14:00:05
                2026-12-24T14:00:05Z => Ystday 14:00
                2026-12-26T14:00:05Z => Tomorr 14:00
                2026-12-28T14:00:05Z => Mon 14:00
                2026-04-05T14:00:05Z => 5 Apr 14:00
                2030-06-06T14:00:05Z => 6 Jun 2030
                """);
    }
}
