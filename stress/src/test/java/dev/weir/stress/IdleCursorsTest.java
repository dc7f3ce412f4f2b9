package dev.weir.stress;

import static dev.weir.stress.Sql.open;
import static dev.weir.stress.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.BatchCursor;
import dev.weir.ColumnBatch;
import dev.weir.Internals;
import dev.weir.RowIterator;
import dev.weir.Weir;
import dev.weir.core.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cursors and results that nobody is reading keep no other query from running. */
@Timeout(120)
@Tag("sweep")
class IdleCursorsTest {
  /** A cursor whose first column counts up from 0, and whose second is a function of the first. */
  private static final class Counting implements AutoCloseable {
    private final BatchCursor cursor;
    private final LongUnaryOperator second;
    private long rows;

    Counting(Weir weir, String sql, LongUnaryOperator second) {
      cursor = weir.sql(sql).cursor();
      this.second = second;
      read(1);
    }

    /** Checks at least some more rows, or all that are left. */
    void read(long more) {
      for (long end = rows + more; rows < end && cursor.next(); ) {
        ColumnBatch batch = cursor.batch();
        for (int row = 0; row < batch.size(); row++, rows++) {
          if (batch.getLong(row, 0) != rows || batch.getLong(row, 1) != second.applyAsLong(rows)) {
            throw new AssertionError("Row " + rows + " is " + batch.getRow(row));
          }
        }
      }
    }

    @Override
    public void close() {
      cursor.close();
    }
  }

  private static void awaitNoneRunning(Weir weir) {
    while (weir.metrics().running() > 0) {
      LockSupport.parkNanos(5_000_000);
    }
  }

  private static void assertAllCanSpill(Weir weir) {
    assertThat(Internals.spillEverything(weir)).isLessThan(2 * Sizes.MIB);
  }

  @Test
  void twoIdleCursorsOfSixteenThreadsLeaveRoomForOthers() {
    String endless = "SELECT id, id * 3 FROM range(1000000000000)";
    try (Weir weir = open("memory", "256m", "threads", "16");
        Counting first = new Counting(weir, endless, id -> id * 3);
        Counting second = new Counting(weir, endless, id -> id * 3)) {
      Question.of(0, 2_000_000).ask(weir);
      awaitNoneRunning(weir);
      assertThat(Internals.bytesOnDisk(weir)).isZero();
      first.read(1_000_000);
      second.read(10);
    }
  }

  @Test
  void moreCursorsThanFitAllSpillTheirHashTablesAndGoOn() {
    String join =
        "SELECT /*+ BROADCAST(b) */ a.id, b.v FROM range(1000000000000) a JOIN"
            + " (SELECT xxhash64(id) AS k, id * 7 AS v FROM range(100000)) b ON xxhash64(a.id % 100000) = b.k";
    try (Weir weir = open("memory", "32m", "threads", "4", "broadcast.overflow", "fail")) {
      List<Counting> cursors = new ArrayList<>();
      while (cursors.size() < 8) {
        cursors.add(new Counting(weir, join, id -> id % 100_000 * 7));
        awaitNoneRunning(weir);
      }
      Question.of(1, 100_000).ask(weir);
      assertAllCanSpill(weir);
      cursors.subList(0, 4).forEach(cursor -> cursor.read(300_000));
      cursors.forEach(Counting::close);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // One morsel gives far more rows than a cursor may be ahead by.
        "SELECT a.id * 3000 + b.id, 5L FROM range(500) a JOIN (SELECT explode(sequence(0L, 2999L)) AS id) b ORDER BY 1",
        "SELECT x + id * 1000, 5L FROM (SELECT id, explode(sequence(0L, 999L)) AS x FROM range(1500))",
        "SELECT id, 5L FROM cached",
        "SELECT id, 5L FROM range(500000) UNION ALL SELECT id, 5L FROM range(500000, 1500000)"
      })
  void aCursorThatStopsAndStartsGivesEveryRowInOrder(String sql) {
    try (Weir weir = open("memory", "32m", "threads", "3")) {
      weir.sql("CACHE TABLE cached AS SELECT id FROM range(1500000)");
      try (Counting cursor = new Counting(weir, sql, _ -> 5)) {
        for (int stop = 0; stop < 2; stop++) {
          awaitNoneRunning(weir);
          assertAllCanSpill(weir);
          cursor.read(500_000);
        }
        cursor.read(Integer.MAX_VALUE);
        assertThat(cursor.rows).isEqualTo(1_500_000);
      }
    }
  }

