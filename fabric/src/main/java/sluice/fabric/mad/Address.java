package sluice.fabric.mad;

/** Where a packet goes, or where it came from. A reply goes to the address of its request. */
public record Address(int lid, int queuePair, int serviceLevel, int pkeyIndex) {
    /** Stands for any LID. A directed packet carries its own route. */
    public static final int PERMISSIVE_LID = 0xFFFF;

    public static final Address DIRECTED = subnetAgent(PERMISSIVE_LID);

    /** For the subnet's own management, which works on ports that are not yet active. */
    public static Address subnetAgent(int lid) {
        return new Address(lid, 0, 0, 0);
    }

    /** For every other class, such as performance counters and the subnet administrator. */
    public static Address generalServices(int lid) {
        return new Address(lid, 1, 0, 0);
    }
}
