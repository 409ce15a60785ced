package sluice.wire.codec;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import sluice.api.Cluster;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.ToNode;
import sluice.model.command.Command;
import sluice.model.job.Job;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.wire.Samples;
import sluice.wire.calls.Signature;
import sluice.wire.protocol.Heartbeat;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Output;
import sluice.wire.protocol.Parcel;
import sluice.wire.protocol.Reports;
import sluice.wire.protocol.Request;
import sluice.wire.protocol.Route;

class FormTest {
    record Nest(List<Nest> inside) {}

    record Opaque(Thread thread) {}

    interface Before {
        record Pair(int left, int right) {}
    }

    interface After {
        record Pair(int right, int left) {}
    }

    @Test
    void everyTypeThatTheClusterOrANodeCanReachRoundTrips() {
        Set<Class<?>> types = new LinkedHashSet<>();
        for (Method method : Cluster.class.getMethods()) {
            collect(method.getGenericReturnType(), types);
            Arrays.stream(method.getGenericParameterTypes()).forEach(type -> collect(type, types));
        }
        List.of(Parcel.class, Reports.class, Heartbeat.class, Hello.class, Request.class, Route.class)
                .forEach(type -> collect(type, types));
        List.of(Output.class, FromNode.class, ToNode.class).forEach(type -> collect(type, types));
        assertTrue(types.containsAll(List.of(Job.class, Command.Enrol.class)));
        var samples = new Samples(1);
        for (Class<?> type : types) for (int round = 0; round < 5; round++) roundTrip(type, samples);
        assertTrue(Signature.describeAll().contains("Submit["));
    }

    @Test
    void aTypeThatCannotCrossIsNamedWithTheWayToIt() {
        var thrown = assertThrows(IllegalArgumentException.class, () -> Form.of(Opaque.class));
        assertTrue(thrown.getMessage().startsWith("Opaque > java.lang.Thread cannot cross"), thrown.getMessage());
    }

    @Test
    void swappingTwoComponentsChangesTheVersion() {
        assertNotEquals(
                Form.describe(List.of(Form.of(Before.Pair.class))), Form.describe(List.of(Form.of(After.Pair.class))));
    }

    @Test
    void aValueLargerThanAChunkGoesInSeveralAndArrivesWhole() {
        var content = new byte[1_000_003];
        new Random(1).nextBytes(content);
        var chunks = new ArrayList<byte[]>();
        var out = new Encoder(chunks::add);
        out.bytes(content);
        out.finish();
        assertTrue(chunks.stream().allMatch(chunk -> chunk.length <= Encoder.MAX_CHUNK_BYTES));
        assertArrayEquals(content, new Decoder(chunks::removeFirst, 2 << 20).bytes());
    }

    @Test
    void aLengthOverTheLimitIsRefusedBeforeItsBytesCome() {
        var chunks = new ArrayList<>(List.of(encode(out -> out.number(Integer.MAX_VALUE))));
        var refused =
                assertThrows(Refused.class, () -> Form.of(Bytes.class).read(new Decoder(chunks::removeFirst, 99)));
        assertEquals(Code.OVER_LIMIT, refused.code());
    }

    @Test
    void aCaseThatDoesNotExistAndEndlessNestingAreMalformed() {
        assertThrows(Malformed.class, () -> Form.of(Command.class).decode(encode(out -> out.number(9999))));
        byte[] deep = encode(out -> {
            for (int level = 0; level < 100_000; level++) out.number(1);
        });
        assertThrows(Malformed.class, () -> Form.of(Nest.class).decode(deep));
    }

    @Test
    void aValueOutsideItsTypeIsMalformed() {
        byte[] huge = encode(out -> {
            out.number(Long.MAX_VALUE);
            out.number(Long.MAX_VALUE);
        });
        for (Class<?> type : List.of(Integer.class, Instant.class, Duration.class))
            assertThrows(Malformed.class, () -> Form.of(type).decode(huge), type.getName());
        assertThrows(Malformed.class, () -> Form.of(ZoneId.class).decode(encode(out -> out.text("Nowhere"))));
    }

    private static <T> void roundTrip(Class<T> type, Samples samples) {
        T value = samples.of(type);
        Form<T> form = Form.of(type);
        assertEquals(value, form.decode(form.encode(value)), type.getName());
    }

    private static void collect(Type type, Set<Class<?>> found) {
        switch (type) {
            case ParameterizedType generic -> {
                collect(generic.getRawType(), found);
                Arrays.stream(generic.getActualTypeArguments()).forEach(argument -> collect(argument, found));
            }
            case TypeVariable<?> variable -> collect(variable.getBounds()[0], found);
            case Class<?> plain
            when plain.isRecord() && found.add(plain) -> {
                for (RecordComponent part : plain.getRecordComponents()) collect(part.getGenericType(), found);
            }
            case Class<?> plain
            when plain.isInterface() && plain.isSealed() && found.add(plain) ->
                Arrays.stream(plain.getPermittedSubclasses()).forEach(each -> collect(each, found));
            default -> {}
        }
    }

    private static byte[] encode(Consumer<Encoder> message) {
        var all = new ByteArrayOutputStream();
        var out = new Encoder(all::writeBytes);
        message.accept(out);
        out.finish();
        return all.toByteArray();
    }
}
