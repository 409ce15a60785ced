package sluice.fabric.netfile;

import java.util.ArrayList;
import java.util.List;

/** What is amiss with a file, and whether cables may have been lost to it. */
final class Faults {
    final List<String> sentences = new ArrayList<>();
    boolean lostCables;

    void leftOut(int line, String why) {
        lostCables = true;
        note("Line " + line + " is left out: " + why + ".");
    }

    void note(String sentence) {
        if (sentences.size() < NetFile.MAX_FAULTS) sentences.add(sentence);
    }
}
