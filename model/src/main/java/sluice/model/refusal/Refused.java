package sluice.model.refusal;

/** Carries a {@link Refusal} up to whoever answers the user. It is an answer, not a fault, so it has no stack trace. */
public final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Refusal refusal;

    public Refused(Refusal refusal) {
        super(refusal.explanation(), null, false, false);
        this.refusal = refusal;
    }

    public Refused(Code code, String cause, String remedy) {
        this(new Refusal(code, cause, remedy));
    }

    public Refusal refusal() {
        return refusal;
    }

    public Code code() {
        return refusal.code();
    }
}
