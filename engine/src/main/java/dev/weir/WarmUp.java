package dev.weir;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.core.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/**
 * Runs the queries of {@code warm-up.sql} until the JIT has met the planner and the common loops.
 */
final class WarmUp {
  private static final List<String> TABLES = List.of("lines", "baskets", "items", "shops");

  /** The tables then take about a thirtieth of the engine's memory, or less. */
  private static final long MEMORY_PER_ROW = 4096;

  private static final long MOST_ROWS = 400_000;
  private static final long FEW_ROWS = 400;
  private static final int ROUNDS = 5;

  /** The planner's code runs once a query, and so needs many more queries than the loops do. */
  private static final int SMALL_ROUNDS_EACH = 8;

  private final Supplier<Weir> sessions;
  private final String definitions;
  private final List<String> queries;

  WarmUp(Supplier<Weir> sessions) {
    this.sessions = sessions;
    try (InputStream in = WarmUp.class.getResourceAsStream("warm-up.sql")) {
      String[] parts =
          new String(in.readAllBytes(), StandardCharsets.UTF_8).split("-- The queries.", 2);
      definitions = parts[0];
      queries = List.of(parts[1].strip().split(";", 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void run(Settings settings) {
    long memory = settings.get(Settings.MEMORY);
    Path folder =
        settings
            .find(Settings.SPILL_DIR)
            .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")));
    List<FileChannel> files = new ArrayList<>();
    try (Weir small = cached(FEW_ROWS);
        Weir large = cached(Math.min(MOST_ROWS, memory / MEMORY_PER_ROW));
        Weir parquet = sessions.get()) {
      for (String table : TABLES) {
        // The file has no name from here on, where the system allows that, so nothing is left if
        // the process is killed.
        files.add(
            FileChannel.open(
                Files.createTempFile(Files.createDirectories(folder), "weir-warm-up", null),
                READ,
                WRITE,
                DELETE_ON_CLOSE));
        large
            .table(table)
            .write()
            .format("parquet")
            .save(Channels.newOutputStream(files.getLast()));
        parquet.read().parquet(files.getLast()).createOrReplaceTempView(table);
      }
      for (int round = 0; round < ROUNDS; round++) {
        ask(round % 2 == 0 ? large : parquet);
        IntStream.range(0, SMALL_ROUNDS_EACH).forEach(_ -> ask(small));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      CloseHelper.closeAll(files);
    }
  }

  private Weir cached(long rows) {
    Weir session = sessions.get();
    session.sql(definitions.replace(":rows", Long.toString(rows)));
    TABLES.forEach(table -> session.sql("CACHE TABLE " + table));
    return session;
  }

  private void ask(Weir session) {
    queries.forEach(query -> session.sql(query).collectAsList());
  }
}
