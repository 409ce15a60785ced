package sluice.cli.request;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.terminal.Invocation;
import sluice.model.command.Command;
import sluice.model.dependency.Dependency;
import sluice.model.environment.JobVariables;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.job.Mail;
import sluice.model.job.Origin;
import sluice.model.job.Standing;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.resource.Resources;
import sluice.model.user.ProcessLimit;
import sluice.model.user.User;

/**
 * What the shared options say about one job, one component of a heterogeneous job, or one step.
 *
 * <p>A command keeps one of these in its own settings, and uses it like this:
 *
 * <ol>
 *   <li>Its table has {@code JobOptions.of(submitter)}, each row {@code within} its settings, beside its own rows.
 *   <li>{@link Components#read} applies variables and arguments, and gives the settings of each component. A command
 *       that applies options itself applies those from variables inside {@link #asDefaults}.
 *   <li>For a job, {@link #component} gives what to submit, {@link Submitter#refuse} words a refusal and {@link
 *       TestOnly} serves --test-only. srun and salloc leave the first two to {@code InteractiveAllocation}.
 *   <li>For a step, the accessors give the parts: {@link #resources}, {@link #environment} and the rest. {@link
 *       #isExplicit} tells what the user asked for from what the job's variables brought.
 *   <li>{@link #printNotes} prints the warnings. They are held back until the command can no longer be run again from
 *       the top, which would print them twice.
 * </ol>
 *
 * A malformed value throws {@link Exit} as it is applied, unless Slurm leaves it to its controller: then it throws
 * {@link Refused} from {@link #resources} or {@link #component}.
 */
public final class JobRequest {
    final Context context;
    final Submitter submitter;

    @Nullable
    String name;

    @Nullable
    String directory;

    Labels labels = Labels.NONE;
    List<String> partitions = List.of();
    Timing timing = Timing.NONE;
    Mail mail = Mail.NONE;
    int nice;
    long priority;
    boolean held;
    boolean survivesNodeFailure;

    @Nullable
    Duration samplingInterval;

    Export export = Export.ALL;

    @Nullable
    Set<Integer> propagatedLimits;

    boolean append;
    int immediateSeconds;
    int verbosity;

    /** The counts and flags so far. {@link ResourceRequest} adds what depends on several options. */
    Resources resources = Resources.NONE;

    final Map<String, Setting> settings = new LinkedHashMap<>();
    final Set<String> warnings = new LinkedHashSet<>();
    private final Set<String> complaints = new LinkedHashSet<>();
    private boolean applyingDefaults;

    /** The last value given for an option, and whether it came from an argument or a directive. */
    record Setting(String value, boolean explicit) {}

    public JobRequest(Context context, Submitter submitter) {
        this.context = context;
        this.submitter = submitter;
    }

    /** The options that {@code applying} applies are not {@linkplain #isExplicit explicit}. */
    public void asDefaults(Runnable applying) {
        applyingDefaults = true;
        applying.run();
        applyingDefaults = false;
    }

    void note(String option, String value) {
        settings.remove(option); // The order of the map is that of the last mentions.
        settings.put(option, new Setting(value, !applyingDefaults));
    }

    /** Whether the shared option with this long name was given, and not merely by a variable. */
    public boolean isExplicit(String option) {
        Setting setting = settings.get(option);
        return setting != null && setting.explicit();
    }

    /** Whether the shared option with this long name was given in any way. */
    public boolean has(String option) {
        return settings.containsKey(option);
    }

    /** The text last given for the shared option with this long name, unless that was empty. */
    public Optional<String> text(String option) {
        return Optional.ofNullable(settings.get(option)).map(Setting::value).filter(value -> !value.isEmpty());
    }

    public Submitter submitter() {
        return submitter;
    }

    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    /** An absolute path. */
    public String directory() {
        if (context.invocation().directory().isEmpty()) {
            throw Exit.error(Submitter.USAGE_STATUS, "getcwd failed: No such file or directory")
                    .explained("The current directory has been deleted. Change to one that exists.");
        }
        return directory != null ? directory : context.invocation().directory();
    }

    public Resources resources() {
        return new ResourceRequest(this).resolve();
    }

