package sluice.wire.link;

import java.time.Duration;

/**
 * What a transport allows its peers.
 *
 * @param strangers connections that have yet to be admitted. When there are more, one of them is dropped
 * @param strangerBytes what such a connection may send, its TLS handshake included
 * @param strangerTime how long it may take, or how long one that this side makes may
 * @param pipes open at once on one connection. Another is refused
 * @param silence a connection on which nothing arrives for this long is lost; each side speaks five times as often
 */
public record Limits(int strangers, int strangerBytes, Duration strangerTime, int pipes, Duration silence) {
    public static final Limits USUAL =
            new Limits(1024, 16 << 10, Duration.ofSeconds(15), 16_384, Duration.ofSeconds(15));

    private static final int BEATS_A_SILENCE = 5;

    Duration beatInterval() {
        return silence.dividedBy(BEATS_A_SILENCE);
    }
}
