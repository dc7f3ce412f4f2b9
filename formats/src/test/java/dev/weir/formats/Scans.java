package dev.weir.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.Roots;
import dev.weir.memory.Budget;
import dev.weir.memory.MemoryPool;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.tables.Table;
import dev.weir.vectors.Batch;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;

/** An engine's worth of memory, with which tests open tables and read them as Java values. */
public final class Scans implements AutoCloseable {
  public final Settings settings;
  public final OpenContext context;
  public final Budget budget;

  private final MemoryPool pool;

  /** Takes settings as keys and values in turn. The memory is 16 MiB unless they say otherwise. */
  public Scans(String... overrides) {
    Settings changed = Settings.DEFAULTS.with("memory", "16m").with("threads", "2");
    for (int index = 0; index < overrides.length; index += 2) {
      changed = changed.with(overrides[index], overrides[index + 1]);
    }
    settings = changed;
    pool = new MemoryPool(settings.get(Settings.MEMORY));
    budget = pool.budget("test");
    context =
        new OpenContext(
            new OpenContext.Lender() {
              @Override
              public <T> T lend(String name, Function<Budget, T> work) {
                return work.apply(budget);
              }
            },
            settings,
            Workers.NONE,
            Roots.ANYWHERE);
  }

  /** Returns a folder of the public test data, and skips the test if there is none. */
  public static Path data(String folder) {
    String root = System.getProperty("weir.data", "");
    Assumptions.assumeFalse(root.isEmpty(), "weir.data is not set");
    return Path.of(root, folder);
  }

  public static void assertFails(ErrorCode code, Runnable call, String... words) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(words);
  }

  public static List<Integer> allColumns(Table table) {
    return IntStream.range(0, table.schema().size()).boxed().toList();
  }

  public List<List<Object>> rows(Table table) {
    return rows(table.scan(allColumns(table), List.of()));
  }

  /** Returns the rows in the source's order. Binary values come as hexadecimal text. */
  public List<List<Object>> rows(BatchSource source) {
    Map<Long, List<List<Object>>> morsels = new TreeMap<>();
    drain(
        source,
        reader -> {
          Batch batch = reader.batch();
          for (int row = 0; row < batch.size(); row++) {
            List<Object> values = new ArrayList<>();
            for (int column = 0; column < batch.columnCount(); column++) {
              values.add(value(batch.column(column), row));
            }
            morsels.computeIfAbsent(reader.morsel(), _ -> new ArrayList<>()).add(values);
          }
        });
    return morsels.values().stream().flatMap(List::stream).toList();
  }

  /** Reads with two drivers that take turns, and checks that each batch keeps the contracts. */
  public void drain(BatchSource source, Consumer<BatchReader> taker) {
    try (source;
        Reservation memory = budget.reservation("drivers");
        BatchReader first = source.open(Workspace.of(memory, settings));
        BatchReader second = source.open(Workspace.of(memory, settings))) {
      Deque<BatchReader> drivers = new ArrayDeque<>(List.of(first, second));
      while (!drivers.isEmpty()) {
        BatchReader driver = drivers.remove();
        if (driver.next()) {
          check(driver.batch());
          taker.accept(driver);
          drivers.add(driver);
        }
      }
    }
  }

  private void check(Batch batch) {
    assertThat(batch.size()).isLessThanOrEqualTo(settings.get(Settings.BATCH_ROWS));
    long stringBytes = 0;
    for (int column = 0; column < batch.columnCount(); column++) {
      Vector vector = batch.column(column);
      assertThat(vector.size()).isEqualTo(batch.size());
      assertThat(vector.type()).isEqualTo(batch.type(column));
      long longest = 0;
      for (int row = 0; Storage.of(vector.type()) == Storage.VIEW && row < batch.size(); row++) {
        int bytes = Views.outsideBytes(vector.values() + (long) row * Views.BYTES);
        stringBytes += bytes;
        longest = Math.max(longest, bytes);
      }
      stringBytes -= longest;
    }
    assertThat(stringBytes).isLessThanOrEqualTo(Workspace.BATCH_STRING_BYTES);
  }

  public static Object value(Vector vector, int row) {
    for (int at = 0; vector.isNull(row) && at < vector.width(); at++) {
      if (Raw.getByte(vector.values() + (long) row * vector.width() + at) != 0) {
        throw new AssertionError("The value under a null is not zero.");
      }
    }
    return plain(Values.get(vector, row));
  }

  private static Object plain(Object value) {
    if (value instanceof NestedValue nested) {
      return nested.members().stream().map(Scans::plain).toList();
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
  }

  @Override
  public void close() {
    budget.close();
    pool.close();
  }
}
