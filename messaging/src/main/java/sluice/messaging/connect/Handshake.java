package sluice.messaging.connect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import sluice.messaging.Secret;
import sluice.messaging.libc.Socket;

/**
 * One side of the exchange that opens a connection. The secret is never sent, and a recording is of no use again.
 *
 * <pre>
 * caller: magic, its id, a nonce
 * callee: a nonce, its proof
 * caller: its proof
 * callee: a verdict
 * </pre>
 *
 * A proof is the HMAC-SHA256 of its maker's role, both ids and both nonces.
 */
final class Handshake {
    /** How it ended. The callee sends one of the first three. */
    enum Verdict {
        WELCOME,
        /** The callee is calling the caller, and that call is the one to keep. */
        CROSSED,
        /** The two have had their one pipe. */
        PARTED,
        /** The other side does not hold the secret, or is not the endpoint that was meant. */
        STRANGER
    }

    private enum Awaited {
        HELLO(Long.BYTES + Long.BYTES + NONCE_BYTES),
        CHALLENGE(NONCE_BYTES + PROOF_BYTES),
        PROOF(PROOF_BYTES),
        VERDICT(1);

        final int bytes;

        Awaited(int bytes) {
            this.bytes = bytes;
        }
    }

    /** "sluice", and the protocol's version. */
    private static final long MAGIC = 0x736c_7569_6365_0001L;

    private static final int NONCE_BYTES = 16;
    private static final int PROOF_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Socket socket;
    private final Mac mac;
    private final long self;
    private final byte[] ownNonce = new byte[NONCE_BYTES];
    private final byte[] peersNonce = new byte[NONCE_BYTES];
    private final MemorySegment heard = Arena.ofAuto().allocate(Awaited.CHALLENGE.bytes);
    private int heardBytes;
    private Awaited awaited = Awaited.HELLO;
    private long peer;

    /** The callee's side, unless {@link #call} follows. */
    Handshake(Socket socket, Mac mac, long self) {
        this.socket = socket;
        this.mac = mac;
        this.self = self;
        RANDOM.nextBytes(ownNonce);
    }

    static Mac keyedWith(Secret secret) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.encode().getBytes(US_ASCII), mac.getAlgorithm()));
            return mac;
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    void call(long callee) throws IOException {
        peer = callee;
        say(ByteBuffer.allocate(Awaited.HELLO.bytes)
                .putLong(MAGIC)
                .putLong(self)
                .put(ownNonce)
                .array());
        awaited = Awaited.CHALLENGE;
    }

    /** Null until it has ended. For the callee, WELCOME means that the caller has proved itself, and awaits the verdict. */
    @Nullable
    Verdict advance() throws IOException {
        long count = socket.receive(heard, heardBytes, awaited.bytes - heardBytes);
        if (count < 0) throw new IOException("it hung up");
        heardBytes += (int) count;
        if (heardBytes < awaited.bytes) return null;
        heardBytes = 0;
        var message = ByteBuffer.wrap(heard.toArray(JAVA_BYTE));
        return switch (awaited) {
            case HELLO -> challenge(message);
            case CHALLENGE -> prove(message);
            case PROOF -> verifies(message, true) ? Verdict.WELCOME : Verdict.STRANGER;
            case VERDICT ->
                switch (message.get()) {
                    case 'W' -> Verdict.WELCOME;
                    case 'C' -> Verdict.CROSSED;
                    default -> Verdict.PARTED;
                };
        };
    }

    void pronounce(Verdict verdict) throws IOException {
        say(new byte[] {(byte) verdict.name().charAt(0)});
    }

    Socket socket() {
        return socket;
    }

    long peer() {
        return peer;
    }

    private @Nullable Verdict challenge(ByteBuffer hello) throws IOException {
        if (hello.getLong() != MAGIC) return Verdict.STRANGER;
        peer = hello.getLong();
        hello.get(peersNonce);
        say(ByteBuffer.allocate(Awaited.CHALLENGE.bytes)
                .put(ownNonce)
                .put(proof(false, true))
                .array());
        awaited = Awaited.PROOF;
        return null;
    }

    private @Nullable Verdict prove(ByteBuffer challenge) throws IOException {
        challenge.get(peersNonce);
        if (!verifies(challenge, false)) return Verdict.STRANGER;
        say(proof(true, true));
        awaited = Awaited.VERDICT;
        return null;
    }

    private boolean verifies(ByteBuffer message, boolean byCaller) {
        var proof = new byte[PROOF_BYTES];
        message.get(proof);
        return MessageDigest.isEqual(proof, proof(byCaller, false));
    }

    private byte[] proof(boolean byCaller, boolean own) {
        return mac.doFinal(ByteBuffer.allocate(1 + 2 * (Long.BYTES + NONCE_BYTES))
                .put((byte) (byCaller ? 1 : 0))
                .putLong(own ? self : peer)
                .putLong(own ? peer : self)
                .put(own ? ownNonce : peersNonce)
                .put(own ? peersNonce : ownNonce)
                .array());
    }

    /** A new connection always has room for these few bytes. */
    private void say(byte[] bytes) throws IOException {
        try (var arena = Arena.ofConfined()) {
            if (socket.send(arena.allocateFrom(JAVA_BYTE, bytes), 0, bytes.length, false) < bytes.length) {
                throw new IOException("it hung up");
            }
        }
    }
}
