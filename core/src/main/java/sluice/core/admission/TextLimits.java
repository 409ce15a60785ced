package sluice.core.admission;

import org.jspecify.annotations.Nullable;
import sluice.model.blob.Blob;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Bounds a job's free text, whichever way the job came in. A label is written again with each task of an array. */
public final class TextLimits {
    private static final int MAX_LABEL_CHARACTERS = 65_536;

    private TextLimits() {}

    public static void check(JobSpec spec) {
        Labels labels = spec.labels();
        check("name", spec.name());
        check("working directory", spec.workDirectory());
        check("account", labels.account());
        check("QOS", labels.qos());
        check("WCKey", labels.wckey());
        check("comment", labels.comment());
        check("administrator's comment", labels.adminComment());
        check("extra text", labels.extra());
    }

    static void checkContent(String what, @Nullable Blob blob) {
        if (blob != null && blob.content().length() > Blob.MAX_BYTES) throw over(what, Blob.MAX_BYTES + " bytes");
    }

    private static void check(String what, @Nullable String text) {
        if (text != null && text.length() > MAX_LABEL_CHARACTERS)
            throw over(what, MAX_LABEL_CHARACTERS + " characters");
    }

    private static Refused over(String what, String limit) {
        return new Refused(
                Code.OVER_LIMIT,
                "The job's " + what + " is over the limit of " + limit + ".",
                "Keep long text in a file.");
    }
}
