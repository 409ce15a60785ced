package sluice.cli.srun;

import java.util.Arrays;
import java.util.stream.Collectors;
import sluice.cli.command.Exit;
import sluice.model.step.Mpi;

/** Reads the value of --mpi. */
final class MpiType {
    private MpiType() {}

    static Mpi named(String text) {
        if (text.equals("list")) {
            throw Exit.printing(Arrays.stream(Mpi.values())
                    .map(type -> "\t" + type.word() + "\n")
                    .collect(Collectors.joining("", "MPI plugin types are...\n", "")));
        }
        return Mpi.named(text)
                .orElseThrow(() -> Exit.error(1, "Invalid MPI type '" + text + "', --mpi=list for acceptable types"));
    }
}
