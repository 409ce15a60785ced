package sluice.app.fuzz;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sluice.app.formats.Fixture;
import sluice.app.home.Folders;
import sluice.model.event.SavedState;
import sluice.model.fields.FieldWriter;
import sluice.store.Store;
import sluice.store.sql.Schema;

/** The files of src/test/fuzz/seeds, findings among them. Binary seeds are made afresh, as their formats may change. */
final class Seeds {
    private final Path folder;
    private final List<Object> records = new ArrayList<>();

    Seeds(Path tests, Path scratch) throws IOException {
        folder = tests.resolve("fuzz/seeds");
        try (Store store = Fixture.open(tests.resolve("formats/" + Schema.VERSION + ".db.gz"), scratch)) {
            SavedState saved = store.journal().load();
            List.of(saved.jobs(), saved.steps(), saved.nodes(), saved.entries()).forEach(records::addAll);
            records.add(saved.partitions());
        }
    }

    List<byte[]> of(Target target) throws IOException {
        var seeds = new ArrayList<byte[]>();
        Path own = folder.resolve(target.label());
        if (Files.exists(own)) for (Path file : Folders.list(own)) seeds.add(Files.readAllBytes(file));
        switch (target) {
            case STORE -> records.forEach(value -> seeds.add(Records.asStored(value)));
            case WIRE -> records.forEach(value -> seeds.add(Records.asSent(value)));
            case CLIENT -> seeds.add(request());
            default -> {}
        }
        return seeds;
    }

    private static byte[] request() {
        var frame = new FieldWriter().u8(1).u32(1).text("id").text("sbatch");
        frame.texts(List.of("job.sh")).texts(List.of("A=b")).text("/").text("host");
        frame.u32(42).u32(022).u32(1).u32(4).u64(0);
        frame.flag(false).flag(false).flag(true).u32(24).u32(80).pairs(Map.of("key", "value"));
        ByteBuffer fields = frame.fields();
        byte[] bytes = new byte[fields.remaining()];
        fields.get(bytes);
        return bytes;
    }
}
