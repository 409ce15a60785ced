package sluice.web.slurmrestd;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sluice.model.refusal.Code;
import sluice.web.route.Described;
import sluice.web.route.Problem;

/** An error, in the form that slurmrestd's clients read. */
public record SlurmErrors(List<Item> errors, List<String> warnings) {
    private static final int UNSPECIFIED = -1;

    /** Slurm's numbers for the errors that clients tell apart. */
    private static final Map<String, Integer> NUMBERS = Map.of(
            "UNAUTHENTICATED",
            1007,
            Code.INVALID_PARTITION.name(),
            2000,
            Code.ACCESS_DENIED.name(),
            2002,
            Code.INVALID_JOB_ID.name(),
            2017,
            Code.INVALID_NODE_NAME.name(),
            2018,
            Code.ALREADY_DONE.name(),
            2021);

    public record Item(
            String description,
            int error_number,
            String error,
            @Described("The field that is at fault.") String source) {}

    public static boolean areUsedAt(String path) {
        return path.startsWith("/slurm/") || path.startsWith("/slurmdb/");
    }

    public static SlurmErrors of(Problem.Detail detail) {
        String wording = Arrays.stream(Code.values())
                .filter(code -> code.name().equals(detail.code())
                        && !code.slurmWording().isEmpty())
                .map(Code::slurmWording)
                .findFirst()
                .orElse(detail.message());
        var item = new Item(
                detail.message(),
                NUMBERS.getOrDefault(detail.code(), UNSPECIFIED),
                wording,
                Objects.requireNonNullElse(detail.field(), ""));
        return new SlurmErrors(List.of(item), List.of());
    }
}
