package sluice.cli.request;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import sluice.cli.command.OptionTable;
import sluice.cli.command.OptionTable.Given;
import sluice.model.command.Command;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** The components of a heterogeneous job, which a lone {@code :} separates. Any other job has just one. */
public final class Components {

    private static final String SEPARATOR = ":";

    /** Options that hold for the later components too, until one of them says otherwise. */
    private static final Set<String> CARRIED_OVER = Set.of(
            "account",
            "acctg-freq",
            "begin",
            "chdir",
            "clusters",
            "comment",
            "deadline",
            "dependency",
            "distribution",
            "epilog",
            "error",
            "exclude",
            "export",
            "export-file",
            "get-user-env",
            "hold",
            "immediate",
            "input",
            "job-name",
            "kill-on-invalid-dep",
            "label",
            "mem",
            "nice",
            "no-requeue",
            "open-mode",
            "output",
            "priority",
            "prolog",
            "propagate",
            "pty",
            "qos",
            "quiet",
            "quit-on-interrupt",
            "requeue",
            "signal",
            "task-epilog",
            "task-prolog",
            "test-only",
            "time",
            "time-min",
            "unbuffered",
            "wckey");

    /** The options of each component, and the words after the last one's. */
    public record Line<S>(List<List<Given<S>>> options, List<String> operands) {}

    private Components() {}

    /** For sbatch and salloc, whose one script or command comes last and may have colons among its arguments. */
    public static <S> Line<S> scan(OptionTable<S> table, List<String> arguments) {
        var options = new ArrayList<List<Given<S>>>();
        for (List<String> rest = arguments; ; ) {
            OptionTable.Scanned<S> scanned = table.scan(rest, OptionTable.Operands.LAST);
            options.add(scanned.options());
            checkCount(options.size());
            List<String> operands = scanned.operands();
            if (operands.isEmpty() || !operands.getFirst().equals(SEPARATOR)) return new Line<>(options, operands);
            rest = operands.subList(1, operands.size());
        }
    }

    /** For srun, where each component has a command of its own, so that every lone colon separates. */
    public static List<List<String>> split(List<String> arguments) {
        var components = new ArrayList<List<String>>();
        components.add(new ArrayList<>());
        for (String word : arguments) {
            if (word.equals(SEPARATOR)) components.add(new ArrayList<>());
            else components.getLast().add(word);
        }
        checkCount(components.size());
        return components;
    }

    /**
     * The settings of each component. Arguments beat variables, which beat directives.
     *
     * @param directives those of each component of a batch script; empty for the other commands
     * @param variables from {@link OptionTable#fromVariables}, for the component with that index
     */
    public static <S> List<S> read(
            List<List<Given<S>>> directives,
            IntFunction<List<Given<S>>> variables,
            List<List<Given<S>>> arguments,
            Supplier<S> fresh,
            Function<S, JobRequest> requestOf) {
        int count = Math.max(directives.size(), arguments.size());
        checkCount(count);
        var components = new ArrayList<S>();
        for (int index = 0; index < count; index++) {
            S settings = fresh.get();
            List<Given<S>> defaults = variables.apply(index);
            apply(directives, index, settings, requestOf.apply(settings));
            requestOf.apply(settings).asDefaults(() -> defaults.forEach(given -> given.applyTo(settings)));
            apply(arguments, index, settings, requestOf.apply(settings));
            components.add(settings);
        }
        return components;
    }

    private static <S> void apply(List<List<Given<S>>> source, int index, S settings, JobRequest request) {
        for (List<Given<S>> earlier : source.subList(0, Math.min(index, source.size()))) {
            for (Given<S> given : earlier) {
                String name = given.option().name();
                // As a default, --mem gives way to a later component's --mem-per-cpu and does not clash with it.
                if (name.equals("mem")) request.asDefaults(() -> given.applyTo(settings));
                else if (CARRIED_OVER.contains(name)) given.applyTo(settings);
            }
        }
        if (index < source.size()) source.get(index).forEach(given -> given.applyTo(settings));
    }

    private static void checkCount(int count) {
        if (count > Command.Submit.MAX_COMPONENTS) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The job is over the limit of " + Command.Submit.MAX_COMPONENTS + " components.",
                    "Join those that are alike.");
        }
    }
}
