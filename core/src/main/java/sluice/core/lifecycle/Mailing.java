package sluice.core.lifecycle;

import sluice.core.state.Turn;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.Mail;

/** Says what is news. An array counts as one job, unless it asked for mail about its tasks. */
public final class Mailing {
    private Mailing() {}

    /** News that only a single job, or a task that asked for its own mail, can have. */
    public static void ofTask(Turn turn, Job job, Mail.Type type) {
        if (!speaksForArray(job)) turn.mail(job, type, false);
    }

    static void started(Turn turn, Job job) {
        ArrayPart array = job.array();
        boolean firstTask = array != null
                && job.restarts() == 0
                && array.indices().first() == array.shape().min();
        if (!speaksForArray(job) || firstTask) turn.mail(job, Mail.Type.BEGIN, speaksForArray(job));
    }

    static void ended(Turn turn, Job job) {
        if (!speaksForArray(job)
                || turn.cluster().family(job.family()).members().isEmpty()) {
            turn.mail(job, Mail.Type.END, speaksForArray(job));
        }
    }

    private static boolean speaksForArray(Job job) {
        return job.array() != null && !job.spec().mail().types().contains(Mail.Type.ARRAY_TASKS);
    }
}
