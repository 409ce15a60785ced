package sluice.model.dependency;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import sluice.model.job.JobRef;
import sluice.model.refusal.Refused;

class DependencyTest {
    @Provide
    Arbitrary<List<String>> clauses() {
        return Combinators.combine(
                        Arbitraries.of("after", "afterok", "afternotok", "afterany", "aftercorr"),
                        Arbitraries.integers().between(1, 999_999_999),
                        Arbitraries.of("", "_0", "_17"))
                .as((type, id, task) -> type + ":" + id + task)
                .list()
                .uniqueElements()
                .ofMinSize(2)
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<String> nearMisses() {
        return Arbitraries.of(
                        "after",
                        "ok",
                        "singleton",
                        ":",
                        ",",
                        "?",
                        "+",
                        "_",
                        "*",
                        "[",
                        "]",
                        "-",
                        ".",
                        "1",
                        "99999999999",
                        " ")
                .list()
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1")
    void whatIsReadIsWrittenBackTheSame(@ForAll("clauses") List<String> clauses, @ForAll boolean anyOf) {
        String text = String.join(anyOf ? "?" : ",", clauses);
        Dependency dependency = Dependency.parse(text);
        assertEquals(text, dependency.toString());
        assertEquals(anyOf, dependency.anyOf());
    }

    @Property(seed = "2", tries = 5_000)
    void anyTextIsEitherRefusedWithARemedyOrMeansWhatItIsWrittenBackAs(@ForAll("nearMisses") String text) {
        try {
            Dependency dependency = Dependency.parse(text);
            assertEquals(
                    dependency.conditions(),
                    Dependency.parse(dependency.toString()).conditions());
        } catch (Refused refused) {
            assertFalse(refused.refusal().remedy().isEmpty());
        }
    }

    @Property(seed = "3", tries = 5_000)
    void soIsAnyJobId(@ForAll("nearMisses") String text) {
        try {
            JobRef ref = JobRef.parse("1" + text);
            assertEquals(ref, JobRef.parse(ref.toString()));
        } catch (Refused refused) {
            assertFalse(refused.refusal().remedy().isEmpty());
        }
    }

    @Test
    void colonsRepeatTheTypeAndABareIdMeansAfterany() {
        assertEquals(
                "after:1+5,after:2,afterany:3,singleton",
                Dependency.parse("after:1+5:2,3,singleton").toString());
    }
}
