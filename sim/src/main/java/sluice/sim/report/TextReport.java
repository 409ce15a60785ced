package sluice.sim.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import sluice.sim.replay.JobLog;
import sluice.sim.replay.Omissions;
import sluice.sim.replay.Omissions.Omission;
import sluice.sim.replay.Schedule;

/** What {@code sluice simulate} prints. */
public final class TextReport {
    private TextReport() {}

    /** Such as {@code a.swf: 98 jobs on 64 CPUs; dropped 2 (no run time: 2)}. */
    public static String preparation(JobLog log, long cpus) {
        return "%s: %s on %s; dropped %d%s"
                .formatted(
                        log.name(),
                        counted(log.jobs().size(), "job"),
                        counted(cpus, "CPU"),
                        Omissions.total(log.dropped()),
                        log.dropped().isEmpty() ? "" : " (" + reasons(log.dropped()) + ")");
    }

    public static String reasons(List<Omission> omissions) {
        return omissions.stream()
                .map(each -> each.reason() + ": " + each.jobs())
                .collect(Collectors.joining(", "));
    }

    public static String table(List<Schedule> schedules) {
        var rows = new ArrayList<>(List.of(Figures.HEADINGS));
        schedules.forEach(schedule -> rows.add(Figures.cells(schedule)));
        int[] widths = new int[Figures.HEADINGS.size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++)
                widths[i] = Math.max(widths[i], row.get(i).length());
        }
        var text = new StringBuilder();
        for (List<String> row : rows) {
            text.append(row.getFirst()).repeat(' ', widths[0] - row.getFirst().length());
            for (int i = 1; i < widths.length; i++)
                text.repeat(' ', 2 + widths[i] - row.get(i).length()).append(row.get(i));
            text.append('\n');
        }
        unserved(schedules).forEach(note -> text.append(note).append('\n'));
        return text.toString();
    }

    /** A line for each reason for which a schedule lacks jobs. */
    static List<String> unserved(List<Schedule> schedules) {
        return schedules.stream()
                .flatMap(schedule -> schedule.unserved().stream()
                        .map(each -> schedule.name() + ": " + counted(each.jobs(), "job") + " " + each.reason()))
                .toList();
    }

    private static String counted(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }
}
