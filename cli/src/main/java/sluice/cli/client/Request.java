package sluice.cli.client;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.InvocationBuilder;
import sluice.model.fields.FieldReader;
import sluice.model.user.ProcessLimit;

/** The first frame of a command's connection, after its version. */
record Request(Invocation invocation, Map<String, String> remembered) {
    static Request read(FieldReader frame) {
        Invocation invocation = InvocationBuilder.builder()
                .id(frame.text())
                .command(frame.text())
                .arguments(frame.list(frame::text))
                .environment(variables(frame.list(frame::text)))
                .directory(frame.text())
                .host(frame.text())
                .pid(frame.u32())
                .umask(frame.u32())
                .limits(frame.list(() -> new ProcessLimit(frame.u32(), frame.u64())))
                .inputIsTerminal(frame.flag())
                .outputIsTerminal(frame.flag())
                .errorIsTerminal(frame.flag())
                .rows(frame.u32())
                .columns(frame.u32())
                .build();
        return new Request(invocation, frame.pairs());
    }

    /** As {@code getenv} sees them: the first of a name counts, and an entry without a name is no variable. */
    private static Map<String, String> variables(List<String> entries) {
        var variables = LinkedHashMap.<String, String>newLinkedHashMap(entries.size());
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals > 0) variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
        }
        return Collections.unmodifiableMap(variables);
    }
}
