package sluice.web.jobs;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.web.route.Described;

/** A batch job, as a request describes it. */
public record Submission(
        @Described("It begins with #!, and may have #SBATCH lines.")
        String script,

        @Nullable List<String> arguments,

        @Described("An absolute path; by default the caller's home.") @Nullable
        String directory,

        @Described("By default that of the caller's login shell.") @Nullable
        Map<String, String> environment,

        @Described("sbatch's long options, such as job-name, as strings or numbers; a flag takes true.") @Nullable
        Map<String, Object> options) {}
