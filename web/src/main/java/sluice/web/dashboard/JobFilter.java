package sluice.web.dashboard;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import sluice.api.JobView;
import sluice.model.job.Job;
import sluice.model.text.Digits;
import sluice.web.route.Query;
import sluice.web.route.Route;

/** What a page's filters ask of a job. An empty one asks nothing. */
record JobFilter(String text, String user, String partition, String node, String reason) {
    static final JobFilter NONE = new JobFilter("", "", "", "", "");

    static Route.Draft describe(Route.Draft route) {
        return route.query("q", "Part of a name, in any case, or an id.")
                .query("user", "A user's name.")
                .query("partition", "A partition's name.")
                .query("node", "A node that it has, or is planned on.")
                .query("reason", "Slurm's word for why it waits.");
    }

    static JobFilter read(Query query) {
        Function<String, String> given = name -> query.text(name).orElse("");
        return new JobFilter(
                given.apply("q").toLowerCase(Locale.ROOT),
                given.apply("user"),
                given.apply("partition"),
                given.apply("node"),
                given.apply("reason"));
    }

    boolean matches(JobView view) {
        Job job = view.job();
        return (user.isEmpty() || job.owner().name().equals(user))
                && (reason.isEmpty() || view.reason().text().equals(reason))
                && (partition.isEmpty() || partitions(job).contains(partition))
                && (node.isEmpty() || (job.run() == null ? view.plannedNodes() : job.nodes()).contains(node))
                && (text.isEmpty() || job.spec().name().toLowerCase(Locale.ROOT).contains(text) || hasId(job));
    }

    private boolean hasId(Job job) {
        long number = Digits.value(text);
        if (number != Digits.NOT_A_NUMBER)
            return job.id().value() == number || job.family().value() == number;
        return Character.isDigit(text.charAt(0)) && job.displayId().equals(text);
    }

    private static List<String> partitions(Job job) {
        return job.run() == null ? job.spec().partitions() : List.of(job.partition());
    }
}
