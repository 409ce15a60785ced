package sluice.fabric.graph;

import java.util.List;
import java.util.Optional;

/**
 * What InfiniBand calls a node: a switch chip, a host's adapter or a router.
 *
 * @param index its place in {@link Fabric#devices()}
 * @param systemGuid shared by the devices of one chassis or card
 * @param description text that its owner chose, which may be anything
 * @param ports in order of number, with none left out: from 0 on a switch, otherwise from 1
 */
public record Device(int index, Kind kind, Guid guid, Guid systemGuid, String description, List<Port> ports) {
    public static final int MAX_PORTS = 254;

    public enum Kind {
        ADAPTER,
        SWITCH,
        ROUTER;

        int firstPort() {
            return this == SWITCH ? 0 : 1;
        }
    }

    public Device {
        ports = List.copyOf(ports);
    }

    public boolean isSwitch() {
        return kind == Kind.SWITCH;
    }

    /** The number of its last port. */
    public int portCount() {
        return ports.size() - 1 + kind.firstPort();
    }

    public Port port(int number) {
        return ports.get(number - kind.firstPort());
    }

    public Optional<Port> findPort(int number) {
        return number >= kind.firstPort() && number <= portCount() ? Optional.of(port(number)) : Optional.empty();
    }

    /** The ports whose other end is known. */
    public List<Port> cabledPorts() {
        return ports.stream().filter(port -> port.peer() != null).toList();
    }
}
