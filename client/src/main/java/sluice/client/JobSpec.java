package sluice.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A batch job to submit, any number of times. It is immutable. What it sets beats the script's {@code #SBATCH} lines, and
 * the cluster checks it as it does sbatch's options.
 *
 * <pre>{@code
 * JobSpec spec = JobSpec.command("python3", "train.py").gpus(1).timeLimit(Duration.ofHours(2)).build();
 * }</pre>
 */
public final class JobSpec {
    private static final String RUNS_ITS_ARGUMENTS = "#!/bin/sh\nexec \"$@\"\n";

    /** The default for its name. */
    final @Nullable String program;

    final String script;
    final List<String> arguments;
    final @Nullable String directory;
    final Map<String, String> environment;
    final Map<String, Object> options;

    private JobSpec(Builder builder) {
        program = builder.program;
        script = builder.script;
        arguments = builder.arguments;
        directory = builder.directory;
        environment = Collections.unmodifiableMap(new LinkedHashMap<>(builder.environment));
        options = Collections.unmodifiableMap(new LinkedHashMap<>(builder.options));
    }

    /**
     * Begins a job that runs one program, and by default is named after it. No shell splits or expands the words.
     *
     * @param program a name on the job's PATH, or a path on the cluster
     * @param arguments its arguments
     * @return a builder
     */
    public static Builder command(String program, String... arguments) {
        var words = new ArrayList<>(List.of(program));
        words.addAll(List.of(arguments));
        return new Builder(program.substring(program.lastIndexOf('/') + 1), RUNS_ITS_ARGUMENTS, words);
    }

    /**
     * Begins a job that runs a script.
     *
     * @param text the script itself, which is for {@code /bin/sh} unless it begins with {@code #!}
     * @param arguments its {@code $1}, {@code $2} and so on
     * @return a builder
     */
    public static Builder script(String text, String... arguments) {
        return new Builder(null, text.startsWith("#!") ? text : "#!/bin/sh\n" + text, List.of(arguments));
    }

    /** {@return a builder that begins with all of this job} */
    public Builder toBuilder() {
        var builder = new Builder(program, script, arguments);
        builder.directory = directory;
        builder.environment.putAll(environment);
        builder.options.putAll(options);
        return builder;
    }

    /** It leaves the script and the variables out, since they may hold secrets. */
    @Override
    public String toString() {
        return "JobSpec" + options;
    }

    /** Gathers a job's settings. Of two for the same thing, the later counts. */
    public static final class Builder {
        private final @Nullable String program;
        private final String script;
        private final List<String> arguments;
        private final Map<String, String> environment = new LinkedHashMap<>();
        private final Map<String, Object> options = new LinkedHashMap<>();
        private @Nullable String directory;

        private Builder(@Nullable String program, String script, List<String> arguments) {
            this.program = program;
            this.script = script;
            this.arguments = List.copyOf(arguments);
        }

        /**
         * Names the job.
         *
         * @param name what squeue shows
         * @return this
         */
        public Builder name(String name) {
            return option("job-name", name);
        }

        /**
         * Says where it runs. The default is this program's directory on the local cluster, and your home on one that
         * was named by its URL.
         *
         * @param path a path on the cluster; only on the local one may it be relative
         * @return this
         */
        public Builder directory(String path) {
            directory = Objects.requireNonNull(path, "path");
            return this;
        }

        /**
         * Sets a variable. The others are this program's on the local cluster, and your login shell's on one that was
         * named by its URL.
         *
         * @param name the variable's name
         * @param value its value
         * @return this
         */
        public Builder environment(String name, String value) {
            environment.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
            return this;
        }

        /**
         * Chooses where it queues.
         *
         * @param name a partition, or several joined by commas
         * @return this
         */
        public Builder partition(String name) {
            return option("partition", name);
        }

        /**
         * Asks for nodes.
         *
         * @param count at least 1
         * @return this
         */
        public Builder nodes(int count) {
            return positive("nodes", count);
        }

        /**
         * Asks for room for tasks, which {@code srun} in the script starts.
         *
         * @param count at least 1
         * @return this
         */
        public Builder tasks(int count) {
            return positive("ntasks", count);
        }

        /**
         * Asks for CPUs for each task. A job has one task unless it asks for more.
         *
         * @param count at least 1
         * @return this
         */
        public Builder cpusPerTask(int count) {
            return positive("cpus-per-task", count);
        }

        /**
         * Asks for GPUs, for the whole job.
         *
         * @param count at least 1
         * @return this
         */
        public Builder gpus(int count) {
            return positive("gpus", count);
        }

        /**
         * Asks for memory on each node.
         *
         * @param mebibytes at least 1
         * @return this
         */
        public Builder memoryMiB(long mebibytes) {
            requirePositive("memoryMiB", mebibytes);
            return option("mem", mebibytes + "M");
        }

        /**
         * Limits how long it may run.
         *
         * @param limit more than zero; it is rounded up to whole minutes
         * @return this
         */
        public Builder timeLimit(Duration limit) {
            if (limit.isNegative() || limit.isZero())
                throw new IllegalArgumentException("The time limit must be more than zero, not " + limit + ".");
            return positive("time", limit.minusNanos(1).toMinutes() + 1);
        }

        /**
         * Makes it an array, whose tasks find their index in {@code SLURM_ARRAY_TASK_ID}.
         *
         * @param indices as sbatch takes them, such as {@code 0-99} or {@code 1-9:2%4}
         * @return this
         */
        public Builder array(String indices) {
            return option("array", indices);
        }

        /**
         * Names the file for its standard output. The default is {@code slurm-%j.out}.
         *
         * @param pattern a path in the job's directory, with sbatch's letters such as {@code %j} for its id
         * @return this
         */
        public Builder outputFile(String pattern) {
            return option("output", pattern);
        }

        /**
         * Gives its standard error a file of its own.
         *
         * @param pattern as for {@link #outputFile}
         * @return this
         */
        public Builder errorFile(String pattern) {
            return option("error", pattern);
        }

        /**
         * Makes it wait until it is {@linkplain JobHandle#release released}.
         *
         * @return this
         */
        public Builder held() {
            return flag("hold");
        }

        /**
         * Gives any option of sbatch, as in {@code option("dependency", "afterok:" + other.id())}.
         *
         * @param name its long name, without the dashes in front
         * @param value its value
         * @return this
         */
        public Builder option(String name, String value) {
            options.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
            return this;
        }

        /**
         * Gives any option of sbatch that has no value, as in {@code flag("exclusive")}.
         *
         * @param name its long name, without the dashes in front
         * @return this
         */
        public Builder flag(String name) {
            options.put(Objects.requireNonNull(name, "name"), true);
            return this;
        }

        /** {@return the job, which later changes to this builder do not touch} */
        public JobSpec build() {
            return new JobSpec(this);
        }

        private Builder positive(String name, long value) {
            requirePositive(name, value);
            return option(name, Long.toString(value));
        }

        private static void requirePositive(String name, long value) {
            if (value < 1) throw new IllegalArgumentException(name + " must be at least 1, not " + value + ".");
        }
    }
}