  @Test
  void wideRowsKeepACursorToTheDriversThatFit() {
    String sql =
        "SELECT id, length(upper(repeat(CAST(id % 10 AS STRING), 4000000))) + 0L FROM range(0, 4000000) WHERE id % 32768 = 0";
    try (Weir weir = open("memory", "64m", "threads", "16", "testing.cores", "16");
        BatchCursor cursor = weir.sql(sql).cursor()) {
      long characters = 0;
      while (cursor.next()) {
        characters += cursor.batch().getLong(0, 1) * cursor.batch().size();
      }
      assertThat(characters).isEqualTo(123 * 4_000_000L);
    }
  }

  @Test
  void cursorsThatAreReadSlowlyGiveWayToQueriesThatWait() throws InterruptedException {
    AtomicBoolean done = new AtomicBoolean();
    Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    try (Weir weir = open("memory", "16m")) {
      CountDownLatch reading = new CountDownLatch(1);
      Runnable slowReader =
          () -> {
            try (Counting cursor =
                new Counting(
                    weir,
                    "SELECT a.id, b.id FROM range(1000000000000) a JOIN range(10) b ON a.id % 10 = b.id",
                    id -> id % 10)) {
              for (reading.countDown(); !done.get(); LockSupport.parkNanos(3_000_000)) {
                cursor.read(1);
              }
            }
          };
      Thread reader =
          Thread.ofPlatform().uncaughtExceptionHandler((_, e) -> failures.add(e)).start(slowReader);
      reading.await();
      // It does not fit beside the cursor.
      Question.of(1, 1_100_000).ask(weir);
      done.set(true);
      reader.join();
      assertThat(failures).isEmpty();
    }
  }

  @Test
  void aBatchOfWideRowsIsSmall() {
    try (Weir weir = open("memory", "256m");
        BatchCursor cursor =
            weir.sql("SELECT id, repeat('x', 100000 + CAST(id % 2 AS INT)) FROM range(100)")
                .cursor()) {
      long rows = 0;
      for (; cursor.next(); rows += cursor.batch().size()) {
        assertThat(cursor.batch().size()).isLessThanOrEqualTo(10);
        assertThat(cursor.batch().getLong(0, 0)).isEqualTo(rows);
        assertThat(cursor.batch().getString(0, 1)).hasSize(100_000 + (int) rows % 2);
      }
      assertThat(rows).isEqualTo(100);
    }
  }

  @Test
  void anIdleCursorIsStillCancelled() {
    try (Weir weir = open("memory", "32m");
        Counting cursor = new Counting(weir, "SELECT id, id FROM range(1000000000000)", id -> id)) {
      awaitNoneRunning(weir);
      assertAllCanSpill(weir);
      weir.cancelAll();
      assertThatThrownBy(() -> cursor.read(Integer.MAX_VALUE)).hasMessageContaining("[CANCELLED]");
    }
  }

  @Test
  void resultsThatAreOpenGiveUpTheirPagesAndFindTheirPlaceAgain() {
    try (Weir weir = open("memory", "64m")) {
      List<RowIterator> results = new ArrayList<>();
      while (results.size() < 300) {
        results.add(weir.sql("SELECT id, xxhash64(id) FROM range(32000)").toLocalIterator());
        assertThat(results.getLast().next().getLong(0)).isZero();
      }
      assertThat(rows(weir, "SELECT count(DISTINCT xxhash64(id)) FROM range(1000000)"))
          .isEqualTo("[1000000]");
      assertThat(Internals.spillEverything(weir)).isLessThan(4 * Sizes.MIB);
      for (RowIterator result : results.subList(0, 5)) {
        for (long id = 1; id < 32_000; id++) {
          if (result.next().getLong(0) != id) {
            throw new AssertionError("Row " + id + " is wrong.");
          }
        }
        assertThat(result.hasNext()).isFalse();
      }
      results.forEach(RowIterator::close);
    }
  }
}
