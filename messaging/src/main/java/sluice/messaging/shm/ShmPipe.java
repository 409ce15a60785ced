package sluice.messaging.shm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import sluice.messaging.libc.Libc;
import sluice.messaging.libc.Socket;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;

/** A ring each way. A large message is fetched with one copy, or else passes in parts, which both processes copy at once. */
public final class ShmPipe implements Pipe {
    static final long BYTES = 2L * Ring.BYTES;

    private static final int FRAMES_PER_READ = 64;

    private final Ring out;
    private final Ring in;
    private final PeerMemory peer;
    private final BooleanSupplier hungUp;
    private final Runnable release;

    private ShmPipe(MemorySegment out, MemorySegment in, int pid, BooleanSupplier hungUp, Runnable release) {
        this.out = new Ring(out);
        this.in = new Ring(in);
        this.peer = new PeerMemory(pid);
        this.hungUp = hungUp;
        this.release = release;
    }

    /** Owns the mapping and the socket. Nothing more is sent on that; it only ends when the peer does. */
    static ShmPipe over(MemorySegment mapping, boolean caller, Socket socket, int pid) {
        MemorySegment lower = mapping.asSlice(0, Ring.BYTES);
        MemorySegment upper = mapping.asSlice(Ring.BYTES);
        MemorySegment scratch = Arena.ofAuto().allocate(1);
        return new ShmPipe(
                caller ? lower : upper, caller ? upper : lower, pid, () -> socket.receive(scratch, 0, 1) != 0, () -> {
                    socket.close();
                    Libc.MUNMAP.quick(mapping.address(), BYTES);
                });
    }

    /** A pipe that reads what it writes, for an endpoint's messages to itself. */
    public static Pipe loop() {
        MemorySegment memory = Arena.ofAuto().allocate(Ring.BYTES, 4096);
        return new ShmPipe(memory, memory, 0, () -> false, () -> {});
    }

    @Override
    public boolean flush() {
        return true;
    }

    @Override
    public boolean write(int kind, long first, long second, MemorySegment payload, long offset, int length) {
        return out.write(kind, first, second, payload, offset, length);
    }

    @Override
    public int writePart(long ticket, MemorySegment buffer, long offset, long length) {
        int part = (int) Math.min(length, Ring.MAX_PART);
        return out.write(Frame.PART, ticket, 0, buffer, offset, part) ? part : 0;
    }

    @Override
    public void giveBack() {}

    @Override
    public boolean canFetch() {
        return peer.isReadable();
    }

    @Override
    public long fetch(long address, MemorySegment buffer, long offset, long length) {
        return peer.read(address, buffer, offset, length);
    }

    @Override
    public boolean read(Reader reader) throws Broken {
        int frames = 0;
        while (frames < FRAMES_PER_READ && in.read(reader)) frames++;
        return frames > 0;
    }

    @Override
    public int descriptor() {
        return -1;
    }

    @Override
    public boolean isDead() {
        return hungUp.getAsBoolean() && !in.hasFrame();
    }

    @Override
    public boolean drain() {
        return true;
    }

    @Override
    public void close() {
        release.run();
    }
}
