package sluice.sim.faults;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import sluice.controller.writer.Input;
import sluice.model.command.Command;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.node.NodeOrder;
import sluice.model.step.Step;

/** Tells a schedule as it happens, for whoever replays a seed. */
record Trace(@Nullable PrintStream out) {
    static final Trace NONE = new Trace(null);

    void note(String what, Object detail) {
        if (out != null) out.println(what + " " + describe(detail));
    }

    private static String describe(Object detail) {
        return switch (detail) {
            case Input.Request request -> request.id() + " " + describe(request.command());
            case Command.Submit submit ->
                "Submit " + Truth.nameOf(submit) + " "
                        + submit.components().getFirst().spec().resources();
            case Command.Reconfigure _ -> "Reconfigure";
            case Event.Configured(var files) -> "Configured " + files.scheduling();
            case Event.JobChanged(Job job) ->
                "job %s (%s, %s of %s, attempt %d, QOS %s, reservation %s, limit %s) %s"
                        .formatted(
                                job.id(),
                                job.displayId(),
                                job.spec().name(),
                                job.owner().name(),
                                job.restarts(),
                                job.spec().labels().qos(),
                                job.spec().labels().reservation(),
                                job.spec().timing().limit(),
                                job.phase());
            case Event.StepChanged(Step step) ->
                "step %s on %s, stop %s, %s".formatted(step.key(), step.unfinished(), step.stop(), step.ending());
            case NodeOrder.Launch launch ->
                "Launch " + launch.key() + " on " + launch.node() + " until " + launch.deadline();
            default -> detail.toString();
        };
    }
}
