package sluice.model.time;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/**
 * Zones spelled out in TZ, such as {@code EST5} or {@code CET-1CEST,M3.5.0,M10.5.0/3}. Java makes a {@code ZoneId} with
 * summer time only from registered rules, and never forgets them; so each is registered once, and past
 * {@link #MAX_REGISTERED} a new one keeps standard time all year.
 */
final class PosixZones {
    private static final int MAX_REGISTERED = 256;
    private static final int FIRST_YEAR = 1970;
    private static final int LAST_YEAR = 2100;
    private static final int HOUR_SECONDS = 3600;
    private static final int DEFAULT_CHANGE_SECONDS = 2 * HOUR_SECONDS;
    private static final int LAST_WEEK = 5;
    private static final int COMMON_YEAR = 2001;
    private static final String DEFAULT_START = "M3.2.0";
    private static final String DEFAULT_END = "M11.1.0";

    private static final String NAME = "([A-Za-z]{3,16}|<[A-Za-z0-9+-]{3,16}>)";
    private static final String CLOCK = "[+-]?\\d{1,3}(?::\\d\\d?){0,2}";
    private static final String CHANGE = "((?:M\\d\\d?\\.[1-5]\\.[0-6]|J?\\d{1,3})(?:/" + CLOCK + ")?)";
    private static final Pattern FORM = Pattern.compile(
            NAME + "(" + CLOCK + ")(?:" + NAME + "(" + CLOCK + ")?(?:," + CHANGE + "," + CHANGE + ")?)?");

    private static final Map<String, ZoneId> REGISTERED = new HashMap<>();

    private PosixZones() {}

    /** Null if the text is not such a zone. */
    static @Nullable Zone parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) return null;
        try {
            ZoneOffset standard = ZoneOffset.ofTotalSeconds(-seconds(form.group(2)));
            if (form.group(3) == null) return new Zone(standard, unquoted(form.group(1)), null);
            return new Zone(register(form, standard), unquoted(form.group(1)), unquoted(form.group(3)));
        } catch (DateTimeException _) {
            return null;
        }
    }

    private static synchronized ZoneId register(Matcher form, ZoneOffset standard) {
        ZoneId known = REGISTERED.get(form.group());
        if (known != null) return known;
        if (REGISTERED.size() >= MAX_REGISTERED) return standard;
        String id = "POSIX/" + HexFormat.of().formatHex(Text.encode(form.group()));
        ZoneRulesProvider.registerProvider(new Provider(id, rules(form, standard)));
        ZoneId zone = ZoneId.of(id);
        REGISTERED.put(form.group(), zone);
        return zone;
    }

    private static ZoneRules rules(Matcher form, ZoneOffset standard) {
        ZoneOffset summer = ZoneOffset.ofTotalSeconds(
                form.group(4) == null ? standard.getTotalSeconds() + HOUR_SECONDS : -seconds(form.group(4)));
        if (summer.equals(standard)) return standard.getRules();
        String start = Objects.requireNonNullElse(form.group(5), DEFAULT_START);
        String end = Objects.requireNonNullElse(form.group(6), DEFAULT_END);
        var changes = new ArrayList<ZoneOffsetTransition>();
        for (int year = FIRST_YEAR; year <= LAST_YEAR; year++) {
            changes.add(ZoneOffsetTransition.of(change(start, year), standard, summer));
            changes.add(ZoneOffsetTransition.of(change(end, year), summer, standard));
        }
        Collections.sort(changes);
        return ZoneRules.of(standard, changes.getFirst().getOffsetBefore(), List.of(), changes, List.of());
    }

    private static LocalDateTime change(String rule, int year) {
        List<String> parts = Text.split(rule, '/');
        int seconds = parts.size() > 1 ? seconds(parts.get(1)) : DEFAULT_CHANGE_SECONDS;
        return day(parts.getFirst(), year).atStartOfDay().plusSeconds(seconds);
    }

    private static LocalDate day(String rule, int year) {
        if (Digits.isDigit(rule.charAt(0))) return LocalDate.ofYearDay(year, 1).plusDays(Integer.parseInt(rule));
        List<Integer> fields = Text.split(rule.substring(1), '.').stream()
                .map(Integer::valueOf)
                .toList();
        if (rule.startsWith("J"))
            return MonthDay.from(LocalDate.ofYearDay(COMMON_YEAR, fields.getFirst()))
                    .atYear(year);
        int week = fields.get(1) == LAST_WEEK ? -1 : fields.get(1);
        return LocalDate.of(year, fields.getFirst(), 1)
                .with(TemporalAdjusters.dayOfWeekInMonth(week, DayOfWeek.SUNDAY.plus(fields.get(2))));
    }

    private static int seconds(String clock) {
        int seconds = 0;
        int unit = HOUR_SECONDS;
        for (String field : Text.split(clock, ':')) {
            seconds += Math.abs(Integer.parseInt(field)) * unit;
            unit /= 60;
        }
        return clock.startsWith("-") ? -seconds : seconds;
    }

    private static String unquoted(String name) {
        return name.startsWith("<") ? name.substring(1, name.length() - 1) : name;
    }

    private static final class Provider extends ZoneRulesProvider {
        private final String id;
        private final ZoneRules rules;

        Provider(String id, ZoneRules rules) {
            this.id = id;
            this.rules = rules;
        }

        @Override
        protected Set<String> provideZoneIds() {
            return Set.of(id);
        }

        @Override
        protected ZoneRules provideRules(String zoneId, boolean forCaching) {
            return rules;
        }

        @Override
        protected NavigableMap<String, ZoneRules> provideVersions(String zoneId) {
            return new TreeMap<>(Map.of("POSIX", rules));
        }
    }
}
