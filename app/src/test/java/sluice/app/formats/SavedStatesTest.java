package sluice.app.formats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sluice.core.Core;
import sluice.model.config.SlurmConf;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.store.Store;
import sluice.store.sql.Schema;

/** Every storage format that there has been opens whole. A new one gets its fixture from src/test/formats/make. */
class SavedStatesTest {
    private static final Path FOLDER = Path.of("src/test/formats");

    @TempDir
    Path scratch;

    static IntStream formats() {
        return IntStream.rangeClosed(1, Schema.VERSION);
    }

    /** A record may have gained fields since. */
    @ParameterizedTest
    @MethodSource("formats")
    void everyRecordAndFieldIsAsItWasSaved(int format) throws IOException {
        Map<String, List<String>> saved = parse(FOLDER.resolve(format + ".txt"));
        List<String> requestIds = saved.keySet().stream()
                .filter(name -> name.startsWith(Fixture.REQUEST))
                .map(name -> name.substring(Fixture.REQUEST.length()))
                .toList();
        try (Store store = open(format)) {
            Map<String, List<String>> read = Fixture.describe(store, requestIds);
            assertEquals(saved.keySet(), read.keySet());
            saved.forEach((name, fields) -> fields.forEach(field ->
                    assertTrue(read.get(name).contains(field), () -> name + " lost " + field + ": " + read.get(name))));
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void theCoreResumesFromItWithEveryJobAndCanCommit(int format) throws IOException {
        byte[] conf = Files.readAllBytes(FOLDER.resolve("slurm.conf"));
        try (Store store = open(format)) {
            SavedState saved = store.journal().load();
            Instant now = saved.jobs().getLast().submitted().plusSeconds(60);
            var core = new Core(SlurmConf.parse("slurm.conf", conf, _ -> conf).config(), saved, now);
            store.journal().write(core.recover(List.of(), now).events());
            store.journal().write(core.advance(now).events());
            store.journal().commit();
            for (Job job : saved.jobs()) assertNotNull(core.view().cluster().job(job.id()), job::toString);
            assertEquals(saved.jobs().size(), store.journal().load().jobs().size());
        }
    }

    private Store open(int format) throws IOException {
        return Fixture.open(FOLDER.resolve(format + ".db.gz"), scratch);
    }

    private static Map<String, List<String>> parse(Path text) throws IOException {
        var records = new LinkedHashMap<String, List<String>>();
        for (String line : Files.readAllLines(text)) {
            if (line.startsWith("\t")) records.lastEntry().getValue().add(line.substring(1));
            else records.put(line, new ArrayList<>());
        }
        return records;
    }
}
