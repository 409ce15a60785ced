package sluice.messaging.ofi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class AbiTest {
    private static final String HEADERS = """
            #include <stddef.h>
            #include <rdma/fi_cm.h>
            #include <rdma/fi_errno.h>
            #include <rdma/fi_tagged.h>
            """;

    @Test
    void everyOffsetSizeAndConstantIsWhatTheCompilerSays() throws Exception {
        assumeTrue(complaintsAbout(HEADERS).isEmpty(), "needs cc and libfabric's headers");
        var program = new StringBuilder(HEADERS);
        for (Field field : Field.values()) {
            String[] names = field.member.split("\\.", 2);
            claim(program, "offsetof(struct %s, %s) == %d".formatted(names[0], names[1], field.offset));
            claim(program, "sizeof(((struct %s *) 0)->%s) == %d".formatted(names[0], names[1], field.bytes));
        }
        for (var constant : Fi.class.getDeclaredFields()) {
            claim(program, "(long) FI_%s == %dL".formatted(constant.getName(), constant.getLong(null)));
        }
        claim(program, "sizeof(struct fi_cq_msg_entry) == " + Traffic.ENTRY_BYTES);
        claim(program, "sizeof(struct fi_context2) <= " + Packet.NUMBER_AT);
        for (String structure : new String[] {"fi_av_attr", "fi_cq_attr", "fi_cq_err_entry"}) {
            claim(program, "sizeof(struct %s) <= %d".formatted(structure, Port.STRUCTURE_BYTES));
        }
        assertEquals("", complaintsAbout(program.toString()));
    }

    private static void claim(StringBuilder program, String condition) {
        program.append("_Static_assert(%s, \"%s\");\n".formatted(condition, condition));
    }

    private static String complaintsAbout(String program) throws IOException, InterruptedException {
        Process compiler = new ProcessBuilder(
                        "/bin/sh", "-c", "program=$(cat); printf %s \"$program\" | cc -w -fsyntax-only -x c -")
                .redirectErrorStream(true)
                .start();
        compiler.outputWriter().append(program).close();
        String said = compiler.inputReader().readAllAsString();
        return compiler.waitFor() == 0 ? "" : "failed: " + said;
    }
}
