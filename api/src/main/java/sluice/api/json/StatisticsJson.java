package sluice.api.json;

import sluice.api.Statistics;
import sluice.api.Statistics.Requests;
import sluice.api.Statistics.Series;

/** sdiag's figures under Slurm's keys. Those of commits are Sluice's own. */
final class StatisticsJson {
    private StatisticsJson() {}

    static void write(Json json, Statistics all) {
        json.time("req_time", all.now());
        json.time("req_time_start", all.since());
        json.number("server_thread_count", all.activeRequests());
        series(json, "schedule_cycle", all.cycles());
        json.number("schedule_cycle_total", all.cycles().count());
        json.number("schedule_cycle_per_minute", all.cyclesPerMinute());
        json.number("schedule_queue_length", all.jobs().pending());
        json.number("jobs_submitted", all.jobs().submitted());
        json.number("jobs_started", all.jobs().started());
        json.number("jobs_completed", all.jobs().completed());
        json.number("jobs_canceled", all.jobs().cancelled());
        json.number("jobs_failed", all.jobs().failed());
        json.number("jobs_pending", all.jobs().pending());
        json.number("jobs_running", all.jobs().running());
        json.time("job_states_ts", all.now());
        series(json, "bf_cycle", all.plans());
        json.number("bf_cycle_counter", all.plans().count());
        json.number("bf_last_depth", all.plans().lastItems());
        json.number("bf_depth_mean", all.plans().meanItems());
        json.time("bf_when_last_cycle", all.plans().lastAt());
        series(json, "commit", all.commits());
        json.number("commit_counter", all.commits().count());
        json.number("commit_inputs", all.commits().totalItems());
        json.objects("rpcs_by_message_type", all.byType(), each -> {
            requests(json, "type_id", "message_type", each);
            json.zeros("queued dropped cycle_last cycle_max");
        });
        json.objects("rpcs_by_user", all.byUser(), each -> requests(json, "user_id", "user", each));
    }

    private static void series(Json json, String prefix, Series series) {
        json.number(prefix + "_last", series.lastMicros());
        json.number(prefix + "_max", series.maxMicros());
        json.number(prefix + "_mean", series.meanMicros());
        json.number(prefix + "_sum", series.totalMicros());
    }

    private static void requests(Json json, String idKey, String nameKey, Requests requests) {
        json.number(idKey, Integer.toUnsignedLong(requests.id()));
        json.text(nameKey, requests.name());
        json.number("count", requests.count());
        json.number("total_time", requests.totalMicros());
        json.set("average_time", requests.meanMicros());
    }
}
