package sluice.fabric.umad;

import java.util.Optional;
import java.util.OptionalInt;

/** Which of this machine's InfiniBand ports to use. What is left open is chosen: an active port, or else one that has a link. */
public record PortChoice(Optional<String> adapter, OptionalInt port) {
    public static final PortChoice ANY = new PortChoice(Optional.empty(), OptionalInt.empty());
}
