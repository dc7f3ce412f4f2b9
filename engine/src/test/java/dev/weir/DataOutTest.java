package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** Cursors and futures. */
class DataOutTest extends EngineFixture {
  private static final long ENDLESS = 1L << 50;

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; tries < 1500 && !condition.getAsBoolean(); tries++) {
      Thread.sleep(10);
    }
    assertThat(condition.getAsBoolean()).isTrue();
  }

  @Test
  void aCursorGivesRowsInTheirOrder() {
    DataFrame sorted =
        weir.range(400_000)
            .selectExpr("id * 7 % 400000 AS n")
            .orderBy("n")
            .cache()
            .filter("n % 100000 < 90000");
    for (DataFrame frame :
        List.of(sorted, weir.range(200_000).union(weir.range(200_000, 360_000)))) {
      long rows = 0;
      long last = -1;
      try (BatchCursor cursor = frame.cursor()) {
        while (cursor.next()) {
          for (int row = 0; row < cursor.batch().size(); row++, rows++) {
            assertThat(cursor.batch().getLong(row, 0) > last).isTrue();
            last = cursor.batch().getLong(row, 0);
          }
        }
        assertThat(cursor.next()).isFalse();
      }
      assertThat(rows).isEqualTo(360_000);
    }
  }

  @Test
  void theQueryWaitsForItsReaderAndHoldsUpNoOther() throws InterruptedException {
    AtomicLong made = new AtomicLong();
    weir.udf()
        .register("counted", LongUnaryOperator.class, value -> value + 0 * made.incrementAndGet());
    try (BatchCursor cursor = weir.range(ENDLESS).selectExpr("counted(id)").cursor()) {
      assertThat(cursor.next()).isTrue();
      assertThat(weir.range(1_000_000).count()).isEqualTo(1_000_000);
      Thread.sleep(300);
      assertThat(made.get()).isLessThan(1_000_000);
      while (cursor.batch().getLong(0, 0) < 2_000_000) {
        cursor.next();
      }
    }
    await(() -> weir.metrics().running() == 0);
  }

  @Test
  void aPausedQueryStillTimesOutAndAFailureReachesTheReader() throws InterruptedException {
    assertFails(
        ErrorCode.DIVIDE_BY_ZERO, "zero", weir.range(9).selectExpr("1 DIV id").cursor()::next);
    weir.conf().set("query.timeout", "200ms");
    try (BatchCursor cursor = weir.range(ENDLESS).cursor()) {
      await(() -> weir.metrics().failed() == 2);
      assertFails(ErrorCode.TIMEOUT, "query.timeout", cursor::next);
    }
  }

  @Test
  void whatWasNeverClosedIsReclaimedAndCounted() throws InterruptedException {
    long before = weir.metrics().memoryUsed();
    assertThat(weir.range(ENDLESS).cursor().next()).isTrue();
    assertThat(weir.range(100_000).toLocalIterator().hasNext()).isTrue();
    await(() -> {
      System.gc();
      return weir.metrics().unclosedCursors() == 2 && weir.metrics().memoryUsed() == before;
    });
  }

  @Test
  void aFutureCompletesFailsOrIsCancelled() throws InterruptedException {
    assertThat(weir.range(5).collectAsync().join().size()).isEqualTo(5);
    assertThatThrownBy(weir.range(5).selectExpr("1 DIV id").collectAsync()::join)
        .hasCauseInstanceOf(WeirException.class);
    try (PreparedQuery query = weir.prepare("SELECT max(xxhash64(id)) FROM range(?)")) {
      CompletableFuture<ColumnBatch> endless = query.newCall().set(1, ENDLESS).runAsync();
      await(() -> weir.metrics().running() == 1);
      endless.cancel(false);
      await(() -> weir.metrics().running() == 0);
      try (BatchCursor cursor = query.newCall().set(1, 2).cursor()) {
        assertThat(cursor.next()).isTrue();
        assertThat(cursor.batch().getLong(0, 0)).isEqualTo(-5252525462095825812L);
      }
    }
  }

  @Test
  void closingTheEngineEndsWhatIsUnderWay() {
    BatchCursor cursor = weir.range(ENDLESS).cursor();
    CompletableFuture<ColumnBatch> future =
        weir.range(ENDLESS).selectExpr("max(hash(id))").collectAsync();
    assertThat(cursor.next()).isTrue();
    weir.close();
    assertFails(ErrorCode.CLOSED, "closed", cursor::next);
    assertThatThrownBy(future::join).hasMessageContaining("CLOSED");
  }
}
