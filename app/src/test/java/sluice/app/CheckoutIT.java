package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The {@code ./sluice} of a checkout that cannot be built. */
class CheckoutIT {
    private final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void aCheckoutWhoseBuildFailsBesideAnotherSlurm() {
        sandbox.export("SOURCES", Path.of("..").toAbsolutePath().toString());
        sandbox.export("JAVA_HOME", System.getProperty("java.home"));
        sandbox.export("PATH", sandbox.directory() + "/tools:" + System.getenv("PATH"));
        sandbox.output("""
                mkdir -p tools app/src/main native; touch pom.xml app/pom.xml app/assemble
                cp "$SOURCES/sluice" .; cp -r "$SOURCES/app/src/main/launcher" app/src/main
                printf '#!/bin/sh\\necho "[ERROR] no network"; exit 1\\n' >tools/mvn
                printf '#!/bin/sh\\necho the other Slurm\\n' >tools/sbatch
                chmod +x tools/*""");
    }

    @AfterEach
    void cleanUp() {
        sandbox.close();
    }

    @Test
    void envFailsAndLetsNoCommandReachTheOtherSlurm() {
        Sandbox.Result result = sandbox.run("eval \"$(./sluice env 2>/dev/null)\"; echo $?; sbatch job.sh; echo $?");
        assertEquals("1\n1\n", result.out());
        assertTrue(result.err().contains("no network\nsluice: error: The build failed."), result.err());
    }

    @Test
    void aMissingToolIsNamedWithItsPackage() {
        Sandbox.Result result = sandbox.run("CC=no-such-cc ./sluice up");
        assertEquals(1, result.status());
        assertTrue(result.err().matches("sluice: error: Building needs a C compiler.*install gcc.*\n"), result.err());
    }
}
