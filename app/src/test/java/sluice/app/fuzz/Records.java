package sluice.app.fuzz;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Entries;
import sluice.model.job.Job;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;
import sluice.store.StoreException;
import sluice.store.codec.Codec;
import sluice.store.codec.Repeats;
import sluice.wire.codec.Form;
import sluice.wire.codec.Malformed;
import sluice.wire.protocol.Messages;

/** The targets for the two binary decoders. An input's first byte chooses the type. */
final class Records {
    private static final List<Class<?>> STORED = Stream.<Class<?>>concat(
                    Stream.of(Job.class, Step.class, NodeStatus.class, EditedPartitions.class, Reply.class),
                    Entries.KINDS.stream())
            .toList();

    private static final List<Form<?>> SENT = Stream.<Form<?>>concat(
                    Stream.concat(STORED.stream(), Stream.of(Command.class)).map(Form::of), Messages.ALL.stream())
            .toList();

    private Records() {}

    /** The checksum is put right, or no input would get past it. */
    static void stored(byte[] input) {
        if (input.length == 0) return;
        var crc = new CRC32C();
        crc.update(input, 1, input.length - 1);
        byte[] sealed = ByteBuffer.allocate(input.length - 1 + Integer.BYTES)
                .put(input, 1, input.length - 1)
                .putInt((int) crc.getValue())
                .array();
        Object value;
        try {
            value = Codec.decode(sealed, chosen(STORED, input), new Repeats());
        } catch (StoreException _) {
            return;
        }
        assertSame(value, Codec.decode(Codec.encode(value), chosen(STORED, input)));
    }

    static void sent(byte[] input) {
        if (input.length == 0) return;
        Form<Object> form = chosen(SENT, input).cast();
        Object value;
        try {
            value = form.decode(Arrays.copyOfRange(input, 1, input.length));
        } catch (Malformed _) {
            return;
        }
        assertSame(value, form.decode(form.encode(value)));
    }

    static byte[] asStored(Object value) {
        byte[] sealed = Codec.encode(value);
        return typed(value, Arrays.copyOf(sealed, sealed.length - Integer.BYTES));
    }

    static byte[] asSent(Object value) {
        return typed(value, Form.of(value.getClass()).<Object>cast().encode(value));
    }

    private static byte[] typed(Object value, byte[] body) {
        return ByteBuffer.allocate(1 + body.length)
                .put((byte) STORED.indexOf(value.getClass()))
                .put(body)
                .array();
    }

    private static <T> T chosen(List<T> choices, byte[] input) {
        return choices.get(Byte.toUnsignedInt(input[0]) % choices.size());
    }

    private static void assertSame(Object read, Object again) {
        if (!read.equals(again)) throw new AssertionError(read + " came back as " + again);
    }
}
