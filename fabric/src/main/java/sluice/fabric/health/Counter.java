package sluice.fabric.health;

import sluice.fabric.mad.Field;

/** The error counters of the PortCounters attribute, named as perfquery prints them. Each stops at its greatest value. */
public enum Counter {
    SYMBOL("SymbolErrorCounter", 32, 16),
    RECOVERY("LinkErrorRecoveryCounter", 48, 8),
    DOWNED("LinkDownedCounter", 56, 8),
    RECEIVE("PortRcvErrors", 64, 16),
    REMOTE_PHYSICAL("PortRcvRemotePhysicalErrors", 80, 16),
    RELAY("PortRcvSwitchRelayErrors", 96, 16),
    DISCARDS("PortXmitDiscards", 112, 16),
    TRANSMIT_CONSTRAINT("PortXmitConstraintErrors", 128, 8),
    RECEIVE_CONSTRAINT("PortRcvConstraintErrors", 136, 8),
    INTEGRITY("LocalLinkIntegrityErrors", 152, 4),
    OVERRUN("ExcessiveBufferOverrunErrors", 156, 4);

    private final String label;
    private final int bitOffset;
    private final int bits;

    Counter(String label, int bitOffset, int bits) {
        this.label = label;
        this.bitOffset = bitOffset;
        this.bits = bits;
    }

    long in(byte[] counters) {
        return new Field(bitOffset, bits).get(counters, 0);
    }

    boolean isFullAt(long count) {
        return count == (1L << bits) - 1;
    }

    @Override
    public String toString() {
        return label;
    }
}
