package sluice.api.hook;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.environment.JobVariables;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Run;
import sluice.model.job.Work;

/** What a prolog or an epilog is told about its job. Nothing comes from the environment of the job's owner. */
public final class HookVariables {
    /** A path that is cut to this is still too long to name a file. */
    private static final int MAX_VALUE_LENGTH = 4096;

    /** Those that grow with a job's nodes, and in which a user has no words. */
    private static final Pattern OF_NODES = Pattern.compile(".*(NODES|NODELIST|_PER_NODE)");

    private HookVariables() {}

    /**
     * In a new map. Once the job is ending, they say how.
     *
     * @param context prolog_slurmd, epilog_slurmd, prolog_slurmctld or epilog_slurmctld
     */
    public static Map<String, String> of(Job job, String clusterName, String context) {
        Map<String, String> variables = JobVariables.of(job, List.of(), clusterName);
        JobSpec spec = job.spec();
        variables.put("SLURM_SCRIPT_CONTEXT", context);
        variables.put("SLURM_UID", Integer.toString(job.owner().uid()));
        variables.put("SLURM_JOB_GROUP", job.owner().group());
        variables.put("SLURM_JOB_WORK_DIR", spec.workDirectory());
        variables.put("SLURM_JOB_RESTART_COUNT", Integer.toString(job.restarts()));
        put(variables, "SLURM_JOB_COMMENT", spec.labels().comment());
        put(variables, "SLURM_JOB_EXTRA", spec.labels().extra());
        put(variables, "SLURM_WCKEY", spec.labels().wckey());
        put(variables, "SLURM_JOB_CONSTRAINTS", spec.resources().constraint());
        Work.Batch batch = job.batch();
        if (batch != null) {
            variables.put("SLURM_JOB_STDIN", job.batchFile(batch.input()));
            variables.put("SLURM_JOB_STDOUT", job.batchFile(batch.output()));
            variables.put("SLURM_JOB_STDERR", job.batchFile(Objects.requireNonNullElse(batch.error(), batch.output())));
        }
        Ending ending = job.ending();
        Run run = job.run();
        if (ending != null) {
            put(variables, "SLURM_JOB_END_TIME", ending.at().getEpochSecond());
            put(variables, "SLURM_JOB_EXIT_CODE", waitStatus(ending.exit()));
            put(variables, "SLURM_JOB_EXIT_CODE2", ending.exit());
            if (run != null) put(variables, "SLURM_JOB_DERIVED_EC", waitStatus(run.worstStep()));
        }
        return fitted(variables);
    }

    /**
     * Cuts the values down, in place, to what a program can be started with. Else a user could make a hook fail, and so
     * drain nodes, with a long enough comment.
     */
    public static Map<String, String> fitted(Map<String, String> variables) {
        variables.replaceAll((name, value) -> {
            boolean fits =
                    value.length() <= MAX_VALUE_LENGTH || OF_NODES.matcher(name).matches();
            return (fits ? value : value.substring(0, MAX_VALUE_LENGTH)).replace('\0', '?');
        });
        return variables;
    }

    /** As wait(2) has it. */
    private static int waitStatus(ExitStatus exit) {
        return exit.signal() != 0 ? exit.signal() : exit.code() << 8;
    }

    private static void put(Map<String, String> variables, String name, @Nullable Object value) {
        if (value != null) variables.put(name, value.toString());
    }
}
