package sluice.cli.squeue;

import java.util.Comparator;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sluice.api.json.JsonDocument;
import sluice.cli.command.Context;
import sluice.cli.command.JsonOption;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.table.Layout;
import sluice.cli.table.Listing;
import sluice.cli.table.Viewing;

/** Lists jobs, or steps. It only reads, and a listing of any length streams to the caller. */
public final class Squeue implements UserCommand {
    private static final String USUAL = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
    private static final String LONG = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";
    private static final String STARTS = "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
    private static final String STATES = "%.18i %.2t";
    private static final String STEPS = "%.15i %.8j %.9P %.8u %.9M %N";

    @Override
    public OptionTable<?> options() {
        return SqueueOptions.TABLE;
    }

    @Override
    public int run(Context context) {
        var options = new SqueueOptions();
        options.take(options.listing.parse(context, SqueueOptions.TABLE, options));
        var selection = new Selection(context, options);
        if (options.listing.json())
            options.listing.repeat(context, () -> printJson(JsonOption.document(context), options, selection));
        else if (options.steps != null) listSteps(context, options, selection);
        else listJobs(context, options, selection);
        return 0;
    }

    private static void printJson(JsonDocument document, SqueueOptions options, Selection selection) {
        if (options.steps != null) document.steps(selection.steps());
        else if (options.onlyStates) document.jobStates(selection.jobs());
        else document.jobs(selection.jobs());
    }

    private static void listJobs(Context context, SqueueOptions options, Selection selection) {
        Listing listing = options.listing;
        Consumer<String> unknown = unknownColumn(context, "job");
        var rows = new JobRows(options);
        Layout<JobRow> layout = listing.layout(JobColumns.TABLE, usualFormat(options), unknown, unknown);
        Supplier<Stream<JobRow>> listed = () -> {
            Viewing viewing = Viewing.of(context, listing.sizes(), options.expandPatterns);
            return rows.of(selection.jobs().stream()
                    .map(view -> selection.narrowed(JobRow.of(view, viewing)))
                    .toList());
        };
        // An array's tasks are unfolded only as they are read.
        if (options.taskRows) listing.print(context, layout, listed);
        else listing.printPacked(context, layout, listed);
    }

    private static String usualFormat(SqueueOptions options) {
        if (options.onlyStates) return STATES;
        if (options.expectedStarts) return STARTS;
        return options.listing.detailed() ? LONG : USUAL;
    }

    private static void listSteps(Context context, SqueueOptions options, Selection selection) {
        Listing listing = options.listing;
        Consumer<String> unknown = unknownColumn(context, "job step");
        Comparator<StepRow> order = StepColumns.TABLE.order(listing.sort().orElse("P,i"), Map.of());
        listing.print(
                context,
                listing.layout(StepColumns.TABLE, STEPS, unknown, unknown),
                () -> StepRow.allOf(selection.steps(), Viewing.of(context, listing.sizes(), false))
                        .sorted(order));
    }

    private static Consumer<String> unknownColumn(Context context, String kind) {
        return name -> {
            context.error("Invalid " + kind + " format specification: " + name);
            context.explain("--helpformat lists the letters of -o, and --helpFormat the names of -O.");
        };
    }
}
