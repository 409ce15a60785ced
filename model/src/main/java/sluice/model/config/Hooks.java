package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The site's programs that run around jobs. The four lists hold paths that may have wildcards, in the order to run.
 *
 * @param prologTimeout for a node's Prolog, and for each PrologSlurmctld program
 * @param epilogTimeout likewise
 * @param unkillableTimeout how long a step may outlive SIGKILL before its node is drained
 */
@RecordBuilder
public record Hooks(
        List<String> prologs,
        List<String> epilogs,
        List<String> controllerPrologs,
        List<String> controllerEpilogs,
        @Nullable String taskProlog,
        @Nullable String taskEpilog,
        Duration prologTimeout,
        Duration epilogTimeout,
        boolean holdAfterPrologFailure,
        HealthCheck healthCheck,
        @Nullable String unkillableProgram,
        Duration unkillableTimeout,
        JobCompletion completion)
        implements HooksBuilder.With {
    /** Slurm waits for a prolog for ever unless told otherwise; here every hook has a limit. */
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(30);

    /** For the hooks whose limit has no key: the health check, UnkillableStepProgram and jobcomp/script. */
    public static final Duration FIXED_TIMEOUT = Duration.ofSeconds(60);

    public static final Hooks NONE = new Hooks(
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            null,
            null,
            DEFAULT_TIMEOUT,
            DEFAULT_TIMEOUT,
            true,
            HealthCheck.NONE,
            null,
            Duration.ofSeconds(60),
            JobCompletion.NONE);

    public Hooks {
        prologs = List.copyOf(prologs);
        epilogs = List.copyOf(epilogs);
        controllerPrologs = List.copyOf(controllerPrologs);
        controllerEpilogs = List.copyOf(controllerEpilogs);
    }
}
