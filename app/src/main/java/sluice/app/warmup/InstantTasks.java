package sluice.app.warmup;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.model.job.ExitStatus;
import sluice.model.step.Stdio;
import sluice.model.text.Bytes;

/** The streams of tasks that each print a line and succeed. */
final class InstantTasks implements StepChannel {
    private final Queue<StepOutput> outputs = new ArrayDeque<>();
    private final Runnable whenRead;

    InstantTasks(List<Integer> ranks, Runnable whenRead) {
        this.whenRead = whenRead;
        for (int rank : ranks) {
            outputs.add(new StepOutput.Data(outputs.size() + 1L, rank, false, true, Bytes.of("warm\n")));
            outputs.add(new StepOutput.TaskEnded(outputs.size() + 1L, rank, ExitStatus.SUCCESS));
        }
    }

    @Override
    public StepOutput read() {
        StepOutput next = outputs.poll();
        if (next == null) return new StepOutput.End();
        if (outputs.isEmpty()) whenRead.run();
        return next;
    }

    @Override
    public boolean ready() {
        return true;
    }

    @Override
    public void acknowledge(long offset) {}

    @Override
    public void input(long offset, Bytes bytes) {}

    @Override
    public void resize(Stdio.WindowSize size) {}

    @Override
    public void close() {}
}
