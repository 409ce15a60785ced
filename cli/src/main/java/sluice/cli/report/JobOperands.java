package sluice.cli.report;

import java.util.List;
import sluice.cli.command.Exit;
import sluice.model.job.JobRef;
import sluice.model.refusal.Refused;

/** The job lists of sacct and sstat. */
public final class JobOperands {
    private JobOperands() {}

    public static List<JobRef> parse(String list) {
        return JobRef.splitList(list).stream().map(JobOperands::parseOne).toList();
    }

    private static JobRef parseOne(String text) {
        try {
            return JobRef.parse(text);
        } catch (Refused refused) {
            throw Exit.fatal("Bad job/step specified: " + text)
                    .explained(refused.refusal().explanation());
        }
    }
}
