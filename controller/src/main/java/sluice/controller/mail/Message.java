package sluice.controller.mail;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Decision;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Mail;
import sluice.model.job.Run;
import sluice.model.text.Text;
import sluice.model.time.Durations;

/** One mail as Slurm words it: all is in the subject, and a few variables describe the job to MailProg. */
record Message(String recipient, String subject, Map<String, String> variables) {
    /** MailProg may run as root, and mail(1) takes other recipients for options, files or commands. */
    private static final Pattern ADDRESS = Pattern.compile(" *\\w[\\w.+%=@-]* *");

    /** Empty if the job did not ask to hear of this. */
    static Optional<Message> of(Decision.Letter letter, ClusterConfig config, Instant now) {
        String cluster = config.name();
        Job job = letter.job();
        Set<Mail.Type> wanted = job.spec().mail().types();
        Mail.Type type = letter.type();
        if (type == Mail.Type.FAIL && !wanted.contains(type)) {
            type = job.state() == JobState.TIMEOUT && wanted.contains(Mail.Type.TIME_LIMIT)
                    ? Mail.Type.TIME_LIMIT
                    : Mail.Type.END;
        }
        String recipient = qualified(
                Objects.requireNonNullElse(
                        job.spec().mail().recipient(), job.owner().name()),
                config.mailDomain());
        if (!wanted.contains(type) || !Text.split(recipient, ',').stream().allMatch(ADDRESS.asMatchPredicate()))
            return Optional.empty();
        String word = word(type);
        String queued = Durations.padded(Duration.between(
                job.submitted(),
                Optional.ofNullable(job.run()).map(Run::started).orElse(now)));
        String ran = Durations.padded(job.elapsed(now));
        String subject = "Slurm " + title(letter) + " Name=" + job.spec().name() + " " + word
                + detail(letter, type, queued, ran);

        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("SLURM_CLUSTER_NAME", cluster);
        variables.put("SLURM_JOB_ID", job.id().toString());
        variables.put("SLURM_JOBID", job.id().toString());
        variables.put("SLURM_JOB_NAME", printable(job.spec().name()));
        variables.put("SLURM_JOB_USER", job.owner().name());
        variables.put("SLURM_JOB_UID", Integer.toString(job.owner().uid()));
        variables.put("SLURM_JOB_PARTITION", job.partition());
        variables.put("SLURM_JOB_STATE", job.state().name());
        variables.put("SLURM_JOB_MAIL_TYPE", word);
        variables.put("SLURM_JOB_QUEUED_TIME", queued);
        variables.put("SLURM_JOB_RUN_TIME", ran);
        if (job.array() != null)
            variables.put("SLURM_ARRAY_JOB_ID", job.family().toString());
        if (job.arrayTask() != null) variables.put("SLURM_ARRAY_TASK_ID", String.valueOf(job.arrayTask()));
        return Optional.of(new Message(recipient, printable(subject), variables));
    }

    private static String title(Decision.Letter letter) {
        Job job = letter.job();
        if (letter.wholeArray()) return "Array Summary Job_id=" + job.family() + "_* (" + job.family() + ")";
        return job.array() == null
                ? "Job_id=" + job.id()
                : "Array Task Job_id=" + job.displayId() + " (" + job.id() + ")";
    }

    private static String detail(Decision.Letter letter, Mail.Type type, String queued, String ran) {
        Ending ending = letter.job().ending();
        if (letter.wholeArray())
            return ending == null ? "" : letter.type() == Mail.Type.FAIL ? ", Mixed" : ", COMPLETED";
        if (type == Mail.Type.BEGIN) return ", Queued time " + queued;
        if (ending != null)
            return ", Run time " + ran + ", " + ending.state() + ", ExitCode "
                    + ending.exit().code();
        return letter.job().run() == null ? "" : ", Run time " + ran;
    }

    private static String qualified(String recipients, @Nullable String domain) {
        if (domain == null) return recipients;
        return Text.split(recipients, ',').stream()
                .map(name -> name.contains("@") ? name : name.strip() + "@" + domain)
                .collect(Collectors.joining(","));
    }

    private static String word(Mail.Type type) {
        return switch (type) {
            case BEGIN -> "Began";
            case END -> "Ended";
            case FAIL -> "Failed";
            case REQUEUE -> "Requeued";
            case INVALID_DEPEND -> "Invalid dependency";
            case TIME_LIMIT -> "Reached time limit";
            case TIME_LIMIT_90 -> "Reached 90% of time limit";
            case TIME_LIMIT_80 -> "Reached 80% of time limit";
            case TIME_LIMIT_50 -> "Reached 50% of time limit";
            case STAGE_OUT, ARRAY_TASKS -> throw new IllegalArgumentException("no mail is of type " + type);
        };
    }

    /** A line break in a user's text would let it add headers to the mail. */
    private static String printable(String text) {
        return text.replaceAll("\\p{Cntrl}", " ");
    }
}
