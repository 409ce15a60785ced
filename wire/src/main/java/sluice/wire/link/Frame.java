package sluice.wire.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageCodec;
import java.util.List;
import sluice.model.text.Bytes;
import sluice.wire.codec.Encoder;
import sluice.wire.codec.Malformed;

/** A 16-bit length of the payload, a kind byte, a 64-bit pipe number, the payload. No version may change this layout. */
record Frame(Kind kind, long pipe, Bytes payload) {
    private static final int HEADER_BYTES = Short.BYTES + Byte.BYTES + Long.BYTES;

    enum Kind {
        GREETING('G'),
        OPEN('O'),
        DATA('D'),
        CREDIT('W'),
        CLOSE('C'),
        BEAT('B');

        private static final List<Kind> ALL = List.of(values());

        private final byte code;

        Kind(char code) {
            this.code = (byte) code;
        }

        static Kind of(byte code) {
            for (Kind kind : ALL) if (kind.code == code) return kind;
            throw new Malformed("there is no frame of kind " + code);
        }
    }

    static Frame empty(Kind kind, long pipe) {
        return new Frame(kind, pipe, Bytes.EMPTY);
    }

    static final class Codec extends ByteToMessageCodec<Frame> {
        Codec() {
            super(Frame.class);
        }

        @Override
        protected void encode(ChannelHandlerContext context, Frame frame, ByteBuf out) {
            out.ensureWritable(HEADER_BYTES + frame.payload.length());
            out.writeShort(frame.payload.length()).writeByte(frame.kind.code).writeLong(frame.pipe);
            out.writeBytes(frame.payload.array());
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            if (in.readableBytes() < HEADER_BYTES) return;
            int length = in.getUnsignedShort(in.readerIndex());
            if (length > Encoder.MAX_CHUNK_BYTES) throw new Malformed("a frame of " + length + " bytes is too long");
            if (in.readableBytes() < HEADER_BYTES + length) return;
            Kind kind = Kind.of(in.skipBytes(Short.BYTES).readByte());
            out.add(new Frame(kind, in.readLong(), new Bytes(ByteBufUtil.getBytes(in.readSlice(length)))));
        }
    }
}
