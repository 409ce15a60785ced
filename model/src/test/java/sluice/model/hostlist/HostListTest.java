package sluice.model.hostlist;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;
import sluice.model.text.Text;

class HostListTest {
    @Test
    void expandingKeepsPaddingOrderAndRepeats() {
        assertTable(HostList::expand, """
                n[08-11] => [n08, n09, n10, n11]
                n[8-011] => [n8, n9, n10, n11]
                n[1-2]x[3-4] => [n1x3, n1x4, n2x3, n2x4]
                n[1-2]-ib => [n1-ib, n2-ib]
                n[3,1],n1 b => [n3, n1, n1, b]
                [1-2] => [1, 2]
                """);
    }

    @Test
    void foldingAgreesWithSlurm() {
        assertTable(text -> HostList.fold(Text.split(text, ',')), """
                n2,n1,n3 => n[2,1,3]
                n1,n1,n2 => n[1,1-2]
                n9,n10,n09 => n[9-10,09]
                n01,n2,n02,n1 => n[01,2,02,1]
                a1b1,a1b2,a2b1 => a1b[1-2],a2b1
                n,n1,n2,n10,m3 => n,n[1-2,10],m3
                n099,n100,n99 => n[099-100,99]
                """);
    }

    @Test
    void sortedFoldingGoesByPrefixThenNumber() {
        assertTable(text -> HostList.foldSorted(Text.split(text, ',')), """
                n01,n2,n02,n1 => n[1-2,01-02]
                n,n1,n2,n10,m3 => m3,n,n[1-2,10]
                r10n1,r2n1,r2n2 => r2n[1-2],r10n1
                na,n-1,nb2,n1 => n1,n-1,na,nb2
                n2,n1,n2 => n[1-2]
                """);
    }

    @Test
    void malformedListsAreRefused() {
        assertRefused(
                Code.BAD_VALUE, HostList::expand, "n[]", "n[1,,2]", "n[2-1]", "n[1-2", "n[1-2]]", "n[a]", "n[[1]]");
    }

    @Test
    void hugeListsAreRefusedBeforeTheyAreExpanded() {
        assertRefused(
                Code.OVER_LIMIT,
                HostList::expand,
                "n[0-1000000]",
                "a[1-99999]b[1-99999]",
                "a[1-600000],b[1-600000]",
                "n".repeat(256));
        assertRefused(Code.OVER_LIMIT, CountList::expand, "1(x999999999)");
    }

    @Provide
    Arbitrary<List<String>> names() {
        return Arbitraries.strings()
                .withChars("n-0019")
                .ofMinLength(1)
                .ofMaxLength(4)
                .list();
    }

    @Property(seed = "1")
    void expandingUndoesFolding(@ForAll("names") List<String> names) {
        assertEquals(names, HostList.expand(HostList.fold(names)));
    }

    @Property(seed = "2", tries = 200)
    void theOrderIsTotal(@ForAll("names") List<String> names) {
        List<String> sorted = names.stream().distinct().sorted(HostList.ORDER).toList();
        for (int i = 0; i < sorted.size(); i++) {
            for (int j = 0; j < sorted.size(); j++) {
                assertEquals(
                        Integer.signum(i - j), Integer.signum(HostList.ORDER.compare(sorted.get(i), sorted.get(j))));
            }
        }
    }

    @Test
    void repeatedCountsFold() {
        assertEquals("2(x3),1,200(x2)", CountList.fold(List.of(2, 2, 2, 1, 200, 200)));
    }

    @Property(seed = "3")
    void countsSurviveFolding(@ForAll List<@IntRange(min = 0, max = 2) Integer> counts) {
        assertEquals(counts, CountList.expand(CountList.fold(counts)));
    }
}
