package sluice.messaging.ofi;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;

public final class Installed {
    private Installed() {}

    public static void assumeLibfabric() {
        try {
            Libfabric.load();
        } catch (IOException missing) {
            abort(missing.getMessage());
        }
    }
}
