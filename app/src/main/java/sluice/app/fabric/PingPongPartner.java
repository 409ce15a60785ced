package sluice.app.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sluice.messaging.Address;
import sluice.messaging.Endpoint;
import sluice.messaging.MessagingException;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Secret;
import sluice.messaging.measure.PingPong;
import sluice.messaging.measure.Processors;

/** The second process of a ping-pong: a JVM with this one's flags. It gets the secret on its input, and ends when its peer does. */
final class PingPongPartner implements AutoCloseable {
    private final Process process;

    PingPongPartner(Provider provider, int size) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), PingPongPartner.class.getName()));
        command.addAll(List.of(provider.name(), Integer.toString(size)));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        String secret = input.readLine();
        String leader = input.readLine();
        String leadersProcessor = input.readLine();
        if (secret == null || leader == null || leadersProcessor == null) return;
        try (var endpoint = open(Secret.decode(secret), Provider.valueOf(arguments[0]));
                var arena = Arena.ofConfined()) {
            int peer = endpoint.peers().insert(Address.parse(leader));
            Processors.avoid(Integer.parseInt(leadersProcessor));
            System.out.println(endpoint.address());
            new PingPong(endpoint.messenger(), peer, Integer.parseInt(arguments[1]), arena).follow();
        } catch (MessagingException _) {
            System.exit(FabricMain.TROUBLE); // The leader reports it, if it lives.
        }
    }

    static Endpoint open(Secret secret, Provider provider) {
        return Endpoint.open(secret, Options.defaults().provider(provider).host(InetAddress.getLoopbackAddress()));
    }

    /** Returns the partner's address. From now on this thread and the partner's keep to different processors. */
    Address meet(Secret secret, Address leader) throws IOException {
        process.outputWriter()
                .append(secret.encode() + "\n" + leader + "\n" + Processors.stay() + "\n")
                .close();
        // The JVM writes its own warnings there too.
        return process.inputReader()
                .lines()
                .filter(line -> line.startsWith("sluice/"))
                .findFirst()
                .map(Address::parse)
                .orElseThrow(() -> new IOException("the second process ended before it had an endpoint"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
