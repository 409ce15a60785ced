package sluice.app.control;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;

/**
 * Ends a JVM that has started a daemon. The JDK's own ways first wait 0.3 s for its thread that watches that child, which
 * is a third of {@code sluice up}. No shutdown hook runs.
 */
final class PromptExit {
    private PromptExit() {}

    /** Returns only if the C library cannot be called. */
    @SuppressWarnings("restricted")
    static void succeed() {
        System.out.flush();
        System.err.flush();
        try {
            Linker linker = Linker.nativeLinker();
            linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("_exit"),
                            FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT))
                    .invokeExact(0);
        } catch (Throwable _) {
            // The slow way is as good.
        }
    }
}
