package sluice.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.model.array.ArraySpec;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.GraphJob;
import sluice.model.command.Reply;
import sluice.model.dependency.Condition;
import sluice.model.dependency.Dependency;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.text.Bytes;

class GraphTest {
    private static final Blob SCRIPT = new Blob(Bytes.of("#!/bin/sh\n"));
    private static final JobSpec SPEC = Story.spec(Resources.NONE).withKillOnInvalidDependency(true);

    private Story story = new Story();

    @Test
    void aMergeMayComeFirstAndRunsLast() {
        assertEquals(
                List.of(new JobId(1), new JobId(2), new JobId(3)),
                submit(job("merge", "left", "right"), job("left"), job("right")).ids());
        story.exit(2, 0);
        assertEquals(JobState.PENDING, story.state(1));
        story.exit(3, 0);
        assertEquals(JobState.RUNNING, story.state(1));
    }

    @Test
    void aFailureOutsideTheGraphPassesDownThroughIt() {
        story.exit(story.submit(SPEC), 1);
        var outside = new Command.Component(SPEC, ArraySpec.parse("1-2"), Dependency.parse("afterok:1"), false);
        submit(job("first").withComponent(outside), job("second", "first"), job("third", "second"), job("apart"));
        assertEquals(
                List.of(JobState.CANCELLED, JobState.CANCELLED, JobState.CANCELLED, JobState.RUNNING),
                IntStream.rangeClosed(2, 5).mapToObj(story::state).toList());
    }

    @Test
    void aFaultAnywhereIsNamedAndQueuesNothing() {
        assertRefused("'b' -> 'c' -> 'b'", job("a", "b"), job("b", "c"), job("c", "b"));
        assertRefused("'a' -> 'a'", job("a", "a"));
        assertRefused("'b' depends on 'c', which is not", job("a"), job("b", "c"));
        assertRefused("two jobs called 'a'", job("a"), job("a"));
        assertRefused("1 to 10000 jobs");
        var astray = new Command.Component(SPEC.withPartitions(List.of("none")), null, Dependency.NONE, false);
        assertRefused("'b': ", job("a"), job("b").withComponent(astray));
        GraphJob honest = job("a");
        var guessed = new Blob(Bytes.of("another's script")).id();
        assertRefused("not those of its jobs", new GraphJob("a", honest.component(), guessed, SCRIPT.id(), List.of()));
    }

    @Test
    void itsJobsCountTogetherAgainstLimits() {
        story = new Story(Story.CONFIG.withMaxJobCount(2));
        assertRefused("MaxJobCount", job("a"), job("b"), job("c"));
    }

    @Test
    void aChainMayBeAsLongAsTheGraph() {
        submit(IntStream.range(0, GraphJob.MAX_IN_GRAPH)
                .mapToObj(n -> n == 0 ? job("0") : job("" + n, "" + (n - 1)))
                .toArray(GraphJob[]::new));
        story.exit(1, 1);
        assertEquals(JobState.CANCELLED, story.state(GraphJob.MAX_IN_GRAPH));
    }

    private void assertRefused(String words, GraphJob... jobs) {
        String message = assertThrows(Refused.class, () -> submit(jobs)).getMessage();
        assertTrue(message.contains(words), message);
        assertEquals(List.of(), story.saved().jobs());
    }

    private Reply.GraphSubmitted submit(GraphJob... jobs) {
        return (Reply.GraphSubmitted) story.execute(Story.ADA, new Command.SubmitGraph(List.of(jobs), List.of(SCRIPT)));
    }

    private static GraphJob job(String key, String... parents) {
        return new GraphJob(
                key,
                new Command.Component(SPEC, null, Dependency.NONE, false),
                SCRIPT.id(),
                SCRIPT.id(),
                Arrays.stream(parents)
                        .map(parent -> new GraphJob.Link(Condition.Type.AFTEROK, parent))
                        .toList());
    }
}
