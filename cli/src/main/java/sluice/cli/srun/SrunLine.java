package sluice.cli.srun;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.cli.command.OptionTable.Given;
import sluice.cli.request.Components;
import sluice.cli.request.Values;
import sluice.cli.terminal.Invocation;
import sluice.model.array.IndexSet;
import sluice.model.command.Command;
import sluice.model.config.CommandDefaults;
import sluice.model.environment.JobVariables;
import sluice.model.job.JobRef;
import sluice.model.text.Digits;

/**
 * Reads srun's command line into the settings of each step. Inside a job, that job's variables are the defaults. Nothing
 * here reads a file or asks the cluster, so a run after a restart reads the line as the first did.
 */
final class SrunLine {
    private static final Pattern OF_A_GROUP = Pattern.compile("(.+)_HET_GROUP_(\\d+)");

    /** What one step takes from the line. */
    private record Part(List<Given<SrunSettings>> options, List<String> command, int hetGroup) {}

    private SrunLine() {}

    static List<SrunSettings> read(Context context, CommandDefaults site) {
        Invocation invocation = context.invocation();
        List<OptionTable.Scanned<SrunSettings>> components = Components.split(invocation.arguments()).stream()
                .map(words -> SrunOptions.TABLE.scan(words, OptionTable.Operands.LAST))
                .toList();
        Optional<String> surrounding = invocation.variable("SLURM_JOB_ID").or(() -> invocation.variable("SLURM_JOBID"));
        Optional<String> job = components.stream()
                .flatMap(component -> last(component.options(), SrunOptions.JOB_ID).stream())
                .findFirst()
                .or(() -> surrounding);
        List<Part> parts = parts(components, job.isPresent());
        List<SrunSettings> steps = Components.read(
                List.of(),
                index -> SrunOptions.TABLE.fromVariables(
                        job.isEmpty()
                                ? invocation.environment()
                                : defaults(
                                        invocation.environment(),
                                        job.equals(surrounding),
                                        parts.get(index).hetGroup())),
                parts.stream().map(Part::options).toList(),
                () -> new SrunSettings(context, site),
                settings -> settings.request);
        for (int index = 0; index < steps.size(); index++) {
            SrunSettings step = steps.get(index);
            step.job = job.map(id -> Values.parse(SrunOptions.JOB_ID, id, JobRef::parse))
                    .orElse(null);
            step.command = parts.get(index).command();
            step.hetGroup = parts.get(index).hetGroup();
            check(step);
        }
        return steps;
    }

    /** A component without a command has that of the next one that has one; one with several groups is repeated. */
    private static List<Part> parts(List<OptionTable.Scanned<SrunSettings>> components, boolean insideJob) {
        var parts = new ArrayList<Part>();
        for (int index = 0; index < components.size(); index++) {
            List<Given<SrunSettings>> options = components.get(index).options();
            List<String> command = components.stream()
                    .skip(index)
                    .map(OptionTable.Scanned::operands)
                    .filter(words -> !words.isEmpty())
                    .findFirst()
                    .orElse(List.of());
            Optional<String> groups = last(options, SrunOptions.HET_GROUP).filter(_ -> insideJob);
            int next = parts.isEmpty() ? 0 : parts.getLast().hetGroup() + 1;
            groups.map(SrunLine::groups).orElse(IndexSet.of(next)).stream()
                    .forEach(group -> parts.add(new Part(options, command, group)));
        }
        return parts;
    }

    private static IndexSet groups(String text) {
        IndexSet groups = Values.parse(SrunOptions.HET_GROUP, text.replaceAll("^\\[|]$", ""), IndexSet::parse);
        if (!groups.isEmpty() && groups.last() < Command.Submit.MAX_COMPONENTS) return groups;
        throw Values.invalid(
                SrunOptions.HET_GROUP, "Name components from 0 to " + (Command.Submit.MAX_COMPONENTS - 1) + ".");
    }

    /** The variables that count for a step. Those of a job other than the step's say nothing about it. */
    private static Map<String, String> defaults(Map<String, String> environment, boolean ofThisJob, int hetGroup) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.remove("SLURM_JOB_NAME");
        if (variables.containsKey("SLURM_STEP_GRES")) variables.put("SLURM_GRES", variables.get("SLURM_STEP_GRES"));
        if (!ofThisJob) {
            if (environment.containsKey("SLURM_JOB_ID")) variables.keySet().removeIf(JobVariables::describesAllocation);
            return variables;
        }
        Map<String, String> ofGroup = new HashMap<>();
        environment.forEach((name, value) -> {
            Matcher suffixed = OF_A_GROUP.matcher(name);
            if (!suffixed.matches()) return;
            variables.remove(suffixed.group(1));
            if (Digits.value(suffixed.group(2)) == hetGroup) ofGroup.put(suffixed.group(1), value);
        });
        ofGroup.remove("SLURM_JOB_NAME");
        variables.putAll(ofGroup);
        return variables;
    }

    private static void check(SrunSettings step) {
        if (step.command.isEmpty() && !step.request.testOnly()) throw fatal("No command given to execute.");
        if (step.relative == null) return;
        if (step.job == null) throw fatal("--relative option invalid for job allocation request");
        if (step.request.has("nodelist") || step.request.has("exclude")) {
            throw Exit.error(1, "-r,--relative not allowed with -w,--nodelist or -x,--exclude.");
        }
    }

    private static Optional<String> last(List<Given<SrunSettings>> options, String name) {
        return options.reversed().stream()
                .filter(given -> given.option().name().equals(name))
                .map(Given::value)
                .findFirst();
    }

    private static Exit fatal(String problem) {
        return Exit.verbatim(1, "srun: fatal: " + problem);
    }
}
