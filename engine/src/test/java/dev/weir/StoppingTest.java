package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.LongQueries;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that would take from many seconds to for ever is stopped, wherever its time goes. */
class StoppingTest extends EngineFixture {
  /** Far more than stopping takes, and far less than the work would. */
  private static final Duration GENEROUS = Duration.ofSeconds(8);

  private static final String SELF_JOINS =
      LongQueries.doubling(
          14, "SELECT id FROM range(10)", "SELECT a.id FROM @ a JOIN @ b ON a.id = b.id");

  private static Stream<Named<String>> named(Map<String, String> queries) {
    return queries.entrySet().stream().map(query -> Named.of(query.getKey(), query.getValue()));
  }

  static Stream<Named<String>> functions() {
    return named(LongQueries.functions());
  }

  static Stream<Named<String>> plans() {
    return named(LongQueries.planning());
  }

  @ParameterizedTest
  @MethodSource("functions")
  void aTimeoutStopsAFunction(String sql) {
    assertStopsOrEndsAtOnce(sql);
  }

  @ParameterizedTest
  @MethodSource("plans")
  @Tag("sweep")
  void aTimeoutStopsAHugePlan(String sql) {
    assertStopsOrEndsAtOnce(sql);
  }

  @Test
  void aTimeoutCoversPlanningAndFolding() {
    assertTimesOut(SELF_JOINS);
    assertTimesOut("EXPLAIN " + SELF_JOINS);
    String slow =
        LongQueries.join(
            200, ", ", at -> "(levenshtein(repeat('a', 9000), repeat('b', 9000 + " + at + ")))");
    assertTimesOut("SELECT " + slow);
    assertTimesOut("VALUES " + slow);
  }

  /** A warm JVM takes the least of these to their end, or to another limit, within the timeout. */
  private void assertStopsOrEndsAtOnce(String sql) {
    try (Weir tenant = weir.newReadOnlySession(Map.of("query.timeout", "30ms"))) {
      long start = System.nanoTime();
      ErrorCode outcome = null;
      try {
        tenant.sql(sql).collectAsList();
      } catch (WeirException e) {
        outcome = e.code();
      }
      assertThat(outcome)
          .isIn(ErrorCode.TIMEOUT, ErrorCode.LIMIT_EXCEEDED, ErrorCode.OUT_OF_MEMORY, null);
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .isLessThan(outcome == ErrorCode.TIMEOUT ? GENEROUS : GENEROUS.dividedBy(8));
    }
  }

  private void assertTimesOut(String sql) {
    try (Weir tenant = weir.newReadOnlySession(Map.of("query.timeout", "60ms"))) {
      long start = System.nanoTime();
      assertFails(ErrorCode.TIMEOUT, "query.timeout", () -> tenant.sql(sql).collectAsList());
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(GENEROUS);
    }
  }

  @Test
  void cancellingInterruptingAndClosingStopPlanning() {
    assertPlanningStops(ErrorCode.CANCELLED, Weir::cancelAll);
    assertPlanningStops(ErrorCode.CLOSED, Weir::close);
    assertPlanningStops(ErrorCode.CANCELLED, _ -> Thread.currentThread().interrupt());
    assertThat(Thread.interrupted()).isTrue();
  }

  /** Stops the planning of a query at its tenth check, which must then be the last. */
  private static void assertPlanningStops(ErrorCode code, Consumer<Weir> stop) {
    AtomicInteger checks = new AtomicInteger();
    AtomicReference<Runnable> stopper = new AtomicReference<>(() -> {});
    Faults tenth =
        point -> {
          if (point == Faults.Point.CANCELLATION_CHECK && checks.incrementAndGet() == 10) {
            stopper.get().run();
          }
        };
    try (Weir engine = Weir.builder().memory("32m").faults(tenth).open();
        Weir session = engine.newSession()) {
      stopper.set(() -> stop.accept(session));
      assertFails(code, "", () -> session.sql(SELF_JOINS));
      assertThat(checks).hasValue(10);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void aFileIsCheckedAsItsTypesAreInferredAndWithinARowOfItsScan(
      String format, @TempDir Path folder) throws IOException {
    // Compressed, the gap takes one read of the file.
    Path file = folder.resolve("gap." + format + ".gz");
    try (Writer out =
        new OutputStreamWriter(
            new GZIPOutputStream(Files.newOutputStream(file)), StandardCharsets.UTF_8)) {
      out.write((format.equals("csv") ? "a,b\n1,2" : "{\"a\":1}") + "\n".repeat(8_000_000));
    }
    AtomicInteger checks = new AtomicInteger();
    Faults counting = point -> checks.addAndGet(point == Faults.Point.CANCELLATION_CHECK ? 1 : 0);
    try (Weir engine = Weir.builder().memory("32m").faults(counting).open()) {
      DataFrame rows = engine.read().format(format).load(file.toString());
      assertThat(checks.getAndSet(0)).isGreaterThan(100);
      assertThat(rows.collectAsList()).hasSize(1);
      assertThat(checks).hasValueGreaterThan(100);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(substring(binary(repeat('ab', 2000)), id % 2 + 1)) FROM range(200)",
        "SELECT min(substring(binary(repeat('ab', 2000)), id % 2 + 1)) FROM range(200) GROUP BY id % 3",
        "SELECT json_array_length('[' || repeat('1,', 4000000 + CAST(id AS INT)) || '1]') FROM range(3)"
      })
  void oneBatchOfLongValuesIsCheckedManyTimes(String sql) {
    AtomicInteger checks = new AtomicInteger();
    Faults counting = point -> checks.addAndGet(point == Faults.Point.CANCELLATION_CHECK ? 1 : 0);
    try (Weir engine = Weir.builder().memory("256m").threads(1).faults(counting).open()) {
      DataFrame rows = engine.sql(sql);
      checks.set(0);
      assertThat(rows.collectAsList()).isNotEmpty();
      assertThat(checks).hasValueGreaterThan(150);
    }
  }

  @Test
  void aCacheIsFilledWithinItsReadersTimeout() {
    DataFrame endless = weir.sql("SELECT max(xxhash64(id)) FROM range(1e15)").cache();
    weir.conf().set("query.timeout", "50ms");
    assertFails(ErrorCode.TIMEOUT, "50 ms", endless::count);
  }

  @Test
  void longTextChangesCaseAsShortTextDoes() {
    String text = "ΟΔΟΣ straße İΣΣ'Σ ".repeat(300) + "Σ".repeat(3000) + "😀".repeat(700);
    assertThat(rows(weir.sql("SELECT lower(?), upper(?)", new Object[] {text, text})))
        .containsExactly(
            "[" + text.toLowerCase(Locale.ROOT) + "," + text.toUpperCase(Locale.ROOT) + "]");
  }
}
