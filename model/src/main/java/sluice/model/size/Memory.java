package sluice.model.size;

/** An amount of memory, and what it is counted for. */
public record Memory(Scope scope, long mib) {
    public enum Scope {
        NODE,
        CPU,
        GPU
    }
}
