package sluice.client;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The bodies that submit jobs and graphs.
 *
 * @param local jobs inherit this process's directory and variables, as they do sbatch's
 */
record Submissions(boolean local) {
    Map<String, Object> of(JobSpec spec) {
        var variables = new LinkedHashMap<>(inherited());
        variables.putAll(spec.environment);
        return job(spec, variables, spec.program == null ? Map.of() : Map.of("job-name", spec.program));
    }

    /** The variables that all inherit are sent once. */
    Map<String, Object> of(JobGraph graph) {
        List<?> jobs = graph.members.stream()
                .map(member -> Map.of(
                        "key", member.key(),
                        "job", job(member.spec(), member.spec().environment, Map.of("kill-on-invalid-dep", "yes")),
                        "dependencies", dependencies(member)))
                .toList();
        return local ? Map.of("jobs", jobs, "environment", inherited()) : Map.of("jobs", jobs);
    }

    private Map<String, String> inherited() {
        return local ? System.getenv() : Map.of();
    }

    private static Map<String, List<String>> dependencies(JobGraph.Member member) {
        return member.links().stream()
                .collect(Collectors.groupingBy(
                        link -> link.condition().word, Collectors.mapping(JobGraph.Link::parent, Collectors.toList())));
    }

    private Map<String, Object> job(JobSpec spec, Map<String, String> variables, Map<String, Object> defaults) {
        var options = new LinkedHashMap<>(defaults);
        options.putAll(spec.options);
        // To the server, variables are all that there are, unless --export adds them to the login shell's.
        if (!local && !variables.isEmpty())
            options.putIfAbsent("export", "NONE," + String.join(",", variables.keySet()));
        var job = new LinkedHashMap<String, Object>(
                Map.of("script", spec.script, "arguments", spec.arguments, "options", options));
        if (!variables.isEmpty()) job.put("environment", variables);
        if (local)
            job.put(
                    "directory",
                    Path.of(spec.directory == null ? "" : spec.directory)
                            .toAbsolutePath()
                            .toString());
        else if (spec.directory != null) job.put("directory", spec.directory);
        return job;
    }
}
