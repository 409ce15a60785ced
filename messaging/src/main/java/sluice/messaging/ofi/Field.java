package sluice.messaging.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import sluice.messaging.libc.Libc;

/** The members of libfabric's structures that are used, as its ABI fixes them on 64-bit Linux. A test asks the compiler. */
enum Field {
    INFO_NEXT("fi_info.next", 0),
    INFO_CAPS("fi_info.caps", 8),
    INFO_MODE("fi_info.mode", 16),
    INFO_SOURCE_BYTES("fi_info.src_addrlen", 32),
    INFO_SOURCE("fi_info.src_addr", 48),
    INFO_TX("fi_info.tx_attr", 72),
    INFO_RX("fi_info.rx_attr", 80),
    INFO_ENDPOINT("fi_info.ep_attr", 88),
    INFO_DOMAIN("fi_info.domain_attr", 96),
    INFO_FABRIC("fi_info.fabric_attr", 104),
    TX_ORDER("fi_tx_attr.msg_order", 24),
    TX_INJECT_SIZE("fi_tx_attr.inject_size", 40),
    RX_ORDER("fi_rx_attr.msg_order", 24),
    RX_SIZE("fi_rx_attr.size", 48),
    ENDPOINT_TYPE("fi_ep_attr.type", 0, Integer.BYTES),
    ENDPOINT_MAX_MESSAGE("fi_ep_attr.max_msg_size", 16),
    DOMAIN_THREADING("fi_domain_attr.threading", 16, Integer.BYTES),
    DOMAIN_RESOURCES("fi_domain_attr.resource_mgmt", 28, Integer.BYTES),
    DOMAIN_MR_MODE("fi_domain_attr.mr_mode", 36, Integer.BYTES),
    FABRIC_PROVIDER("fi_fabric_attr.prov_name", 16),
    CQ_SIZE("fi_cq_attr.size", 0),
    CQ_FORMAT("fi_cq_attr.format", 16, Integer.BYTES),
    ENTRY_CONTEXT("fi_cq_msg_entry.op_context", 0),
    ENTRY_LENGTH("fi_cq_msg_entry.len", 16),
    ERROR_CONTEXT("fi_cq_err_entry.op_context", 0),
    ERROR_NUMBER("fi_cq_err_entry.err", 56, Integer.BYTES),
    MR_DESCRIPTOR("fid_mr.mem_desc", 24),

    // An object's tables of functions.
    OPS("fid.ops", 16),
    FABRIC_OPS("fid_fabric.ops", 24),
    DOMAIN_OPS("fid_domain.ops", 24),
    MR_OPS("fid_domain.mr", 32),
    AV_OPS("fid_av.ops", 24),
    CQ_OPS("fid_cq.ops", 24),
    CM_OPS("fid_ep.cm", 32),
    TAGGED_OPS("fid_ep.tagged", 56),

    // The functions in those.
    CLOSE("fi_ops.close", 8),
    BIND("fi_ops.bind", 16),
    CONTROL("fi_ops.control", 24),
    OPEN_DOMAIN("fi_ops_fabric.domain", 8),
    OPEN_AV("fi_ops_domain.av_open", 8),
    OPEN_CQ("fi_ops_domain.cq_open", 16),
    OPEN_ENDPOINT("fi_ops_domain.endpoint", 24),
    REGISTER("fi_ops_mr.reg", 8),
    INSERT("fi_ops_av.insert", 8),
    READ("fi_ops_cq.read", 8),
    READ_ERROR("fi_ops_cq.readerr", 24),
    SET_NAME("fi_ops_cm.setname", 8),
    GET_NAME("fi_ops_cm.getname", 16),
    RECEIVE("fi_ops_tagged.recv", 8),
    SEND("fi_ops_tagged.send", 32);

    final String member;
    final int offset;
    final int bytes;

    Field(String member, int offset) {
        this(member, offset, Long.BYTES);
    }

    Field(String member, int offset, int bytes) {
        this.member = member;
        this.offset = offset;
        this.bytes = bytes;
    }

    long of(long structure) {
        MemorySegment memory = Libc.memoryAt(structure + offset, bytes);
        return bytes == Long.BYTES ? memory.get(JAVA_LONG, 0) : memory.get(JAVA_INT, 0);
    }

    void set(long structure, long value) {
        MemorySegment memory = Libc.memoryAt(structure + offset, bytes);
        if (bytes == Long.BYTES) memory.set(JAVA_LONG, 0, value);
        else memory.set(JAVA_INT, 0, (int) value);
    }

    /** This function, from that table of the object. */
    MemorySegment in(Field table, long object) {
        return MemorySegment.ofAddress(of(table.of(object)));
    }
}
