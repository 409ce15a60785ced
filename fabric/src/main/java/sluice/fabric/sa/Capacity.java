package sluice.fabric.sa;

import sluice.fabric.graph.Port;

/** The largest packet and the highest rate that some ports all support. */
record Capacity(int mtuBytes, int megabits) {
    static final Capacity UNLIMITED = new Capacity(Integer.MAX_VALUE, Integer.MAX_VALUE);

    /** What a port does not tell sets no limit. */
    Capacity through(Port port) {
        int mtu = port.status().mtuBytes();
        int rate = port.status().rate().megabits();
        return new Capacity(
                mtu == 0 ? mtuBytes : Math.min(mtuBytes, mtu), rate == 0 ? megabits : Math.min(megabits, rate));
    }

    int mtuCode() {
        return Scale.MTU.within(mtuBytes);
    }

    int rateCode() {
        return Scale.RATE.within(megabits);
    }
}
