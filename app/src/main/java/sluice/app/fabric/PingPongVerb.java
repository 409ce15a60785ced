package sluice.app.fabric;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import sluice.app.daemon.Arguments;
import sluice.messaging.MessagingException;
import sluice.messaging.Provider;
import sluice.messaging.Secret;
import sluice.messaging.measure.PingPong;
import sluice.model.text.Excerpt;

/** {@code sluice fabric pingpong}: times messages between this process and a {@link PingPongPartner}. */
final class PingPongVerb {
    static final Verb VERB = new Verb(
            "pingpong [--provider NAME] [--size BYTES] [--warm-up MILLISECONDS] [--time MILLISECONDS]",
            """
            Time tagged messages between two processes on this machine.

              --provider NAME         %s (auto)
              --size BYTES            of each message, up to 1073741824 (64)
              --warm-up MILLISECONDS  at least, before the timing starts (1000)
              --time MILLISECONDS     about how long to time (200)

            one-way-us is half the mean round trip, in microseconds. Payloads are checked outside the timed loop.
            Both processes spin, so the figure means little unless two processors are idle.
            """.formatted(providerNames()),
            PingPongVerb::run);

    private static final int MAX_SIZE = 1 << 30;
    private static final int MAX_MILLIS = 3_600_000;

    private PingPongVerb() {}

    private static int run(Arguments arguments) throws IOException, InterruptedException {
        arguments.operands(0);
        Provider provider = provider(arguments);
        int size = PortOptions.number(arguments, "--size", 0, MAX_SIZE).orElse(64);
        int warmUp = PortOptions.number(arguments, "--warm-up", 0, MAX_MILLIS).orElse(1000);
        int timed = PortOptions.number(arguments, "--time", 1, MAX_MILLIS).orElse(200);
        var secret = Secret.random();
        try (var partner = new PingPongPartner(provider, size);
                var endpoint = PingPongPartner.open(secret, provider);
                var arena = Arena.ofConfined()) {
            int peer = endpoint.peers().insert(partner.meet(secret, endpoint.address()));
            PingPong.Result result = new PingPong(endpoint.messenger(), peer, size, arena)
                    .lead(Duration.ofMillis(warmUp), Duration.ofMillis(timed));
            System.out.printf(
                    Locale.ROOT,
                    "provider %s size %d round-trips %d one-way-us %.3f MB/s %.1f%n",
                    nameOf(endpoint.peers().provider(peer)),
                    size,
                    result.roundTrips(),
                    result.oneWayMicros(),
                    size / result.oneWayMicros());
            return 0;
        } catch (MessagingException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    static Provider provider(Arguments arguments) {
        String name = arguments.value("--provider").orElse(nameOf(Provider.AUTO));
        return Arrays.stream(Provider.values())
                .filter(provider -> nameOf(provider).equals(name))
                .findFirst()
                .orElseThrow(() -> arguments.misuse(
                        "There is no provider " + Excerpt.of(name) + "; there are " + providerNames() + "."));
    }

    private static String providerNames() {
        return Arrays.stream(Provider.values()).map(PingPongVerb::nameOf).collect(Collectors.joining(", "));
    }

    private static String nameOf(Provider provider) {
        return provider.name().toLowerCase(Locale.ROOT);
    }
}
