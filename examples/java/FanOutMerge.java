import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import sluice.client.JobGraph;
import sluice.client.JobHandle;
import sluice.client.JobSpec;
import sluice.client.JobStatus;
import sluice.client.SluiceClient;

/**
 * Counts the primes up to 400,000 in four jobs, and adds their counts up in a fifth. With SLUICE as the distribution's folder:
 *
 * <pre>java -cp "$SLUICE/share/java/*" examples/java/FanOutMerge.java</pre>
 */
public class FanOutMerge {
    private static final int PARTS = 4;
    private static final int NUMBERS_A_PART = 100_000;

    private static final String COUNT = "seq \"$1\" \"$2\" | factor | awk 'NF == 2' | wc -l > \"$3.count\"";
    private static final String MERGE = "awk '{ sum += $1 } END { print sum, \"primes\" }' *.count";

    public static void main(String[] arguments) throws IOException {
        String folder = Files.createTempDirectory(Path.of("."), "primes-").toString();

        JobGraph.Builder graph = JobGraph.builder();
        var parts = new ArrayList<String>();
        for (int part = 0; part < PARTS; part++) {
            String key = "part" + part;
            String first = Integer.toString(part * NUMBERS_A_PART + 1);
            String last = Integer.toString((part + 1) * NUMBERS_A_PART);
            graph.add(
                    key,
                    JobSpec.script(COUNT, first, last, key).directory(folder).build());
            parts.add(key);
        }
        graph.add("merge", JobSpec.script(MERGE).directory(folder).build(), parts.toArray(String[]::new));

        try (SluiceClient sluice = SluiceClient.connect()) {
            Map<String, JobHandle> jobs = sluice.submit(graph.build());

            var reports = new ArrayList<CompletableFuture<Void>>();
            for (String key : parts) {
                reports.add(jobs.get(key)
                        .whenEnded(Duration.ofMinutes(10))
                        .thenAccept(status -> System.out.println(key + " " + status.state())));
            }
            reports.forEach(CompletableFuture::join);

            // If a part has failed, the merge is cancelled, so this ends either way.
            JobHandle merge = jobs.get("merge");
            merge.output().transferTo(System.out);
            JobStatus end = merge.status();
            if (!end.succeeded())
                throw new IllegalStateException("The merge ended as " + end.state() + "; see " + folder);
        }
    }
}
