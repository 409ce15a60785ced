package sluice.cli.sacct;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.JsonOption;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.report.Report;
import sluice.cli.terminal.PacedOutput;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.step.Step;
import sluice.model.time.TimeStyle;

/** Lists jobs and steps from the cluster's records: as a table, as JSON, or by their scripts or environments. */
public final class Sacct implements UserCommand {
    private static final String RULE = "-".repeat(80) + "\n";

    @Override
    public OptionTable<?> options() {
        return SacctOptions.TABLE;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        List<String> operands = SacctOptions.TABLE.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE);
        if (!operands.isEmpty()) {
            Stream<String> lines = Stream.concat(
                    Stream.of("Unknown arguments:"), operands.stream().map(word -> " " + word));
            throw Exit.error(1, lines.toArray(String[]::new)).explained("Name jobs with -j.");
        }
        Instant now = context.clock().instant();
        TimeStyle times = TimeStyle.of(context.invocation().environment());
        Window window = Window.of(settings, now, times.zone());
        if (settings.verbose) describe(context, settings, window, now);
        var selection = new Selection(context.cluster(), settings, window);
        var display = new Display(
                context.cluster().config(),
                now,
                times,
                settings.sizes(),
                settings.truncate ? window : null,
                settings.expandPatterns,
                ArrayPart.maxListLength(context.invocation().environment()));
        switch (settings.output) {
            case TABLE -> printTable(context, settings, selection, display);
            case JSON -> printJson(context, selection);
            case SCRIPT, ENVIRONMENT -> printStoredText(context, settings, selection);
        }
        return 0;
    }

    private static void describe(Context context, Settings settings, Window window, Instant now) {
        var environment = new HashMap<>(context.invocation().environment());
        environment.put("SLURM_TIME_FORMAT", "%a %b %d %T %Y");
        TimeStyle times = TimeStyle.of(environment);
        context.terminal()
                .err("sacct: Jobs %s in the time window from %s to %s\n"
                        .formatted(
                                settings.states.isEmpty()
                                        ? "Eligible"
                                        : settings.states.stream()
                                                .map(JobState::name)
                                                .collect(Collectors.joining(",")),
                                window.from().equals(Instant.EPOCH) ? "Epoch 0" : times.format(window.from(), now),
                                times.format(window.to(), now)));
    }

    private static void printTable(Context context, Settings settings, Selection selection, Display display) {
        var formats = new ArrayList<>(settings.formats);
        if (settings.brief) formats.add(SacctFields.BRIEF);
        if (settings.lengthy) formats.add(SacctFields.LONG);
        if (formats.isEmpty())
            formats.add(context.invocation().variable("SACCT_FORMAT").orElse(SacctFields.DEFAULT));
        var report = new Report<>(context.terminal(), settings.layout, SacctFields.select(String.join(",", formats)));
        selection.forEach(record -> {
            if (selection.showsJobRow(record.view().job())) report.add(new Row(record, null, display));
            for (Step step : selection.steps(record)) report.add(new Row(record, step, display));
        });
    }

    private static void printJson(Context context, Selection selection) {
        JsonOption.document(context)
                .accountedJobs(reader -> selection.forEach(
                        record -> reader.accept(new JobRecord(record.view(), selection.steps(record)))));
    }

    private static void printStoredText(Context context, Settings settings, Selection selection) {
        boolean script = settings.output == Settings.Output.SCRIPT;
        if (settings.jobs.isEmpty()) {
            throw Exit.fatal("When requesting job %s you must also request specific jobs with the '-j' option."
                    .formatted(script ? "scripts" : "environment"));
        }
        var output = new PacedOutput(context.terminal());
        selection.forEach(record -> {
            Job job = record.view().job();
            String title = script ? "Batch Script for %s\n" : "Environment used for %s (must be batch to display)\n";
            output.print(title.formatted(job.displayId()) + RULE + storedText(context.cluster(), job, script) + "\n");
        });
    }

    private static String storedText(Cluster cluster, Job job, boolean script) {
        if (job.script() == null) return "NONE\n";
        if (script) return cluster.script(job.id()).text();
        var text = new StringBuilder();
        cluster.environment(job.id())
                .forEach((name, value) ->
                        text.append(name).append('=').append(value).append('\n'));
        return text.toString();
    }
}