    /** To how many of its node's GPUs each task is bound; 0 for all of them. */
    public int gpusBoundPerTask() {
        return GpuBinding.gpusPerTask(this);
    }

    public Timing timing() {
        return timing;
    }

    public @Nullable Duration samplingInterval() {
        return samplingInterval;
    }

    public Export export() {
        return export;
    }

    /** The caller's variables that --export lets through, in a new map. */
    public Map<String, String> environment() {
        return export.choose(context.invocation().environment());
    }

    /** The caller's variables that a new job may inherit, in a new map: not those of a job that the caller is in. */
    public Map<String, String> inheritedVariables() {
        Map<String, String> variables = new LinkedHashMap<>(context.invocation().environment());
        if (variables.containsKey("SLURM_JOB_ID")) variables.keySet().removeIf(JobVariables::describesAllocation);
        return variables;
    }

    /** The variables by which a job's options reach the steps within it. */
    public Map<String, String> variablesForSteps() {
        return OptionVariables.forSteps(this);
    }

    /** The caller's limits that --propagate lets through, or else PropagateResourceLimits. */
    public List<ProcessLimit> limits() {
        Set<Integer> chosen = propagatedLimits != null
                ? propagatedLimits
                : context.cluster().config().access().propagatedLimits();
        return context.invocation().limits().stream()
                .filter(limit -> chosen.contains(limit.resource()))
                .toList();
    }

    /** Whom --uid and --gid name, unless that is the caller. */
    public @Nullable User owner() {
        return Impersonation.owner(this);
    }

    /** SLURM_UMASK, or else the caller's own. */
    public int umask() {
        return Propagation.umask(context.invocation());
    }

    public boolean append() {
        return has("open-mode")
                ? append
                : context.cluster().config().commandDefaults().appendOutput();
    }

    /** How long --immediate waits: 0 if it was not given, and 1 for not at all. */
    public int immediateSeconds() {
        return immediateSeconds;
    }

    public boolean quiet() {
        return has("quiet");
    }

    public int verbosity() {
        return verbosity;
    }

    public boolean testOnly() {
        return has("test-only");
    }

    /** The caller's command and arguments, joined by spaces. */
    public String commandLine() {
        Invocation invocation = context.invocation();
        return (invocation.command() + " " + String.join(" ", invocation.arguments())).stripTrailing();
    }

    /** The job to submit. It is no array, and leaves requeueing to the cluster's default. */
    public Command.Component component(String defaultName, Work work) {
        Invocation invocation = context.invocation();
        SiteOptions.check(this);
        SchedulingOptions.check(this);
        var origin = new Origin(invocation.host(), invocation.directory(), commandLine(), invocation.pid());
        JobSpec spec = JobSpec.plain(name().orElse(defaultName), origin, work)
                .with()
                .workDirectory(directory())
                .labels(labels)
                .partitions(partitions)
                .resources(GpuCounts.reconcile(resources()))
                .survivesNodeFailure(survivesNodeFailure)
                .timing(timing)
                .nice(nice)
                .standing(Standing.ORDINARY.withPriority(priority))
                .mail(mail)
                .samplingInterval(samplingInterval)
                .build();
        return new Command.Component(
                spec, null, text("dependency").map(Dependency::parse).orElse(Dependency.NONE), held);
    }

    /** Adds a warning for {@link #printNotes}. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    /** The same, for what Slurm calls an error although it carries on. */
    public void complain(String error) {
        complaints.add(error);
    }

    /** Prints the warnings so far, and with -v the shared options as they were understood. */
    public void printNotes() {
        if (verbosity > 0) {
            inform("defined options");
            new TreeMap<>(settings)
                    .forEach((option, setting) ->
                            inform("%-20s: %s".formatted(option, setting.value().isEmpty() ? "set" : setting.value())));
            inform("end of defined options");
        }
        complaints.forEach(context::error);
        complaints.clear();
        warnings.forEach(context::warn);
        warnings.clear();
    }

    /** Prints {@code COMMAND: TEXT} on standard error, unless --quiet was given. */
    public void inform(String text) {
        if (!quiet()) context.terminal().err(context.invocation().command() + ": " + text + "\n");
    }
}
