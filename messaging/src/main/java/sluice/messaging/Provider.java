package sluice.messaging;

/** What carries an endpoint's messages. */
public enum Provider {
    /** Shared memory to the peers on this node, and TCP to the others. */
    AUTO,
    /** Rings in shared memory. Reaches only this node, and opens no port. */
    SHM,
    /** One TCP connection for each peer. */
    TCP,
    /** The system's libfabric, which reaches InfiniBand, EFA and Slingshot. Peers meet over TCP, and must all use it. */
    OFI
}
