package sluice.web.slurmrestd;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import sluice.model.refusal.Code;
import sluice.model.text.Excerpt;
import sluice.web.jobs.Submission;
import sluice.web.route.Problem;
import tools.jackson.databind.JsonNode;

/** One job, or one component, of a request, as a {@link Submission}. It remembers which field became which, so as to name it later. */
final class JobDescription {
    private final Map<String, Object> options = new LinkedHashMap<>();
    private final Map<String, String> origins = new HashMap<>();
    private final Value job;
    private final Submission submission;

    /**
     * Throws a {@link Problem} that names the field.
     *
     * @param leader the component whose script runs, which may be this one
     */
    JobDescription(Value job, Value leader, Value script) {
        this.job = job;
        for (String name : job.json().propertyNames()) {
            Value value = job.member(name);
            if (value.isAbsent()) continue;
            if (JobFields.UNSUPPORTED.contains(name) && asksForSomething(value.json()))
                throw new Problem(
                        400,
                        Code.UNSUPPORTED.name(),
                        value.field(),
                        value.field() + " is not supported. Leave it out.");
            JobFields.translate(name, value, this::put);
        }
        combineNodes();
        combineCpus();
        combineWarning();
        List<String> argv =
                job.member("argv").isAbsent() ? List.of() : job.member("argv").texts();
        origins.put("arguments", job.member("argv").field());
        submission = new Submission(
                needed("script", script).text(),
                argv.stream().skip(1).toList(),
                needed("directory", ownOr(leader, "current_working_directory")).text(),
                variables(needed("environment", ownOr(leader, "environment"))),
                options);
    }

    Submission submission() {
        return submission;
    }

    /** The same, about the field that the client sent. */
    Problem inItsTerms(Problem problem) {
        Problem.Detail detail = problem.detail();
        if (detail.field() == null) return problem;
        String part = detail.field().replaceFirst("(?s)^(environment|arguments).*", "$1");
        String field = origins.getOrDefault(part, job.field());
        return new Problem(detail.status(), detail.code(), field, field + ": " + detail.message());
    }

    private void put(String option, Object value, Value from) {
        options.put(option, value);
        origins.put("options." + option, from.field());
    }

    private Value ownOr(Value leader, String name) {
        return (job.member(name).isAbsent() ? leader : job).member(name);
    }

    private Value needed(String part, Value value) {
        if (value.json().isMissingNode() || value.json().isNull()) throw value.wrong("is needed");
        origins.put(part, value.field());
        return value;
    }

    private OptionalLong count(String name) {
        Value value = job.member(name);
        return value.isAbsent()
                ? OptionalLong.empty()
                : value.number().stream().filter(number -> number != 0).findFirst();
    }

    private void combineNodes() {
        OptionalLong least = count("minimum_nodes");
        OptionalLong most = count("maximum_nodes");
        if (options.containsKey("nodes") || (least.isEmpty() && most.isEmpty())) return;
        put(
                "nodes",
                least.orElse(1) + "-" + most.orElse(least.orElse(1)),
                job.member(least.isEmpty() ? "maximum_nodes" : "minimum_nodes"));
    }

    /** sbatch has no option for a job's CPUs in all, so they are tasks unless the tasks are described. */
    private void combineCpus() {
        long cpus = count("minimum_cpus").orElse(1);
        long eachTask = count("cpus_per_task").orElse(1);
        if (cpus <= eachTask || options.containsKey("ntasks-per-node")) return;
        Value from = job.member("minimum_cpus");
        OptionalLong tasks = count("tasks");
        if (tasks.isEmpty()) put("ntasks", Math.ceilDiv(cpus, eachTask), from);
        else if (Math.ceilDiv(cpus, tasks.getAsLong()) > eachTask)
            put("cpus-per-task", Math.ceilDiv(cpus, tasks.getAsLong()), from);
    }

    private void combineWarning() {
        Value signal = job.member("kill_warning_signal");
        if (signal.isAbsent()) return;
        Value flags = job.member("kill_warning_flags");
        boolean batch = !flags.isAbsent() && flags.texts().contains("BATCH_JOB");
        OptionalLong delay = count("kill_warning_delay");
        put("signal", (batch ? "B:" : "") + signal.text() + (delay.isEmpty() ? "" : "@" + delay.getAsLong()), signal);
    }

    /** False for a zero, a false, or a wrapper around one. */
    private static boolean asksForSomething(JsonNode value) {
        if (value.isContainer()) return value.valueStream().anyMatch(JobDescription::asksForSomething);
        return !value.isNull() && !List.of("", "0", "false").contains(value.asString());
    }

    /** A list of NAME=value, or an object as in earlier versions. */
    private static Map<String, String> variables(Value given) {
        var variables = new LinkedHashMap<String, String>();
        if (given.json().isObject()) {
            given.json()
                    .propertyNames()
                    .forEach(name -> variables.put(name, given.member(name).text()));
            return variables;
        }
        if (!given.json().isArray()) throw given.wrong("must be a list of NAME=value");
        for (String entry : given.texts()) {
            String[] parts = entry.split("=", 2);
            if (parts.length < 2) throw given.wrong("has " + Excerpt.of(entry) + ", which is not NAME=value");
            variables.put(parts[0], parts[1]);
        }
        return variables;
    }
}
