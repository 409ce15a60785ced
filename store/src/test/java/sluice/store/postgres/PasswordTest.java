package sluice.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.refusal.Refused;
import sluice.store.StoreException;

class PasswordTest {
    private static final PostgresUrl URL = PostgresUrl.parse("postgresql://ada@db/jobs");

    @TempDir
    Path home;

    private Path write(String name, String mode, String text) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(home.resolve(name), text), PosixFilePermissions.fromString(mode));
    }

    @Test
    void aFileComesBeforeTheEnvironmentAndThatBeforeTheFirstFittingLineOfPgpass() throws IOException {
        write(".pgpass", "rw-------", "#db:*:*:*:no\ndb:5433:*:*:no\n*:5432:jobs:ada:a\\:b\\\\c\n*:*:*:*:no\n");
        Path file = write("file", "r--------", "from file\n");
        Map<String, String> variables = Map.of("HOME", home.toString(), "PGPASSWORD", "from variable");
        assertEquals("from file", new Password(Optional.of(file), variables).lookUp(URL));
        assertEquals("from variable", new Password(Optional.empty(), variables).lookUp(URL));
        assertEquals("a:b\\c", new Password(Optional.empty(), Map.of("HOME", home.toString())).lookUp(URL));
    }

    @Test
    void aFileThatOthersCanReadIsRefused() throws IOException {
        var password = new Password(Optional.of(write("file", "rw-r--r--", "secret")), Map.of());
        assertTrue(assertThrows(StoreException.class, () -> password.lookUp(URL))
                .getMessage()
                .contains("chmod 600"));
    }

    @Test
    void aUrlWithAPasswordIsRefusedWithoutRepeatingIt() {
        for (String url :
                List.of("postgresql://ada:hunter2@db/jobs", "postgresql://db/jobs?password=hunter2", "hunter2"))
            assertFalse(assertThrows(Refused.class, () -> PostgresUrl.parse(url))
                    .refusal()
                    .explanation()
                    .contains("hunter2"));
    }

    @Test
    void aUrlIsPrintedAsItCanBeReadAgain() {
        var url = PostgresUrl.parse("postgres://a%40b@[::1]/my%20jobs?sslrootcert=/etc/ca.pem&sslmode=verify-full");
        assertEquals(
                "postgresql://a%40b@[::1]:5432/my%20jobs?sslmode=verify-full&sslrootcert=/etc/ca.pem", url.toString());
        assertEquals(url, PostgresUrl.parse(url.toString()));
    }

    @Test
    void aCertificateIsNamedByItsWholePath() {
        assertTrue(assertThrows(Refused.class, () -> PostgresUrl.parse("postgresql://ada@db/x?sslrootcert=root.crt"))
                .getMessage()
                .contains("relative path"));
    }
}
