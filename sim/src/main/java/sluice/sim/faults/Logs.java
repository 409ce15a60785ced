package sluice.sim.faults;

import java.util.logging.Level;
import java.util.logging.Logger;
import sluice.controller.writer.Writer;
import sluice.node.steps.Course;
import sluice.store.StoreException;

/** The writer survives an exception in the core, and only logs it. In a simulation that must fail the run. */
final class Logs {
    // Held here, since a logger that nobody holds loses its settings.
    private static final Logger WRITER = Logger.getLogger(Writer.class.getName());
    private static final Logger COURSE = Logger.getLogger(Course.class.getName());

    private Logs() {}

    static void intercept() {
        if (WRITER.getFilter() != null) return;
        COURSE.setLevel(Level.OFF);
        WRITER.setFilter(entry -> {
            Throwable thrown = entry.getThrown();
            if (thrown == null || thrown instanceof StoreException) return false;
            throw new Violation("the core threw " + thrown, thrown);
        });
    }
}
