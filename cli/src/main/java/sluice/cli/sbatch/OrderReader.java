package sluice.cli.sbatch;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import sluice.api.Cluster;
import sluice.api.batch.BadPart;
import sluice.api.batch.BatchReader;
import sluice.cli.command.Context;
import sluice.cli.command.OptionTable;
import sluice.cli.command.OptionTable.Given;
import sluice.cli.request.Components;
import sluice.cli.request.JobRequest;
import sluice.cli.terminal.InvocationBuilder;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** sbatch for programs: the same options, directives and checks, with no process of the caller's behind them. */
public final class OrderReader implements BatchReader {
    private static final int UMASK = 022;

    private final OptionTable<BatchSettings> table = BatchOptions.table();
    private final OrderOptions named = new OrderOptions(table);
    private final String host;

    /** {@code host} is recorded as where the jobs were submitted. */
    public OrderReader(String host) {
        this.host = host;
    }

    @Override
    public Draft read(Cluster cluster, Order order) {
        try {
            return draft(cluster, order);
        } catch (BadPart bad) {
            if (bad.part() != null) throw bad;
            // Some values are judged only with all the others. The one at fault is then that without which all is well.
            throw order.options().keySet().stream()
                    .filter(name -> passesWithout(name, cluster, order))
                    .findFirst()
                    .map(name -> new BadPart("options." + name, bad.refusal()))
                    .orElse(bad);
        }
    }

    private boolean passesWithout(String option, Cluster cluster, Order order) {
        var others = new LinkedHashMap<>(order.options());
        others.remove(option);
        try {
            draft(
                    cluster,
                    new Order(order.script(), order.arguments(), order.directory(), order.environment(), others));
            return true;
        } catch (BadPart _) {
            return false;
        }
    }

    private Draft draft(Cluster cluster, Order order) {
        List<Given<BatchSettings>> options = named.read(order.options());
        Map<String, String> environment = Objects.requireNonNullElse(order.environment(), Map.of());
        var caller = new AbsentCaller(InvocationBuilder.builder()
                .id("")
                .command("sbatch")
                .arguments(words(options, order))
                .environment(environment)
                .directory(order.directory())
                .host(host)
                .umask(UMASK)
                .limits(List.of())
                .errorIsTerminal(true) // So that a refusal comes with its remedy.
                .build());
        var context = new Context(caller, cluster, InstantSource.system());
        var blame = new Blame(context, caller);

        Script script =
                blame.on("script", () -> Script.of("sbatch", null, order.arguments(), Text.encode(order.script())));
        boolean ownOnly =
                options.stream().anyMatch(given -> given.option().name().equals("ignore-pbs"));
        Directives directives = blame.on("script", () -> Directives.of(script, ownOnly));
        List<List<Given<BatchSettings>>> written = blame.on("script", () -> directives.options(table)).stream()
                .map(component -> blame.each(component, _ -> "script"))
                .toList();
        List<Given<BatchSettings>> variables = blame.each(table.fromVariables(environment), _ -> "environment");
        List<List<Given<BatchSettings>>> given = List.of(blame.each(options, option -> "options." + option.name()));

        Command.Submit command = blame.on(null, () -> {
            List<BatchSettings> components = Components.read(
                    written, _ -> variables, given, () -> new BatchSettings(context), settings -> settings.request);
            return command(blame, components, script, order.environment() == null);
        });
        var warnings = new ArrayList<>(caller.takeLines());
        script.repair().ifPresent(warnings::add);
        warnings.addAll(directives.warnings());
        directives.noteOnLateOnes().ifPresent(warnings::add);
        return new Draft(command, List.copyOf(warnings));
    }

    private static Command.Submit command(Blame blame, List<BatchSettings> components, Script script, boolean login) {
        BatchSettings first = components.getFirst();
        if (first.request.testOnly() || first.wrapped != null)
            throw new Refused(Code.UNSUPPORTED, "--test-only and --wrap are only for sbatch.", "Leave them out.");
        components.forEach(settings -> settings.loginEnvironment |= login);
        var command = new Command.Submit(
                components.stream().map(settings -> settings.component(script)).toList(),
                new Blob(script.content()),
                blame.on("environment", () -> BatchEnvironment.of(blame.context(), first)),
                false,
                first.request.owner());
        components.stream().map(settings -> settings.request).forEach(JobRequest::printNotes);
        return command;
    }

    /** The command line that it stands for, which accounting shows. Equal orders give equal lines. */
    private static List<String> words(List<Given<BatchSettings>> options, Order order) {
        List<String> words = options.stream()
                .map(given -> "--" + given.option().name() + (given.value().isEmpty() ? "" : "=" + given.value()))
                .sorted()
                .collect(Collectors.toCollection(ArrayList::new));
        if (!order.arguments().isEmpty()) words.add("/dev/stdin");
        words.addAll(order.arguments());
        return List.copyOf(words);
    }
}
