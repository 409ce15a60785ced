package sluice.messaging.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import sluice.messaging.Address;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Secret;

/** An endpoint in a process of its own, which obeys lines, and answers each with one. It ends with its input. */
final class PeerProcess implements AutoCloseable {
    final int peer;

    private final Process process;
    private final BufferedReader answers;
    private final Endpoint parent;
    private final boolean sharesSpinLocks;

    PeerProcess(Rig rig) throws IOException {
        parent = rig.a;
        sharesSpinLocks = rig.options.ofiProvider().equals(Optional.of("shm"));
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PeerProcess.class.getName(),
                        rig.options.provider().name(),
                        parent.address().toString(),
                        Boolean.toString(rig.options.singleCopy()),
                        rig.options.ofiProvider().orElse(""))
                .redirectErrorStream(true)
                .start();
        answers = process.inputReader();
        tell(rig.secret.encode());
        peer = parent.peers().insert(Address.parse(answer()));
    }

    static void main(String[] arguments) throws Exception {
        var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Options options = Options.defaults()
                .provider(Provider.valueOf(arguments[0]))
                .singleCopy(Boolean.parseBoolean(arguments[2]))
                .ofiProvider(arguments[3])
                .host(InetAddress.getLoopbackAddress());
        try (var endpoint = Endpoint.open(Secret.decode(lines.readLine()), options)) {
            endpoint.peers().insert(Address.parse(arguments[1]));
            System.out.println(endpoint.address());
            MemorySegment buffer = Arena.global().allocate(Rig.HUGE);
            for (String line; (line = lines.readLine()) != null; ) System.out.println(obey(line, endpoint, buffer));
        }
    }

    private static Object obey(String order, Endpoint endpoint, MemorySegment buffer) throws InterruptedException {
        switch (order) {
            case "begin to receive" -> {
                buffer.set(JAVA_BYTE, 0, (byte) 0);
                endpoint.receive(0, 1, 0, buffer, 1);
                Rig.untilAlone(() -> endpoint.received().errors() >= 0 && buffer.get(JAVA_BYTE, 0) != 0);
                return "begun";
            }
            case "send" -> {
                buffer.set(JAVA_BYTE, 0, (byte) 1);
                endpoint.send(0, 1, buffer, 1);
            }
            case "echo" -> {
                MemorySegment message = buffer.asSlice(0, endpoint.messenger().receive(0, 2, buffer));
                endpoint.send(0, 2, message, 1);
            }
            default -> assertEquals("finish", order);
        }
        var completion = new Completion();
        return endpoint.completions().await(completion, Rig.PATIENCE) ? completion.status() : "nothing";
    }

    void tell(String order) throws IOException {
        process.outputWriter().append(order).append('\n').flush();
    }

    /** Makes progress here meanwhile. */
    String answer() throws IOException {
        Rig.untilAlone(() -> {
            parent.sent().successes();
            try {
                return answers.ready() || !process.isAlive();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        return answers.readLine();
    }

    /** libfabric's shm provider spins for as long as a stopped peer holds its lock, which none does during a system call. */
    void stop() throws Exception {
        stopAnywhere();
        while (sharesSpinLocks && !isInSystemCalls()) {
            resume();
            stopAnywhere();
        }
    }

    private boolean isInSystemCalls() throws IOException {
        try (var threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
            for (Path thread : threads.toList()) {
                if (!Character.isDigit(
                        Files.readString(thread.resolve("syscall")).charAt(0))) return false;
            }
        } catch (FileSystemException _) {
            // This kernel does not tell, and the chance is small.
        }
        return true;
    }

    private void stopAnywhere() throws Exception {
        signal("STOP");
        Path stat = Path.of("/proc/" + process.pid() + "/stat");
        while (!Files.readString(stat).contains(") T ")) LockSupport.parkNanos(200_000);
    }

    void resume() throws Exception {
        signal("CONT");
    }

    /** The files that it has mapped to share, but for those that are named for this process. */
    Set<String> sharedFiles() throws IOException {
        Path self = Path.of("/proc/" + process.pid());
        Set<String> names = new HashSet<>();
        for (String line : Files.readAllLines(self.resolve("maps"))) {
            if (line.contains(" rw-s ") && line.contains("/")) names.add(line.substring(line.indexOf('/')));
        }
        names.removeIf(name -> name.contains("-" + ProcessHandle.current().pid() + "-"));
        return names;
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    private void signal(String name) throws Exception {
        assertEquals(
                0,
                new ProcessBuilder("/bin/sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor());
    }
}
