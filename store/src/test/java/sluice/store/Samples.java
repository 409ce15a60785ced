package sluice.store;

import java.time.Instant;
import java.util.List;
import sluice.model.array.IndexSet;
import sluice.model.dependency.Dependency;
import sluice.model.feature.Constraint;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Mail;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.resource.Allocation;
import sluice.model.resource.Distribution;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.text.Text;
import sluice.model.user.ProcessLimit;
import sluice.model.user.User;

/** Records for stores to keep. */
public final class Samples {
    public static final Instant NOON = Instant.parse("2030-01-01T12:00:00.000001Z");
    static final String ODD_NAME =
            Text.decode(new byte[] {'\'', (byte) 0xff, '"', (byte) 0xf0, (byte) 0x9f, (byte) 0x98, (byte) 0x80});

    private Samples() {}

    public static Job waiting(int id) {
        Resources resources =
                Resources.NONE.withConstraint(Constraint.parse("a|b")).withDistribution(new Distribution.Plane(2));
        var batch = new Work.Batch(
                null, List.of(ODD_NAME, ""), "in", "out", null, true, false, 18, List.of(new ProcessLimit(7, -1)));
        return JobBuilder.builder()
                .id(new JobId(id))
                .owner(new User(1000, "ada", 1000, "lab"))
                .spec(JobSpec.plain(ODD_NAME, new Origin("host", "/", "sbatch", 1), batch)
                        .withResources(resources)
                        .withMail(new Mail(Mail.parseTypes("ALL"), null)))
                .dependency(Dependency.parse("afterok:1_2?singleton"))
                .submitted(NOON)
                .phase(new Phase.Pending(Hold.USER))
                .build();
    }

    static Job ended(Job job, int code) {
        Run run = Run.starting(new Allocation("main", List.of(new NodeShare("n1", 1, 1, 0, List.of()))), NOON);
        return job.withPhase(new Phase.Ended(run, Ending.exited(new ExitStatus(code, 0), NOON.plusSeconds(5))));
    }

    static Job task(int id, int array, String indices) {
        IndexSet tasks = IndexSet.parse(indices);
        return waiting(id)
                .withArray(
                        new ArrayPart(new JobId(array), tasks, tasks.size() > 1, 0, new ArrayPart.Shape(9, 1, 9, 1)));
    }
}
