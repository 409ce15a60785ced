package sluice.node.hardware;

import java.util.ArrayList;
import java.util.List;

/** The files that count the data of this machine's InfiniBand ports, in words of four bytes. */
public record FabricPorts(List<String> received, List<String> sent) {
    public static final FabricPorts NONE = new FabricPorts(List.of(), List.of());
    public static final int WORD_BYTES = 4;

    private static final String ADAPTERS = "/sys/class/infiniband";

    public static FabricPorts detect(SystemFiles files) {
        List<String> received = new ArrayList<>();
        List<String> sent = new ArrayList<>();
        for (String adapter : files.names(ADAPTERS)) {
            String ports = ADAPTERS + "/" + adapter + "/ports/";
            for (long port : files.numbered(ports, "")) {
                // Older drivers have 32 bits in the usual files, which a fast link fills within seconds.
                boolean extended = files.exists(ports + port + "/counters_ext/port_rcv_data_64");
                String pattern = ports + port + (extended ? "/counters_ext/port_%s_data_64" : "/counters/port_%s_data");
                if (!files.exists(pattern.replace("%s", "rcv"))) continue;
                received.add(files.resolve(pattern.replace("%s", "rcv")).toString());
                sent.add(files.resolve(pattern.replace("%s", "xmit")).toString());
            }
        }
        return new FabricPorts(List.copyOf(received), List.copyOf(sent));
    }
}
