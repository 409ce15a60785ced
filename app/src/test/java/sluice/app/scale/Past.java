package sluice.app.scale;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import sluice.model.blob.Blob;
import sluice.model.dependency.Dependency;
import sluice.model.event.Event;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.store.Journal;

/** Writes finished jobs, each with its batch step, straight to a journal. They are spread over the last 100 days. */
final class Past {
    private static final int JOBS_A_COMMIT = 20_000;
    private static final Duration SPAN = Duration.ofDays(100);

    private Past() {}

    static void write(Journal journal, int jobs) {
        var mix = new Mix(false);
        Instant first = Instant.now().minus(SPAN).minus(Duration.ofDays(2));
        Duration gap = SPAN.dividedBy(jobs);
        List<Blob> scripts = IntStream.range(0, 100).mapToObj(Mix::script).toList();
        List<Blob> environments =
                IntStream.range(0, 100).mapToObj(Mix::environment).toList();
        for (int number = 1; number <= jobs; number++) {
            Instant at = first.plus(gap.multipliedBy(number));
            var share = new NodeShare("n" + (1 + number % 4), 1, 1, 1_000, List.of());
            Ending ending = Ending.exited(ExitStatus.SUCCESS, at.plusSeconds(60));
            Blob script = scripts.get(number % scripts.size());
            Blob environment = environments.get(number % environments.size());
            Job job = JobBuilder.builder()
                    .id(new JobId(number))
                    .owner(Mix.owner(number))
                    .spec(mix.spec(number))
                    .dependency(Dependency.NONE)
                    .submitted(at)
                    .eligible(at)
                    .leastNodes(1)
                    .script(script.id())
                    .environment(environment.id())
                    .phase(new Phase.Ended(Run.starting(new Allocation("main", List.of(share)), at), ending))
                    .build();
            Step step = Step.starting(
                            new StepKey(job.id(), 0, StepId.BATCH),
                            null,
                            null,
                            List.of(new StepShare(share, List.of(0))),
                            at)
                    .withUnfinished(List.of())
                    .withEnding(ending);
            journal.write(List.of(
                    new Event.BlobAdded(script),
                    new Event.BlobAdded(environment),
                    new Event.JobChanged(job),
                    new Event.StepChanged(step)));
            if (number % JOBS_A_COMMIT == 0 || number == jobs) journal.commit();
        }
    }
}
