package sluice.api.batch;

import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refusal;

/** The refusal of an order, with the part of it that is at fault. It is an answer, so it has no stack trace. */
public final class BadPart extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final @Nullable String part;
    private final transient Refusal refusal;

    /** {@code part} is such as {@code script} or {@code options.time}; null if the fault is in how parts combine. */
    public BadPart(@Nullable String part, Refusal refusal) {
        super(refusal.explanation(), null, false, false);
        this.part = part;
        this.refusal = refusal;
    }

    public @Nullable String part() {
        return part;
    }

    public Refusal refusal() {
        return refusal;
    }
}
