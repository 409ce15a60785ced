package sluice.cli.client;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;

/** Calls a server as the C client would, but with no process behind it: every file holds the same script. */
public final class MockCall {
    private static final String SCRIPT = "#!/bin/sh\n#SBATCH --job-name=mock --time=1\ntrue\n";
    private static final int VARIABLES = 40;
    private static final int UMASK = 077;
    private static final int RLIMIT_CORE = 4;

    private MockCall() {}

    /** Returns the standard output, and fails if the command does. */
    public static String run(Path socket, String id, List<String> commandLine) throws IOException {
        try (var channel = new FrameChannel(SocketChannel.open(UnixDomainSocketAddress.of(socket)))) {
            // A request has its version where other frames have a call's number.
            channel.send(Protocol.REQUEST, Protocol.VERSION, request(id, commandLine));
            var out = new StringBuilder();
            var err = new StringBuilder();
            while (true) {
                FieldReader frame = channel.receive();
                int type = frame.u8();
                int call = frame.u32();
                while (type == Protocol.BATCH && frame.hasMore()) {
                    switch (frame.u8()) {
                        case Protocol.ENTRY_OUT -> out.append(frame.text());
                        case Protocol.ENTRY_ERR -> err.append(frame.text());
                        case Protocol.ENTRY_REMEMBER -> {
                            frame.bytes(); // The key,
                            frame.bytes(); // and the value.
                        }
                        default -> {
                            if (frame.u32() == 0) return out.toString();
                            throw new IOException(commandLine + " failed: " + err);
                        }
                    }
                }
                if (call != Protocol.NO_CALL)
                    channel.send(Protocol.REPLY, call, new FieldWriter().u32(0).text(SCRIPT));
            }
        }
    }

    private static FieldWriter request(String id, List<String> commandLine) {
        List<String> environment = IntStream.range(0, VARIABLES)
                .mapToObj(n -> "VARIABLE_" + n + "=value")
                .toList();
        var fields = new FieldWriter().text(id).text(commandLine.getFirst());
        fields.texts(commandLine.subList(1, commandLine.size())).texts(environment);
        fields.text("/")
                .text("localhost")
                .u32((int) ProcessHandle.current().pid())
                .u32(UMASK);
        fields.u32(1).u32(RLIMIT_CORE).u64(0);
        return fields.flag(false).flag(false).flag(false).u32(0).u32(0).pairs(Map.of());
    }
}
