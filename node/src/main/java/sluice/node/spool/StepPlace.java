package sluice.node.spool;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobId;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;

/** One step on one node: what is claimed, and what one supervisor runs. */
public record StepPlace(String node, StepKey key) {
    private static final Pattern NAME = Pattern.compile("(\\d{1,10})\\.(\\d{1,9})\\.(-?\\d{1,9})@(.+)");

    static @Nullable StepPlace named(String fileName) {
        Matcher parts = NAME.matcher(fileName);
        if (!parts.matches()) return null;
        var job = new JobId(Integer.parseInt(parts.group(1)));
        var step = new StepId(Integer.parseInt(parts.group(3)));
        return new StepPlace(parts.group(4), new StepKey(job, Integer.parseInt(parts.group(2)), step));
    }

    @Override
    public String toString() {
        return key + " on " + node;
    }

    String fileName() {
        return key.job() + "." + key.restarts() + "." + key.step().value() + "@" + node;
    }
}
