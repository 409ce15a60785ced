package sluice.sim.faults;

/** The daemon's process dies here. It is an Error so that no handler of the code under test catches it. */
final class Crash extends Error {
    private static final long serialVersionUID = 1;

    Crash() {
        super("simulated crash", null, false, false);
    }
}
