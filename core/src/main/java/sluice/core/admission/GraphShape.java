package sluice.core.admission;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sluice.model.command.GraphJob;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** Which job of a graph waits for which, by their places in its list. Nothing recurses: a chain may be deeper than the stack. */
final class GraphShape {
    private static final int MAX_KEYS_QUOTED = 10;

    private final List<GraphJob> jobs;
    private final Map<String, Integer> places = new HashMap<>();

    /** Refuses a graph that is too large, or has a key twice. */
    GraphShape(List<GraphJob> jobs) {
        this.jobs = jobs;
        long links = jobs.stream().mapToLong(job -> job.links().size()).sum();
        if (jobs.isEmpty() || jobs.size() > GraphJob.MAX_IN_GRAPH || links > GraphJob.MAX_LINKS_IN_GRAPH) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "A graph may have 1 to %d jobs, and %d links between them."
                            .formatted(GraphJob.MAX_IN_GRAPH, GraphJob.MAX_LINKS_IN_GRAPH),
                    "Make an array of jobs that are alike.");
        }
        for (GraphJob job : jobs) {
            if (places.putIfAbsent(job.key(), places.size()) == null) continue;
            throw new Refused(
                    Code.BAD_VALUE, "The graph has two jobs called " + Excerpt.of(job.key()) + ".", "Rename one.");
        }
    }

    int placeOfParent(GraphJob job, GraphJob.Link link) {
        Integer place = places.get(link.parent());
        if (place != null) return place;
        throw new Refused(
                Code.DEPENDENCY_PROBLEM,
                "%s depends on %s, which is not in the graph."
                        .formatted(Excerpt.of(job.key()), Excerpt.of(link.parent())),
                "Add that job, or correct the name.");
    }

    /** Every place, each before those of its parents. Refuses a circle, and a link to nothing. */
    List<Integer> childrenFirst() {
        List<List<Integer>> children = new ArrayList<>();
        jobs.forEach(_ -> children.add(new ArrayList<>()));
        int[] parentsLeft = new int[jobs.size()];
        for (int place = 0; place < jobs.size(); place++) {
            GraphJob job = jobs.get(place);
            parentsLeft[place] = job.links().size();
            for (GraphJob.Link link : job.links())
                children.get(placeOfParent(job, link)).add(place);
        }
        var order = new ArrayList<Integer>();
        for (int place = 0; place < jobs.size(); place++) if (parentsLeft[place] == 0) order.add(place);
        for (int next = 0; next < order.size(); next++)
            for (int child : children.get(order.get(next))) if (--parentsLeft[child] == 0) order.add(child);
        if (order.size() < jobs.size()) throw circle(parentsLeft);
        return order.reversed();
    }

    /** Each job that is left has a parent that is left, so following those comes round. */
    private Refused circle(int[] parentsLeft) {
        var path = new LinkedHashSet<Integer>();
        int place = IntStream.range(0, jobs.size())
                .filter(each -> parentsLeft[each] > 0)
                .findFirst()
                .orElseThrow();
        while (path.add(place)) {
            place = jobs.get(place).links().stream()
                    .map(link -> Objects.requireNonNull(places.get(link.parent())))
                    .filter(parent -> parentsLeft[parent] > 0)
                    .findFirst()
                    .orElseThrow();
        }
        List<Integer> walked = List.copyOf(path);
        List<Integer> circle = walked.subList(walked.indexOf(place), walked.size());
        String keys = circle.stream()
                .limit(MAX_KEYS_QUOTED)
                .map(each -> Excerpt.of(jobs.get(each).key()) + " -> ")
                .collect(Collectors.joining("", "", circle.size() > MAX_KEYS_QUOTED ? "... -> " : ""));
        return new Refused(
                Code.CIRCULAR_DEPENDENCY,
                "These jobs would wait for each other: " + keys
                        + Excerpt.of(jobs.get(place).key()) + ".",
                "Drop one link of the circle.");
    }
}
