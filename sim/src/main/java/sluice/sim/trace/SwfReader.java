package sluice.sim.trace;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/** Reads the Standard Workload Format: comments that begin with a semicolon, and a line of 18 numbers for each job. */
public final class SwfReader {
    private static final int MAX_LINE_CHARACTERS = 1 << 16;
    private static final int MAX_JOBS = 20_000_000;

    /** Three thousand years of seconds, so that no sum of times overflows. */
    private static final long MAX_SECONDS = 100_000_000_000L;

    private static final Pattern MAX_PROCS = Pattern.compile(";\\s*MaxProcs:\\s*(\\d{1,18})");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String name;
    private final List<SwfRecord> records = new ArrayList<>();
    private long maxProcs;
    private int lineNumber = 1;

    /** A log may leave out the last fields of every line, but one line that is shorter than the first was cut off. */
    private int fieldsExpected = SwfRecord.LEAST_FIELDS;

    private SwfReader(String name) {
        this.name = name;
    }

    /** The bytes may be gzipped. */
    public static SwfTrace read(String name, InputStream bytes) throws IOException {
        var reader = new SwfReader(name);
        try (var text = new InputStreamReader(unpacked(bytes), StandardCharsets.UTF_8)) {
            reader.readLines(text);
        }
        if (reader.records.isEmpty())
            throw new Refused(Code.BAD_VALUE, name + " has no jobs.", "Name a log in the Standard Workload Format.");
        return new SwfTrace(name, reader.maxProcs, reader.records);
    }

    private static InputStream unpacked(InputStream bytes) throws IOException {
        var buffered = new BufferedInputStream(bytes);
        buffered.mark(2);
        boolean gzipped = (buffered.read() | buffered.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        buffered.reset();
        return gzipped ? new GZIPInputStream(buffered) : buffered;
    }

    /** Not {@code readLine}, which would swallow a file without line ends whole. */
    private void readLines(Reader text) throws IOException {
        var line = new StringBuilder();
        char[] buffer = new char[1 << 13];
        char previous = 0;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; previous = buffer[i++]) {
                if (buffer[i] != '\n' && buffer[i] != '\r') {
                    line.append(buffer[i]);
                } else if (buffer[i] == '\r' || previous != '\r') {
                    readLine(line.toString());
                    line.setLength(0);
                    lineNumber++;
                }
            }
            if (line.length() > MAX_LINE_CHARACTERS)
                throw badLine("It is over the limit of " + MAX_LINE_CHARACTERS + " characters.");
        }
        readLine(line.toString());
    }

    private void readLine(String raw) {
        String line = (raw.startsWith(BYTE_ORDER_MARK) ? raw.substring(1) : raw).strip();
        if (line.startsWith(";")) {
            Matcher size = MAX_PROCS.matcher(line);
            if (maxProcs == 0 && size.find()) maxProcs = Long.parseLong(size.group(1));
        } else if (!line.isEmpty()) {
            if (records.size() == MAX_JOBS) {
                throw new Refused(
                        Code.OVER_LIMIT, name + " is over the limit of " + MAX_JOBS + " jobs.", "Replay it in parts.");
            }
            records.add(readJob(line));
        }
    }

    private SwfRecord readJob(String line) {
        long[] fields = new long[SwfRecord.FIELDS.size()];
        Arrays.fill(fields, -1);
        var words = new StringTokenizer(line, " \t\f\u00A0");
        int count = 0;
        for (; count < fields.length && words.hasMoreTokens(); count++)
            fields[count] = number(words.nextToken(), count);
        if (count < fieldsExpected)
            throw badLine("It has only " + count + (count == 1 ? " field: " : " fields: ") + quoted(line) + ".");
        if (records.isEmpty()) fieldsExpected = count;
        SwfRecord record = SwfRecord.of(fields);
        if (record.submitted() > MAX_SECONDS || Math.min(record.run(), record.limit()) > MAX_SECONDS)
            throw badLine("Its times must be in seconds, and at most " + MAX_SECONDS + ".");
        return record;
    }

    /** Some logs have fractions, which are cut off. */
    private long number(String word, int field) {
        if (word.equals("-1")) return -1;
        long whole = Digits.value(word);
        if (whole != Digits.NOT_A_NUMBER) return whole;
        if (DECIMAL.matcher(word).matches()) return (long) Double.parseDouble(word);
        throw badLine("Field %d (%s) is %s, which is not a number."
                .formatted(field + 1, SwfRecord.FIELDS.get(field), quoted(word)));
    }

    /** A trace is somebody else's text, and must not drive the terminal. */
    private static String quoted(String text) {
        return Excerpt.of(text).replace('\t', ' ').replaceAll("\\p{Cc}", "?");
    }

    private Refused badLine(String cause) {
        return new Refused(
                Code.BAD_VALUE,
                name + ", line " + lineNumber + ": " + cause,
                "In the Standard Workload Format a job is 18 numbers with spaces between them, and a comment begins"
                        + " with a semicolon.");
    }
}
