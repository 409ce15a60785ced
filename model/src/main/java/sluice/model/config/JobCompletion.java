package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * Who is told of each job's end.
 *
 * @param location the program for SCRIPT, the file for FILETXT
 */
@RecordBuilder
public record JobCompletion(JobCompletion.Type type, String location) implements JobCompletionBuilder.With {
    public static final JobCompletion NONE = new JobCompletion(Type.NONE, "/var/log/slurm_jobcomp.log");

    public enum Type {
        NONE,
        FILETXT,
        SCRIPT
    }
}
