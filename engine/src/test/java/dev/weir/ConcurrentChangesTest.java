package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Threads make random statements on one table, while allocations fail and queries are cancelled.
 * Each has keys of its own, which must match its model, and all move amounts between the same few
 * accounts.
 */
class ConcurrentChangesTest {
  private static final int WRITERS = 3;
  private static final int KEYS = 3000;
  private static final int ACCOUNTS = 4;

  private final AtomicInteger failures = new AtomicInteger();
  private final AtomicLong moves = new AtomicLong();
  private volatile boolean troubled;

  @Test
  void statementsAgreeWithAModel() {
    run(1, 250);
  }

  @Tag("sweep")
  @Test
  void manyMoreDo() {
    LongStream.range(2, 5).forEach(seed -> run(seed, 1200));
  }

  private void run(long seed, int steps) {
    Random trouble = new Random(seed);
    Faults faults =
        point -> {
          if (troubled && point == Faults.Point.ALLOCATE && trouble.nextInt(300) == 0) {
            throw new WeirException(ErrorCode.OUT_OF_MEMORY, "Injected.");
          } else if (troubled
              && point == Faults.Point.CANCELLATION_CHECK
              && trouble.nextInt(3000) == 0) {
            throw new WeirException(ErrorCode.CANCELLED, "Injected.");
          }
        };
    moves.set(0);
    try (Weir weir = Weir.builder().memory("64m").threads(2).faults(faults).open();
        ExecutorService threads = Executors.newCachedThreadPool()) {
      long idle = weir.metrics().memoryUsed();
      weir.sql(
          "CREATE TABLE t (id BIGINT PRIMARY KEY, tag STRING, v BIGINT); CREATE INDEX by_tag ON t (tag)");
      weir.sql("INSERT INTO t SELECT -1 - id, 'account', 0 FROM range(" + (ACCOUNTS + 1) + ")");
      troubled = true;
      List<Writer> writers =
          IntStream.range(0, WRITERS)
              .mapToObj(number -> new Writer(weir.newSession(), number, seed))
              .toList();
      CompletableFuture<Void> writing =
          CompletableFuture.allOf(
              writers.stream()
                  .map(writer -> CompletableFuture.runAsync(() -> writer.run(steps), threads))
                  .toArray(CompletableFuture<?>[]::new));
      MemoryTable table = weir.memoryTable("t");
      for (int round = 0; !writing.isDone(); round++) {
        String sql =
            "SELECT (SELECT sum(v) FROM t WHERE tag = 'account' AND id >= -%d), count(*) - count(DISTINCT id), count_if(tag = 'tag 3') - (SELECT count(*) FROM t WHERE tag = 'tag 3') FROM t"
                .formatted(ACCOUNTS);
        var _ =
            succeeds(
                () -> assertThat(EngineFixture.rows(weir.sql(sql))).containsExactly("[0,0,0]"));
        if (round % 8 == 0) {
          writers.get(round % WRITERS).session.cancelAll();
          var _ = succeeds(table::compact);
        }
      }
      writing.join();
      troubled = false;
      writers.forEach(writer -> writer.check(0, KEYS));
      assertThat(table.lookup("v").find(-1 - ACCOUNTS).getLong(0, 0))
          .as("no increment is lost")
          .isEqualTo(moves.get());
      assertThat(failures).hasPositiveValue();
      writers.forEach(writer -> writer.session.close());
      weir.sql("DROP TABLE t");
      assertThat(weir.metrics().memoryUsed()).isEqualTo(idle);
      assertThat(weir.engine().resources().pinned().bytes()).isZero();
    }
  }

  private boolean succeeds(Runnable work) {
    try {
      work.run();
      return true;
    } catch (WeirException e) {
      if (e.code() != ErrorCode.OUT_OF_MEMORY && e.code() != ErrorCode.CANCELLED) {
        throw e;
      }
      failures.incrementAndGet();
      return false;
    }
  }

  private final class Writer {
    final Weir session;
    private final long base;
    private final Random random;
    private final MemoryTable table;
    private final TreeMap<Long, Long> model = new TreeMap<>();
    private final Map<String, PreparedQuery> prepared = new HashMap<>();

