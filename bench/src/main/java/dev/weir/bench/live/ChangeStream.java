package dev.weir.bench.live;

import dev.weir.ChangeBatch;
import dev.weir.DataFrame;
import dev.weir.MemoryTable;
import dev.weir.RowLookup;
import dev.weir.Weir;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/** Lookups, memory and scans while one thread makes 100,000 changes a second, in batches of 100. */
final class ChangeStream {
  private static final int BATCH = 100;
  private static final long BATCH_NANOS = 1_000_000;

  /**
   * The reader's pause between lookups, which leaves the machine's cores to the writer and
   * compaction.
   */
  private static final long PAUSE_NANOS = 100_000;

  private static final int REPORTS = 10;

  private static final Map<String, String> QUERIES =
      new TreeMap<>(
          Map.of(
              "scan", "SELECT sum(balance), max(owner) FROM %s WHERE balance > 10",
              "strings", "SELECT count(*) FROM %s WHERE name LIKE '%%77'",
              "join",
                  "SELECT region, sum(balance) FROM %s JOIN owners USING (owner) GROUP BY region"));

  private final int rows;
  private final MemoryTable table;
  private final ChangeBatch changes;
  private final AtomicLong made = new AtomicLong();

  private ChangeStream(int rows, MemoryTable table) {
    this.rows = rows;
    this.table = table;
    changes = table.newChanges();
  }

  static void run(int rows, int seconds) throws SQLException {
    try (Weir weir = Weir.open()) {
      for (String name : List.of("live", "fresh")) {
        weir.sql(
            "CREATE TABLE "
                + name
                + " (PRIMARY KEY (id)) AS "
                + ByKey.accounts("range(" + rows + ") r(n)", rows));
      }
      weir.sql(
          "CREATE INDEX by_owner ON live (owner); CREATE TABLE owners AS SELECT id * 15 AS owner, id % 25 AS region FROM range("
              + rows / 30
              + ")");
      ChangeStream stream = new ChangeStream(rows, weir.memoryTable("live"));
      stream.updateAll();
      compare(weir, "After every row was updated once");
      weir.sql("DROP TABLE fresh");
      stream.watch(weir, seconds);
      weir.sql(
          "CREATE TABLE fresh (PRIMARY KEY (id)) AS "
              + ByKey.accounts("range(" + rows + ") r(n)", rows));
      compare(weir, "After the stream");
    }
  }

  private void put(long id) {
    changes
        .upsert()
        .add(id)
        .add(id * 7919 % (rows / 2))
        .add("account number " + id)
        .add(id % 1000)
        .endRow();
    if (changes.size() == BATCH) {
      table.apply(changes);
      made.addAndGet(BATCH);
      changes.clear();
    }
  }

  private void updateAll() {
    long start = System.nanoTime();
    LongStream.range(0, rows).forEach(n -> put(n * 1_000_003 % rows));
    System.out.printf(
        Locale.ROOT,
        "Unthrottled, one thread makes %,.0f changes a second.%n",
        rows * 1e9 / (double) (System.nanoTime() - start));
  }

  private static void compare(Weir weir, String when) throws SQLException {
    Map<String, Map<String, Double>> times = new LinkedHashMap<>();
    for (Map.Entry<String, String> query : QUERIES.entrySet()) {
      for (String name : List.of("fresh", "live")) {
        DataFrame frame = weir.sql(query.getValue().formatted(name));
        times
            .computeIfAbsent(name, _ -> new LinkedHashMap<>())
            .put(
                query.getKey(),
                Database.micros(name.equals("fresh") ? 0.5 : 0.2, _ -> frame.collectBatch()));
      }
    }
    Database.print(when, times);
  }

  private void watch(Weir weir, int seconds) {
    long start = System.nanoTime();
    long end = start + seconds * 1_000_000_000L;
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(() -> {
          SplittableRandom random = new SplittableRandom(2);
          for (long due = start; due < end; due += BATCH_NANOS) {
            LockSupport.parkNanos(due - System.nanoTime());
            random.ints(BATCH, 0, rows).forEach(this::put);
          }
        });
    RowLookup lookup = table.lookup();
    SplittableRandom random = new SplittableRandom(3);
    System.out.println("second  changes/s  median µs  p99 µs  p99.9 µs  native MiB  heap MiB");
    for (int report = 1; report <= REPORTS; report++) {
      long from = System.nanoTime();
      long before = made.get();
      LongStream.Builder nanos = LongStream.builder();
      while (System.nanoTime() < start + (end - start) / REPORTS * report) {
        LockSupport.parkNanos(PAUSE_NANOS);
        long key = random.nextInt(rows);
        long asked = System.nanoTime();
        Database.require(lookup.find(key).getLong(0, 0) == key);
        nanos.add(System.nanoTime() - asked);
      }
      double rate = (double) (made.get() - before) * 1e9 / (double) (System.nanoTime() - from);
      long[] sorted = nanos.build().sorted().toArray();
      DoubleUnaryOperator micros = share -> (double) sorted[(int) (sorted.length * share)] / 1e3;
      long heap =
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .map(java.lang.management.MemoryPoolMXBean::getCollectionUsage)
              .filter(Objects::nonNull)
              .mapToLong(java.lang.management.MemoryUsage::getUsed)
              .sum();
      System.out.printf(
          Locale.ROOT,
          "%6d %10.0f %10.1f %7.1f %9.1f %11d %9d%n",
          seconds * report / REPORTS,
          rate,
          micros.applyAsDouble(0.5),
          micros.applyAsDouble(0.99),
          micros.applyAsDouble(0.999),
          weir.metrics().memoryUsed() >> 20,
          heap >> 20);
    }
    writing.join();
  }
}
