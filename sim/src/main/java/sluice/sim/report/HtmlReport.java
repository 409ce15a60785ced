package sluice.sim.report;

import static sluice.sim.report.Html.element;

import java.util.List;
import sluice.sim.replay.JobLog;
import sluice.sim.replay.Schedule;

/** One page that compares schedules. It has no script and fetches nothing, so it can be mailed. */
public final class HtmlReport {
    /** The colours are Okabe and Ito's, which colour-blind readers can tell apart. */
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
            body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
            h1 { font-size: 1.5rem; overflow-wrap: anywhere; }
            .table { overflow-x: auto; }
            table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
            th, td { padding: .3rem .8rem; text-align: right; border-bottom: 1px solid #8884; }
            th:first-child { text-align: left; padding-left: 0; }
            main { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); }
            figure { margin: 0; }
            figcaption { font-weight: 600; }
            figcaption span { font-weight: 400; font-size: .85rem; margin-right: .8rem; }
            i { display: inline-block; width: .7em; height: .7em; margin-right: .4em; background: var(--c); }
            text { fill: currentColor; font-size: 12px; }
            rect { fill: var(--c); }
            polyline { fill: none; stroke: var(--c); stroke-width: 1.6; stroke-linejoin: round; }
            .grid { stroke: #8884; }
            .s0 { --c: #0072b2; } .s1 { --c: #e69f00; } .s2 { --c: #009e73; } .s3 { --c: #cc79a7; }
            </style>
            """;

    private static final String DEFINITIONS =
            "Slowdown is the mean of max(1, (wait + run) / max(run, 10 s)). Utilisation is"
                    + " the share of the CPUs in use from the first arrival to the last end.";

    private HtmlReport() {}

    public static String of(JobLog log, List<Schedule> schedules) {
        String title = "Replay: " + log.name();
        var page = new StringBuilder(HEAD)
                .append(element("title", title))
                .append(element("h1", title))
                .append(element(
                        "p", TextReport.preparation(log, schedules.getLast().cpus())))
                .append(table(schedules));
        TextReport.unserved(schedules).forEach(note -> page.append(element("p", note)));
        page.append(element("p", DEFINITIONS)).append("\n<main>\n");
        for (Plots.Captioned plot : Plots.of(schedules)) {
            page.append("<figure><figcaption>").append(element("div", plot.caption()));
            for (int n = 0; n < schedules.size(); n++)
                page.append("<span>").append(key(schedules, n)).append("</span>");
            page.append("</figcaption>").append(plot.svg()).append("</figure>\n");
        }
        return page.append("</main>\n</html>\n").toString();
    }

    private static String table(List<Schedule> schedules) {
        var table = new StringBuilder("\n<div class='table'><table><tr>");
        Figures.HEADINGS.forEach(heading -> table.append(element("th", heading)));
        for (int n = 0; n < schedules.size(); n++) {
            table.append("</tr>\n<tr><th>").append(key(schedules, n)).append("</th>");
            Figures.cells(schedules.get(n)).stream().skip(1).forEach(cell -> table.append(element("td", cell)));
        }
        return table.append("</tr></table></div>\n").toString();
    }

    private static String key(List<Schedule> schedules, int n) {
        return "<i class='s" + n + "'></i>" + Html.escape(schedules.get(n).name());
    }
}
