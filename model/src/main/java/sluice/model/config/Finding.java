package sluice.model.config;

import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refusal;

/**
 * What became of one setting or line.
 *
 * @param place the file and the line number, as in {@code slurm.conf:12}
 * @param subject the key, or the flag after its key; empty for a warning or an error
 * @param refusal what is amiss; null if the setting is honoured or needless
 */
public record Finding(
        Finding.Kind kind,
        String place,
        String subject,
        @Nullable Refusal refusal) {
    public enum Kind {
        HONOURED,
        NEEDLESS,
        UNSUPPORTED,
        WARNING,
        ERROR
    }

    public String message() {
        return place + ": " + (refusal == null ? subject : refusal.explanation());
    }
}
