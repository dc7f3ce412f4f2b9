package dev.weir.stress;

import static dev.weir.stress.Sql.open;
import static dev.weir.stress.Sql.report;
import static dev.weir.stress.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import dev.weir.profile.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query takes the workers that memory and other queries leave it. */
@Timeout(120)
class ElasticTest {
  private static final String ENDLESS_GROUPS =
      "SELECT max(n) FROM (SELECT count(*) AS n FROM range(1000000000000000) GROUP BY %s %% 1000)";

  private static void define(Weir weir, String name, LongUnaryOperator function) {
    weir.udf().register(name, LongUnaryOperator.class, function);
  }

  /** Defines a function that waits, for a while at most, until some threads are in it together. */
  private static CountDownLatch meeting(Weir weir, String name, int threads) {
    CountDownLatch all = new CountDownLatch(threads);
    AtomicInteger inside = new AtomicInteger();
    define(
        weir,
        name,
        id -> {
          if (all.getCount() > 0) {
            if (inside.incrementAndGet() >= threads) {
              IntStream.range(0, threads).forEach(_ -> all.countDown());
            }
            LockSupport.parkNanos(100_000);
            inside.decrementAndGet();
          }
          return id;
        });
    return all;
  }

  @Test
  void aLongQueryOnThirtyTwoThreadsGivesWayAndTakesItsWorkersBack() throws InterruptedException {
    try (Weir weir = open("memory", "256m", "threads", "32")) {
      Weir other = weir.newSession();
      CountDownLatch wide = meeting(other, "meet", 16);
      CompletableFuture<?> endless = other.sql(ENDLESS_GROUPS.formatted("meet(id)")).collectAsync();
      wide.await();
      Question.of(0, 200_000).ask(weir);

      CountDownLatch shared = meeting(weir, "join_in", 8);
      CompletableFuture<?> second =
          weir.sql(ENDLESS_GROUPS.formatted("join_in(id)")).collectAsync();
      shared.await();
      assertThat(endless).isNotDone();
      second.cancel(true);
      endless.cancel(true);
    }
  }

  @Test
  void aSmallQueryPassesTheLongOnesThatWait() {
    try (Weir weir = open("memory", "64m", "threads", "4")) {
      List<CompletableFuture<?>> endless = new ArrayList<>();
      while (weir.metrics().queued() == 0) {
        endless.add(weir.sql(ENDLESS_GROUPS.formatted("id")).collectAsync());
        LockSupport.parkNanos(5_000_000);
      }
      Question.of(0, 20_000).ask(weir);
      assertThat(endless).noneMatch(CompletableFuture::isDone);
      endless.forEach(query -> query.cancel(true));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(x) FROM (%1$s UNION ALL %1$s WHERE id < 99999 UNION ALL %1$s WHERE id < 99998)",
        "SELECT (SELECT sum(x) FROM (%1$s)) + (SELECT sum(x) FROM (%1$s WHERE id < 99999))"
            + " + (SELECT sum(x) FROM (%1$s WHERE id < 99998))",
        "SELECT sum(f.id) * 3 FROM range(200000) f JOIN (%1$s) a ON f.id = a.x"
            + " JOIN (%1$s WHERE id < 99999) b ON f.id + 0 * f.id = b.x"
            + " JOIN (%1$s WHERE id < 99998) c ON f.id * 1 - 0 * f.id = c.x"
      })
  void pipelinesThatNeedNothingOfEachOtherRunAtOnce(String sql) {
    try (Weir weir = open("memory", "4g", "threads", "4")) {
      CountDownLatch together = meeting(weir, "meet", 2);
      // Each of these is one morsel, and so one driver.
      assertThat(rows(weir, sql.formatted("SELECT meet(id) AS x FROM range(20000)")))
          .isEqualTo("[599970000]");
      assertThat(together.getCount()).isZero();
      assertThat(report(weir).profile().stages()).extracting(Stage::id).isSorted();
    }
  }

  @Test
  void theBranchesOfASmallUnionKeepTheirOrderHoweverSlowOneIs() {
    try (Weir weir = open("memory", "4g", "threads", "4")) {
      define(
          weir,
          "slow",
          id -> {
            LockSupport.parkNanos(10_000_000);
            return id;
          });
      weir.conf().set("testing.batch.rows", 2);
      assertThat(
              rows(
                  weir,
                  "SELECT first(x) OVER (ORDER BY x < 0 ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM (SELECT slow(id) AS x FROM range(4) WHERE slow(id) > 2 UNION ALL SELECT 7) LIMIT 1"))
          .isEqualTo("[3]");
    }
  }

  @Test
  void aSideThatWasStartedEarlyCountsOnlyIfItIsNeeded() {
    try (Weir weir = open("memory", "4g", "threads", "4")) {
      define(
          weir,
          "slow",
          id -> {
            LockSupport.parkNanos(id % 1000 == 0 ? 3_000_000 : 0);
            return id;
          });
      String sql =
          "SELECT /*+ BROADCAST(b) */ count(*) FROM (SELECT count(*) AS n FROM range(%d) GROUP BY id %% 3, 1 DIV (id - %d)) a"
              + " JOIN (SELECT id FROM range(20000) WHERE slow(id) = %d) b ON a.n = b.id";
      assertThat(rows(weir, sql.formatted(1000, 5, -1))).isEqualTo("[0]");
      assertThat(rows(weir, sql.formatted(1L << 50, -5, -1))).isEqualTo("[0]");
      assertThatThrownBy(() -> rows(weir, sql.formatted(1000, 5, 1)))
          .hasMessageContaining("DIVIDE_BY_ZERO");
    }
  }

  @Test
  void aSmallQueryDoesNotWaitForWorkersThatAreStuckInOneBatch() throws InterruptedException {
    CompletableFuture<Long> released = new CompletableFuture<>();
    try (Weir weir = open("memory", "256m")) {
      Semaphore stuck = new Semaphore(0);
      // The first morsel passes, so that the first driver starts the second.
      define(
          weir,
          "stick",
          id -> {
            if (id >= 32_768) {
              stuck.release();
              return released.completeOnTimeout(0L, 60, TimeUnit.SECONDS).join();
            }
            return id;
          });
      var _ = weir.sql(ENDLESS_GROUPS.formatted("stick(id)")).collectAsync();
      stuck.acquire(2);
      Question.of(0, 200_000).ask(weir);
      assertThat(released.complete(0L)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void driversThatComeAndGoLoseNoRow(int kind) {
    try (Weir weir =
        open(
            "memory",
            "256m",
            "threads",
            "16",
            "testing.cores",
            "16",
            "testing.brief.drivers",
            "true")) {
      Question.of(kind, 300_000).ask(weir);
    }
  }
}
