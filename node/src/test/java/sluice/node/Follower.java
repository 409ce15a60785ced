package sluice.node;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.model.job.ExitStatus;
import sluice.model.text.Text;

/** Stands in for srun: gathers what a step's channels give. */
final class Follower {
    private final Map<String, ByteArrayOutputStream> streams = new HashMap<>();
    final List<String> notices = new ArrayList<>();
    final Map<Integer, ExitStatus> exits = new HashMap<>();
    long offset;

    /** Reads and acknowledges all there is. */
    Follower toEnd(StepChannel channel) {
        try (channel) {
            while (next(channel)) channel.acknowledge(offset);
        }
        return this;
    }

    /** Reads, without acknowledging, until task 0's output ends so. */
    void until(StepChannel channel, String ending) {
        while (!out(0).endsWith(ending)) assertTrue(next(channel), () -> "the step ended after " + out(0));
    }

    boolean next(StepChannel channel) {
        switch (channel.read()) {
            case StepOutput.Data data -> {
                ByteArrayOutputStream stream = stream(data.rank(), data.error());
                assertFalse(exits.containsKey(data.rank()), "output after its task's end");
                stream.writeBytes(data.bytes().array());
                advance(data.offset());
            }
            case StepOutput.Notice notice -> {
                notices.add(notice.line());
                advance(notice.offset());
            }
            case StepOutput.TaskEnded ended -> {
                exits.put(ended.rank(), ended.exit());
                advance(ended.offset());
            }
            case StepOutput.End _ -> {
                return false;
            }
        }
        return true;
    }

    String out(int rank) {
        return Text.decode(stream(rank, false).toByteArray());
    }

    String err(int rank) {
        return Text.decode(stream(rank, true).toByteArray());
    }

    ByteArrayOutputStream stream(int rank, boolean error) {
        return streams.computeIfAbsent(rank + " " + error, _ -> new ByteArrayOutputStream());
    }

    private void advance(long to) {
        assertTrue(to > offset, "offsets grow");
        offset = to;
    }
}