    Writer(Weir session, int number, long seed) {
      this.session = session;
      base = (long) number * KEYS;
      random = new Random(seed * WRITERS + number);
      table = session.memoryTable("t");
    }

    void run(int steps) {
      for (int step = 0; step < steps; step++) {
        int from = random.nextInt(KEYS);
        int to = Math.min(KEYS, from + 1 + random.nextInt(random.nextInt(8) == 0 ? 2000 : 30));
        change(base + from, base + to, random.nextInt(1000));
        var _ = succeeds(() -> check(from, to));
      }
    }

    private boolean sql(String text, Object... values) {
      boolean prepares = random.nextInt(4) > 0;
      return succeeds(() -> {
        if (prepares) {
          var _ = prepared.computeIfAbsent(text, session::prepare).update(values);
        } else {
          session.sql(text, values);
        }
      });
    }

    private void change(long from, long to, long value) {
      SortedMap<Long, Long> range = model.subMap(from, to);
      switch (random.nextInt(6)) {
        case 0 -> {
          if (sql("DELETE FROM t WHERE id >= ? AND id < ? AND v % 2 = 0", from, to)) {
            range.values().removeIf(v -> v % 2 == 0);
          }
        }
        case 1 -> {
          if (sql(
              "UPDATE t SET v = v + 1, tag = concat('tag ', (v + 1) % 9) WHERE id >= ? AND id < ?",
              from, to)) {
            range.replaceAll((_, v) -> v + 1);
          }
        }
        case 2 -> {
          if (sql(
              "MERGE INTO t USING (SELECT explode(?) AS id, ? AS v) s ON t.id = s.id WHEN MATCHED AND t.v > s.v THEN DELETE WHEN NOT MATCHED THEN INSERT (id, tag, v) VALUES (id, concat('tag ', v % 9), v)",
              LongStream.range(from, to).toArray(), value)) {
            LongStream.range(from, to)
                .forEach(id ->
                    range.compute(id, (_, v) -> v == null ? (Long) value : v > value ? null : v));
          }
        }
        case 3 -> {
          long giver = -1L - random.nextInt(ACCOUNTS);
          if (sql(
              "UPDATE t SET v = v + CASE id WHEN ? THEN -7 WHEN ? THEN 1 ELSE 7 END WHERE id IN (?, ?, ?)",
              giver,
              -1L - ACCOUNTS,
              giver,
              -1 - Math.floorMod(-giver, ACCOUNTS),
              -1L - ACCOUNTS)) {
            moves.incrementAndGet();
          }
        }
        case 4 -> insert(from, value);
        default -> stream(from, to, value);
      }
    }

    private void insert(long id, long value) {
      try {
        if (sql("INSERT INTO t VALUES (?, ?, ?)", id, "tag " + value % 9, value)) {
          assertThat(model.put(id, value)).isNull();
        }
      } catch (WeirException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.DUPLICATE_KEY);
        assertThat(model).containsKey(id);
      }
    }

    private void stream(long from, long to, long value) {
      ChangeBatch changes = table.newChanges();
      LongStream.range(from, to)
          .forEach(id -> changes.upsert().add(id).add("tag " + value % 9).add(value).endRow());
      changes.delete().add(from).endRow();
      if (succeeds(() -> table.apply(changes))) {
        LongStream.range(from, to).forEach(id -> model.put(id, value));
        model.remove(from);
      }
    }

    void check(int from, int to) {
      ColumnBatch found =
          prepared
              .computeIfAbsent(
                  "SELECT * FROM t WHERE id >= ? AND id < ? ORDER BY id", session::prepare)
              .run(base + from, base + to);
      assertThat(PreparedTest.rows(found))
          .isEqualTo(
              model.subMap(base + from, base + to).entrySet().stream()
                  .map(row ->
                      "["
                          + row.getKey()
                          + ",tag "
                          + row.getValue() % 9
                          + ","
                          + row.getValue()
                          + "]")
                  .toList());
      assertThat(table.lookup("v").find(base + from).size())
          .isEqualTo(model.containsKey(base + from) ? 1 : 0);
    }
  }
}
