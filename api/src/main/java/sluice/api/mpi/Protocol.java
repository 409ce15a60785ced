package sluice.api.mpi;

/** Keeps apart the fences and questions of interfaces that one step may use side by side. */
public enum Protocol {
    /** PMI-1 and PMI-2, which share their keys. */
    PMI,
    PMIX
}
