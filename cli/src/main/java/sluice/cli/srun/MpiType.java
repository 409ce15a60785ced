package sluice.cli.srun;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sluice.cli.command.Exit;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** The values of --mpi that srun serves. One that needs a coordinator runs it beside the relay of {@link RunningStep}. */
enum MpiType {
    NONE;

    private static final Pattern KNOWN_TO_SLURM = Pattern.compile("pmi2|pmix(?:_v\\d)?|cray_shasta");

    static MpiType named(String text) {
        if (text.equals("list")) {
            throw Exit.printing(Arrays.stream(values())
                    .map(type -> "\t" + type.word() + "\n")
                    .collect(Collectors.joining("", "MPI plugin types are...\n", "")));
        }
        for (MpiType type : values()) if (type.word().equals(text)) return type;
        if (!KNOWN_TO_SLURM.matcher(text).matches()) {
            throw Exit.error(1, "Invalid MPI type '" + text + "', --mpi=list for acceptable types");
        }
        throw new Refused(
                Code.UNSUPPORTED,
                "--mpi=" + text + " is not supported: srun does not serve PMI.",
                "Start the program with mpirun or mpiexec inside the job.");
    }

    private String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
