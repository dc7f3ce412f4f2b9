package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.Jvm;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Two processes of several threads append to, overwrite, compact and read one table, and one of
 * them is killed again and again. Every row says which write it came from, and how many that had.
 */
class BusyTableTest extends OutputFixture {
  private static final int KILLED = 9;
  private static final int LIVES = 3;
  private static final int THREADS = 3;

  /** The partition that blind overwrites replace, and that no append touches. */
  private static final int REPLACED = 9;

  /** One thread's work, which ends only when it is told to or its process dies. */
  private record Worker(
      Weir weir, String table, long first, Set<Long> acknowledged, Consumer<Long> acknowledge) {
    void run(BooleanSupplier goesOn) {
      Random random = new Random(first);
      for (long write = first; goesOn.getAsBoolean(); write++) {
        int choice = random.nextInt(10);
        if (choice < 5) {
          append(write, choice);
          acknowledge.accept(write);
          continue;
        }
        try {
          switch (choice) {
            case 5 ->
                rows(-write, REPLACED + " AS k", "id % 2 AS j")
                    .write()
                    .mode("overwrite")
                    .partitionBy("k", "j")
                    .parquet(table);
            case 6 ->
                weir.read()
                    .parquet(table)
                    .write()
                    .mode("overwrite")
                    .option("partitionOverwriteMode", "static")
                    .partitionBy("k", "j")
                    .parquet(table);
            case 7 -> weir.compact(random.nextBoolean() ? table : table + "/k=2");
            default -> check();
          }
        } catch (WeirException e) {
          // Files were replaced under it, which it must say and not hide.
          assertThat(e.code())
              .as(e.getMessage())
              .isIn(ErrorCode.WRITE_CONFLICT, ErrorCode.FILE_NOT_FOUND);
        }
      }
    }

    private DataFrame rows(long write, String... keys) {
      return weir.range(12)
          .selectExpr(
              Stream.concat(Stream.of(write + "L AS w", "id"), Stream.of(keys))
                  .toArray(String[]::new));
    }

    void append(long write, int level) {
      switch (level) {
        case 0 ->
            rows(write, "id % 2 AS j")
                .write()
                .mode("append")
                .partitionBy("j")
                .parquet(table + "/k=2");
        case 1 -> rows(write).write().mode("append").parquet(table + "-link/k=2/./j=1");
        default ->
            rows(write, "id % 3 AS k", "id % 2 AS j")
                .write()
                .mode("append")
                .partitionBy("k", "j")
                .parquet(table);
      }
    }

    void check() {
      Set<Long> due = Set.copyOf(acknowledged);
      Map<Long, List<Long>> found =
          weir.read().parquet(table).select("w", "id").collectAsList().stream()
              .collect(
                  Collectors.groupingBy(
                      row -> row.getLong(0),
                      Collectors.mapping(row -> row.getLong(1), Collectors.toList())));
      assertThat(found.keySet()).containsAll(due);
      assertThat(found.keySet().stream().filter(write -> write < 0)).hasSize(1);
      found.forEach((write, ids) ->
          assertThat(ids).as("write %d", write).hasSize(12).doesNotHaveDuplicates());
    }
  }

  /** Takes the table and a seed, prints each append that it is told of, and dies in a commit. */
  public static void main(String[] arguments) {
    long seed = Long.parseLong(arguments[1]);
    AtomicInteger left = new AtomicInteger(60 + new Random(seed).nextInt(40));
    Faults kill =
        point -> {
          boolean committing = Thread.currentThread().getName().equals("writer");
          if (point == Faults.Point.WRITE && committing && left.decrementAndGet() == 0) {
            Runtime.getRuntime().halt(KILLED);
          }
        };
    Thread.setDefaultUncaughtExceptionHandler((_, failure) -> {
      System.err.println(failure);
      Runtime.getRuntime().halt(1);
    });
    Weir weir = Weir.builder().memory("128m").threads(2).faults(kill).open();
    for (int thread = 0; thread < THREADS; thread++) {
      Worker worker =
          new Worker(
              weir, arguments[0], (seed * THREADS + thread) << 20, Set.of(), System.out::println);
      new Thread(() -> worker.run(() -> true), "writer").start();
    }
  }

  @Test
  @Tag("sweep")
  void everyAcknowledgedRowIsThereOnceAndNoReaderSeesPartOfAWrite() throws Exception {
    Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
    Worker own = new Worker(weir, path("t"), 0, acknowledged, acknowledged::add);
    own.append(0, 2);
    own.rows(-1, REPLACED + " AS k", "id % 2 AS j")
        .write()
        .mode("append")
        .partitionBy("k", "j")
        .parquet(path("t"));
    Files.createSymbolicLink(folder.resolve("t-link"), folder.resolve("t"));

    AtomicBoolean goesOn = new AtomicBoolean(true);
    List<Future<?>> workers = new ArrayList<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      try {
        for (long thread = 1; thread <= THREADS; thread++) {
          Worker worker =
              new Worker(weir, path("t"), thread << 20, acknowledged, acknowledged::add);
          workers.add(threads.submit(() -> worker.run(goesOn::get)));
        }
        for (int life = 0; life < Integer.getInteger("weir.lives", LIVES); life++) {
          Process other =
              Jvm.of(
                      "-XX:TieredStopAtLevel=1",
                      BusyTableTest.class.getName(),
                      path("t"),
                      "" + (life + 2))
                  .redirectError(ProcessBuilder.Redirect.INHERIT)
                  .start();
          try (BufferedReader lines = other.inputReader()) {
            lines.lines().map(Long::valueOf).forEach(acknowledged::add);
          }
          assertThat(other.waitFor()).isEqualTo(KILLED);
        }
      } finally {
        goesOn.set(false);
      }
    }
    for (Future<?> worker : workers) {
      worker.get();
    }
    own.check();
    assertThat(acknowledged)
        .anyMatch(write -> write >> 20 > THREADS)
        .anyMatch(write -> write >> 20 <= THREADS);

    // Once a writer has tidied up, other engines see the same rows.
    own.append(1, 2);
    assertThat(duck("SELECT count(*) FROM '" + path("t") + "/k=*/j=*/*.parquet'"))
        .containsExactly("[" + weir.read().parquet(path("t")).count() + "]");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t", "t-link");
  }
}
