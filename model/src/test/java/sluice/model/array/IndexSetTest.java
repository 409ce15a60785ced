package sluice.model.array;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;

class IndexSetTest {
    record Twins(IndexSet set, NavigableSet<Integer> members) {}

    @Provide
    Arbitrary<Twins> twins() {
        Arbitrary<List<Integer>> ranges =
                Arbitraries.integers().between(0, 40).list().ofSize(3);
        return ranges.list()
                .ofMaxSize(5)
                .flatMap(all -> Arbitraries.integers().between(0, 3).map(taken -> twinsOf(all, taken)));
    }

    private static Twins twinsOf(List<List<Integer>> ranges, int taken) {
        var members = new TreeSet<Integer>();
        var text = new StringJoiner(",");
        for (List<Integer> range : ranges) {
            int first = range.get(0);
            int last = first + range.get(1);
            int step = range.get(2) % 5 + 1;
            text.add(first + "-" + last + ":" + step);
            for (int index = first; index <= last; index += step) members.add(index);
        }
        IndexSet set = IndexSet.parse(text.toString());
        for (int i = 0; i < taken; i++) {
            set = set.withoutFirst();
            members.pollFirst();
        }
        return new Twins(set, members);
    }

    private static void assertHolds(Collection<Integer> members, IndexSet set) {
        IndexSet direct =
                IndexSet.of(members.stream().mapToInt(Integer::intValue).toArray());
        assertEquals(
                members.stream().distinct().sorted().toList(),
                set.stream().boxed().toList());
        assertEquals(direct, set);
        assertEquals(direct.hashCode(), set.hashCode());
        assertEquals(direct.toString(), set.toString());
    }

    @Property(seed = "1")
    void itAnswersAsATreeSetDoes(@ForAll("twins") Twins twins) {
        assertHolds(twins.members(), twins.set());
        assertEquals(twins.members().size(), twins.set().size());
        for (int index = -1; index < 90; index++)
            assertEquals(twins.members().contains(index), twins.set().contains(index));
        if (twins.members().isEmpty()) return;
        assertEquals(twins.members().first(), twins.set().first());
        assertEquals(twins.members().last(), twins.set().last());
    }

    @Property(seed = "2")
    void itCombinesAsATreeSetDoes(@ForAll("twins") Twins a, @ForAll("twins") Twins b) {
        assertHolds(
                Stream.concat(a.members().stream(), b.members().stream()).toList(),
                a.set().union(b.set()));
        assertHolds(
                a.members().stream().filter(b.members()::contains).toList(),
                a.set().intersect(b.set()));
        assertHolds(
                a.members().stream().filter(i -> !b.members().contains(i)).toList(),
                a.set().minus(b.set()));
    }

    @Property(seed = "3")
    void bothItsTextsReadBack(@ForAll("twins") Twins twins) {
        assertEquals(twins.set(), IndexSet.parse(twins.set().toString()));
        assertEquals(twins.set(), IndexSet.parse(twins.set().format()));
    }

    @Test
    void hugeSetsStaySmall() {
        IndexSet all = IndexSet.range(0, IndexSet.MAX_INDEX);
        assertEquals(
                "1-6,8-2147483646", all.withoutFirst().minus(IndexSet.of(7)).toString());
        assertEquals("0-2000000000:2", IndexSet.parse("0-2000000001:2").toString());
    }

    @Test
    void itFoldsAsSqueueDoes() {
        assertTable(text -> IndexSet.parse(text).format(), """
                1,2 => 1-2
                1,3,8-10 => 1,3,8-10
                1,3,4,5,7 => 1,3-5,7
                0-20:5 => 0,5,10,15,20
                0-25:5 => 0-25:5
                0-10:2 => 0,2,4,6,8,10
                1,3,5,7,9,11,13 => 1-13:2
                1-100:2 => 1-99:2
                0-12:2,20 => 0,2,4,6,8,10,12,20
                """);
    }

    @Test
    void anArrayHasIndicesAThrottleAndTheStepAsWritten() {
        assertEquals(new ArraySpec(IndexSet.of(1, 5, 9), 2, 4), ArraySpec.parse("1-10:4%2"));
        assertEquals(new ArraySpec(IndexSet.of(1, 5, 9), 0, 1), ArraySpec.parse("1, 5,,9%"));
        assertEquals(ArraySpec.parse("1-3%2"), ArraySpec.parse("[1-3%2]"));
        assertEquals(ArraySpec.parse("1-3%2"), ArraySpec.parse("[1-3]%2"));
    }

    @Test
    void badArraysAreRefused() {
        assertRefused(
                Code.INVALID_ARRAY,
                ArraySpec::parse,
                "",
                "one",
                "5-1",
                "1-5:0",
                "1-",
                "-1",
                "1:2",
                "1-3:",
                "%2",
                "1-3%x");
        assertRefused(Code.OVER_LIMIT, ArraySpec::parse, "4000001", "1-1000000000000", "0-4000000:2,".repeat(6));
    }
}
