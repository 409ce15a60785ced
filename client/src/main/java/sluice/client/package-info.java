/**
 * Runs jobs on a Sluice cluster from a Java program. {@link sluice.client.SluiceClient} is the way in.
 *
 * <pre>{@code
 * try (SluiceClient sluice = SluiceClient.connect()) {
 *     JobHandle job = sluice.submit(JobSpec.command("hostname").cpusPerTask(2).build());
 *     job.output().transferTo(System.out);
 *     System.out.println(job.whenEnded().join().state());
 * }
 * }</pre>
 *
 * <p>Every type but the builders and the streams may be used from any thread. No argument or result is null unless it is
 * marked so. The interfaces are not for you to implement, except in tests: later versions may add methods to them.
 */
@NullMarked
package sluice.client;

import org.jspecify.annotations.NullMarked;
