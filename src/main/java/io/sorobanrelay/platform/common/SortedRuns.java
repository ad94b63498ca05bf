package io.sorobanrelay.platform.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

/** Lines in order, however many: sorted in runs that are kept in temporary files, and merged as they are read. */
public final class SortedRuns implements AutoCloseable {
    private static final int CHARS_IN_A_RUN = 4 << 20;

    private final Comparator<String> order;
    private final List<String> pending = new ArrayList<>();
    private final List<FileChannel> files = new ArrayList<>();
    private final PriorityQueue<Head> heads;
    private int chars;

    private record Head(String line, Iterator<String> rest) {}

    public SortedRuns(Comparator<String> order) {
        this.order = order;
        this.heads = new PriorityQueue<>(Comparator.comparing(Head::line, order));
    }

    /** @param line with no line break. All must be added before any is taken */
    public void add(String line) {
        pending.add(line);
        chars += line.length();
        if (chars >= CHARS_IN_A_RUN) {
            spill();
        }
    }

    private void spill() {
        pending.sort(order);
        try {
            FileChannel file = FileChannel.open(
                    Files.createTempFile("relay-sort", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            files.add(file);
            Channels.newOutputStream(file).write(String.join("\n", pending).getBytes(UTF_8));
            advance(new BufferedReader(Channels.newReader(file.position(0), UTF_8))
                    .lines()
                    .iterator());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        pending.clear();
        chars = 0;
    }

    private void advance(Iterator<String> run) {
        if (run.hasNext()) {
            heads.add(new Head(run.next(), run));
        }
    }

    public List<String> take(int most) {
        advance(pending.stream().sorted(order).toList().iterator());
        pending.clear();
        List<String> lines = new ArrayList<>();
        while (lines.size() < most && !heads.isEmpty()) {
            Head head = heads.remove();
            lines.add(head.line());
            advance(head.rest());
        }
        return lines;
    }

    @Override
    public void close() {
        for (FileChannel file : files) {
            try {
                file.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
