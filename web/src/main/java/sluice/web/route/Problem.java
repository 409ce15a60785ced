package sluice.web.route;

import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;

/** A request turned down, in HTTP's terms. It is an answer and not a fault, so it has no stack trace. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Detail detail;

    /** The body of every reply that is an error. */
    public record ErrorJson(Detail error) {}

    public record Detail(
            int status,

            @Described("Such as BAD_VALUE, INVALID_PARTITION or ALREADY_DONE.")
            String code,

            @Described("The part of the body, the parameter or the header that is at fault.") @Nullable
            String field,

            @Described("The cause and the remedy.") String message) {}

    public Problem(int status, String code, @Nullable String field, String message) {
        super(message, null, false, false);
        detail = new Detail(status, code, field, message);
    }

    public static Problem bad(String field, String message) {
        return new Problem(400, Code.BAD_VALUE.name(), field, message);
    }

    public static Problem of(Refusal refusal, @Nullable String field) {
        return new Problem(status(refusal.code()), refusal.code().name(), field, refusal.explanation());
    }

    public Detail detail() {
        return detail;
    }

    /** The same, for a request that holds the faulty one as {@code part}, such as {@code jobs[3]}. */
    public Problem within(String part) {
        String field = detail.field() == null ? part : part + "." + detail.field();
        return new Problem(detail.status(), detail.code(), field, detail.message());
    }

    private static int status(Code code) {
        return switch (code) {
            case ACCESS_DENIED, GROUP_NOT_PERMITTED, RESERVATION_ACCESS -> 403;
            case INVALID_JOB_ID -> 404;
            case JOB_PENDING,
                    JOB_NOT_PENDING,
                    JOB_FINISHED,
                    ALREADY_DONE,
                    JOB_SUSPENDED,
                    JOB_NOT_SUSPENDED,
                    PROLOG_RUNNING,
                    NODES_BUSY,
                    DISABLED,
                    BATCH_ONLY,
                    PART_OF_HET_JOB,
                    CHANGED_MEANWHILE -> 409;
            case UNREACHABLE, STORE_FAILED -> 503;
            default -> 400;
        };
    }
}
