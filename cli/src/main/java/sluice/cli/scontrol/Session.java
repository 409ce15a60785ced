package sluice.cli.scontrol;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.json.JsonDocument;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.JsonOption;
import sluice.cli.table.Viewing;
import sluice.cli.terminal.PacedOutput;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.size.SizeStyle;
import sluice.model.text.Excerpt;

/** One run of scontrol, which may carry out many commands: its switches, and whether anything has failed. */
final class Session {
    final Context context;
    boolean hiddenToo;
    boolean details;
    boolean oneLine;
    boolean quiet;
    boolean ended;
    boolean json;

    @Nullable
    String clusters;

    private int changesMade;
    private boolean failed;

    Session(Context context) {
        this.context = context;
    }

    Cluster cluster() {
        return context.cluster();
    }

    Viewing viewing() {
        return Viewing.of(context, SizeStyle.EXACT, true);
    }

    /** Changes are numbered in the order they are asked for, which is the same when the command is run again. */
    <R extends Reply> R execute(Command<R> command) {
        return cluster().execute("change" + changesMade++, command);
    }

    JsonDocument document() {
        return JsonOption.document(context);
    }

    void println(String line) {
        context.terminal().out(line + "\n");
    }

    void print(Stream<Stanza> stanzas) {
        var out = new PacedOutput(context.terminal());
        stanzas.forEachOrdered(stanza -> out.print(stanza.format(oneLine)));
    }

    /** Says that a listing is empty, which is no failure. */
    void nothingToShow(String line) {
        if (!quiet && !json) println(line);
    }

    /** Slurm says this on standard output. */
    void notFound(String what) {
        failed = true;
        nothingToShow(what + " not found");
    }

    /** Slurm's words for a refusal, or else ours, between {@code before} and {@code after}. */
    void refused(String before, Refusal refusal, String after) {
        failed = true;
        if (quiet) return;
        String wording = refusal.code().slurmWording();
        context.terminal().err(before + (wording.isEmpty() ? refusal.explanation() : wording) + after + "\n");
        if (!wording.isEmpty()) context.explain(refusal.explanation());
    }

    void endedEarly(Exit exit) {
        failed |= exit.report(context) != 0;
    }

    int status() {
        return failed ? 1 : 0;
    }

    static Refused unsupported(String what, String remedy) {
        return new Refused(Code.UNSUPPORTED, what + " is not supported.", remedy);
    }

    static Refusal noSuchJob(String id) {
        return new Refusal(
                Code.INVALID_JOB_ID,
                "There is no job " + Excerpt.of(id) + ".",
                "squeue lists the jobs that wait or run.");
    }
}
