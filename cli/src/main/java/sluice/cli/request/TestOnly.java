package sluice.cli.request;

import java.util.List;
import java.util.function.Supplier;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.resource.Allocation;
import sluice.model.time.TimeStyle;

/** --test-only: says on standard error when and where a job would start, or why it never could. */
public final class TestOnly {
    private TestOnly() {}

    /** {@code component} may throw {@link Refused}, as {@link JobRequest#component} does. */
    public static void report(JobRequest request, Supplier<Command.Component> component) {
        Context context = request.context;
        Reply.Forecast forecast;
        try {
            forecast = context.cluster().execute("foresee", new Command.Foresee(component.get()));
        } catch (Refused refused) {
            throw failure(request, refused.refusal());
        }
        forecast.warnings().forEach(request::warn);
        request.printNotes();
        Allocation allocation = forecast.allocation();
        request.inform("Job %s to start at %s using %d processors on nodes %s in partition %s"
                .formatted(
                        forecast.id(),
                        TimeStyle.of(context.invocation().environment())
                                .format(forecast.start(), context.clock().instant()),
                        allocation.totals().cpus(),
                        HostList.fold(allocation.nodeNames()),
                        allocation.partition()));
    }

    private static Exit failure(JobRequest request, Refusal refusal) {
        String wording = refusal.code().slurmWording();
        if (wording.isEmpty() || refusal.code() == Code.INVALID_GRES)
            return request.submitter.refuse(List.of(request), refusal);
        if (refusal.code() == Code.INVALID_PARTITION) {
            Submitter.preamble(List.of(request), refusal).ifPresent(request.context::error);
        }
        return Exit.verbatim(1, "allocation failure: " + wording).explained(refusal.explanation());
    }
}
