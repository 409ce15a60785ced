package sluice.messaging.ofi;

/** libfabric's constants, by their names without FI_. A test asks the compiler. */
final class Fi {
    static final long TAGGED = 1L << 3;
    static final long RECV = 1L << 10;
    static final long SEND = 1L << 11;
    static final long CONTEXT = 1L << 59;
    static final long CONTEXT2 = 1L << 52;
    static final long ORDER_SAS = 1L << 8;
    static final long MR_LOCAL = 1L << 2;
    static final long MR_VIRT_ADDR = 1L << 4;
    static final long MR_ALLOCATED = 1L << 5;
    static final long MR_PROV_KEY = 1L << 6;
    static final long MR_ENDPOINT = 1L << 9;
    static final long EP_RDM = 3;
    static final long THREAD_DOMAIN = 3;
    static final long RM_ENABLED = 2;
    static final long CQ_FORMAT_MSG = 2;
    static final long ENABLE = 6;
    static final long ADDR_UNSPEC = -1;
    static final long EAGAIN = 11;
    static final long ENODATA = 61;
    static final long EAVAIL = 259;

    private Fi() {}
}
