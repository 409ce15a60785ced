package sluice.model.step;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Which process management interfaces a step's tasks are offered. */
public enum Mpi {
    /** All that the node has, so that each MPI library finds its own. */
    AUTO,
    NONE,
    /** PMI-1 and PMI-2. */
    PMI2,
    PMIX;

    /** The words of --mpi and MpiDefault. Every version of PMIx is served by the one library that the node has. */
    public static Optional<Mpi> named(String word) {
        if (word.matches("pmix_v[2-6]")) return Optional.of(PMIX);
        return Arrays.stream(values()).filter(type -> type.word().equals(word)).findFirst();
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean offersPmi() {
        return this == AUTO || this == PMI2;
    }

    public boolean offersPmix() {
        return this == AUTO || this == PMIX;
    }
}
