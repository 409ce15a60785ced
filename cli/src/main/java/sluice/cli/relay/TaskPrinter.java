package sluice.cli.relay;

import java.io.ByteArrayOutputStream;
import java.util.EnumMap;
import java.util.Map;
import sluice.api.StepOutput;
import sluice.cli.terminal.Terminal;
import sluice.model.text.Text;

/**
 * Writes tasks' output to the caller, byte for byte or with each line's rank before it. A labelled line never holds two
 * tasks' output: one that is left open is ended when another task speaks, or its own ends. Calls come within {@link
 * Terminal#atomically}, which also orders them.
 */
public final class TaskPrinter {
    private static final int NOBODY = -1;
    private static final byte[] NEWLINE = {'\n'};

    private final Terminal terminal;
    private final boolean labelled;
    private final boolean rawMode;
    private final int labelWidth;

    /** Whose line is open on each stream. */
    private final Map<Terminal.Descriptor, Integer> speakers = new EnumMap<>(Terminal.Descriptor.class);

    public TaskPrinter(Terminal terminal, int tasks, boolean labelled, boolean rawMode) {
        this.terminal = terminal;
        this.labelled = labelled;
        this.rawMode = rawMode;
        labelWidth = Integer.toString(tasks - 1).length();
        for (Terminal.Descriptor stream : Terminal.Descriptor.values()) {
            terminal.recall(speakerKey(stream)).ifPresent(rank -> speakers.put(stream, Integer.valueOf(rank)));
        }
    }

    public void print(Lane lane, StepOutput output) {
        switch (output) {
            case StepOutput.Data data -> {
                Terminal.Descriptor stream = data.error() ? Terminal.Descriptor.ERR : Terminal.Descriptor.OUT;
                if (labelled)
                    label(stream, lane.firstRank() + data.rank(), data.bytes().array());
                else terminal.write(stream, data.bytes().array());
            }
            case StepOutput.Notice notice -> line(notice.line().stripTrailing());
            case StepOutput.TaskEnded ended -> {
                for (Terminal.Descriptor stream : Terminal.Descriptor.values()) {
                    if (speaker(stream) == lane.firstRank() + ended.rank()) endLine(stream);
                }
            }
            case StepOutput.End _ -> {}
        }
    }

    /** A line that is no task's, on standard error. */
    public void line(String text) {
        endLine(Terminal.Descriptor.ERR);
        terminal.err(text + (rawMode ? "\r\n" : "\n"));
    }

    private void label(Terminal.Descriptor stream, int rank, byte[] bytes) {
        if (bytes.length == 0) return;
        if (speaker(stream) != rank) endLine(stream);
        String digits = Integer.toString(rank);
        byte[] label = Text.encode(" ".repeat(labelWidth - digits.length()) + digits + ": ");
        var lines = new ByteArrayOutputStream(bytes.length + label.length);
        boolean open = speaker(stream) == rank;
        for (int start = 0, end = 0; start < bytes.length; start = end) {
            while (end < bytes.length && bytes[end] != '\n') end++;
            if (!open) lines.writeBytes(label);
            open = end == bytes.length;
            if (!open) end++;
            lines.write(bytes, start, end - start);
        }
        terminal.write(stream, lines.toByteArray());
        setSpeaker(stream, open ? rank : NOBODY);
    }

    private void endLine(Terminal.Descriptor stream) {
        if (speaker(stream) != NOBODY) terminal.write(stream, NEWLINE);
        setSpeaker(stream, NOBODY);
    }

    private int speaker(Terminal.Descriptor stream) {
        return speakers.getOrDefault(stream, NOBODY);
    }

    private void setSpeaker(Terminal.Descriptor stream, int rank) {
        if (speaker(stream) == rank) return;
        speakers.put(stream, rank);
        terminal.remember(speakerKey(stream), Integer.toString(rank));
    }

    private static String speakerKey(Terminal.Descriptor stream) {
        return "relay.speaker." + stream;
    }
}
