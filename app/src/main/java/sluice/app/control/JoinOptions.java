package sluice.app.control;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.app.daemon.Arguments;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.machine.Machine;
import sluice.model.blob.Blob;
import sluice.model.config.Network;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.wire.link.Endpoint;
import sluice.wire.trust.Token;

/** The options of {@code sluice join}. */
public record JoinOptions(
        Endpoint controller,
        String token,
        String name,
        boolean submitOnly,
        @Nullable Endpoint address,
        boolean foreground) {
    private static final String SYNOPSIS = "sluice join HOST:PORT (--token TOKEN | --token-file FILE) [--name NAME]"
            + " [--submit-only] [--address HOST[:PORT]] [--foreground]";

    private static final int MAX_TOKEN_FILE_BYTES = 4096;

    public static JoinOptions parse(List<String> words) {
        var arguments = new Arguments(SYNOPSIS, words);
        arguments.exclude("--token", "--token-file");
        return new JoinOptions(
                Endpoint.parse(arguments.operands(1).getFirst()),
                arguments
                        .value("--token")
                        .or(() -> arguments.value("--token-file").map(JoinOptions::readToken))
                        .orElseThrow(() -> arguments.misuse("There is no token; `sluice token` prints one."))
                        .strip(),
                arguments.name("--name").orElseGet(() -> Machine.here().shortName()),
                arguments.has("--submit-only"),
                arguments
                        .value("--address")
                        .map(text -> Endpoint.parse(text, 0))
                        .orElse(null),
                arguments.has("--foreground"));
    }

    /** Throws {@link Refused} if the token is malformed. */
    Role.Joined role(Network network) {
        String cluster =
                HexFormat.of().formatHex(Token.parse(token).terms().authority().array());
        return new Role.Joined(
                controller,
                name,
                submitOnly,
                address,
                network,
                cluster,
                new Blob(Bytes.of(token)).id().hash());
    }

    /** The file holds the token, or the whole line that {@code sluice token} printed. */
    private static String readToken(String file) {
        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Home.callersFile(file))) {
            byte[] content = in.readNBytes(MAX_TOKEN_FILE_BYTES);
            String text = Text.decode(content).strip();
            return text.substring(text.lastIndexOf(' ') + 1);
        } catch (IOException e) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "Cannot read the token from " + file + " (" + e + ").",
                    "Save in it what `sluice token` prints.");
        }
    }
}
