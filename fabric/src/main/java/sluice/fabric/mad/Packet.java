package sluice.fabric.mad;

/** A datagram, with its destination if it is to be sent and its source if it was received. */
public record Packet(Address address, Mad mad) {
    public Packet reply(Mad answer) {
        return new Packet(address, answer);
    }
}
