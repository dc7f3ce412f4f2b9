package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.openhft.chronicle.bytes.Bytes;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** The ways that rows come in from Java. */
class DataInTest extends EngineFixture {
  enum Level {
    LOW,
    HIGH
  }

  record Reading(long sensorId, String place, Double value, Level level) {}

  /** A bean. */
  public static final class Sensor {
    public long getSensorId() {
      return 7;
    }

    public boolean isActive() {
      return true;
    }
  }

  @Test
  void everyTypeSurvivesAnAppender() {
    String schema =
        "a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE, h DECIMAL(9,2), i DECIMAL(38,0), j STRING, k BINARY, l DATE, m TIMESTAMP, n TIMESTAMP_NTZ";
    Object[] values = {
      true,
      (byte) -1,
      (short) -2,
      -3,
      Long.MIN_VALUE,
      1.5f,
      -0.0,
      new BigDecimal("-1.25"),
      new BigDecimal("-" + "9".repeat(38)),
      "longer than twelve é€😀",
      new byte[] {0, -1},
      LocalDate.of(1, 2, 3),
      Instant.ofEpochSecond(-5, 1000),
      LocalDateTime.of(2000, 1, 1, 1, 1)
    };
    try (MemoryTable table = weir.createTable("t", schema)) {
      try (Appender appender = table.appender()) {
        for (int row = 0; row < 3000; row++) {
          appender
              .add(true)
              .add((byte) -1)
              .add((short) -2)
              .add(-3)
              .add(Long.MIN_VALUE)
              .add(1.5f)
              .add(-0.0);
          Arrays.stream(values).skip(7).forEach(appender::add);
          appender.endRow().addRow(new Object[values.length]);
        }
      }
      ColumnBatch found = table.toDF().distinct().orderBy("a").collectBatch();
      assertThat(found.getRow(0).toArray()).containsOnlyNulls();
      assertThat(table.toDF().first().toArray()).isEqualTo(values);
      assertThat(found.size()).isEqualTo(2);
    }
  }

  @Test
  void aBadValueCostsOnlyItsRow() {
    ColumnBatch batch = ColumnBatch.of("name STRING, n INT NOT NULL");
    batch.add("kept").add(1).endRow();
    assertFails(ErrorCode.TYPE_MISMATCH, "Column `n`", () -> batch.addNull().add(1L << 40));
    assertFails(ErrorCode.TYPE_MISMATCH, "not nullable", () -> batch.add("x").addNull());
    assertFails(ErrorCode.INVALID_ARGUMENT, "1 values for 2", () -> batch.add("x").endRow());
    assertFails(ErrorCode.INVALID_ARGUMENT, "more values", () -> batch.addRow("x", 1, 2));
    batch.addRow("next", 2);
    assertThat(rows(weir.createDataFrame(batch))).containsExactly("[kept,1]", "[next,2]");
  }

  @Test
  void columnsAreCopiedWholeFromArraysAndBuffers() {
    int rows = 40_000;
    long[] numbers = LongStream.range(0, rows).toArray();
    UnsafeBuffer buffer = new UnsafeBuffer(new byte[4 * rows]);
    Bytes<byte[]> bytes = Bytes.allocateElasticOnHeap();
    bytes.writeByte((byte) 9).readByte();
    for (int row = 0; row < rows; row++) {
      buffer.putInt(4 * row, row, ByteOrder.LITTLE_ENDIAN);
      bytes.writeDouble(row);
    }
    try (Arena arena = Arena.ofConfined();
        MemoryTable table =
            weir.createTable("t", "a BIGINT, b BIGINT, c INT, d DOUBLE, e STRING, f BOOLEAN");
        Appender appender = table.appender()) {
      String[] texts = LongStream.of(numbers).mapToObj(Long::toString).toArray(String[]::new);
      appender.addColumns(
          numbers,
          arena.allocateFrom(ValueLayout.JAVA_LONG, numbers),
          buffer,
          bytes,
          texts,
          new boolean[rows]);
      appender.flush();
      assertThat(
              rows(
                  "SELECT count(DISTINCT a), count_if(a = b AND a = c AND a = d AND string(a) = e AND NOT f) FROM t"))
          .containsExactly("[40000,40000]");
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          "`b` has 1 values",
          () -> appender.addColumns(numbers, new long[1], buffer, bytes, texts, new boolean[rows]));
      assertFails(
          ErrorCode.TYPE_MISMATCH,
          "`f` of type boolean",
          () -> appender.addColumns(numbers, numbers, buffer, bytes, texts, new byte[rows]));
    }
  }

  @Test
  void recordsAndBeansGoInAndRecordsComeOut() {
    List<Reading> readings =
        List.of(new Reading(1, "roof", 2.5, Level.HIGH), new Reading(2, null, null, null));
    try (MemoryTable table =
        weir.createTable("t", "level STRING, sensor_id BIGINT, place STRING, value DOUBLE")) {
      try (Appender appender = table.appender()) {
        appender
            .addAll(readings.subList(0, 1), Reading.class)
            .addAll(readings.stream().skip(1), Reading.class);
      }
      assertThat(table.toDF().collectAs(Reading.class)).isEqualTo(readings);
      assertFails(
          ErrorCode.UNKNOWN_COLUMN,
          "no column `place`",
          () -> table.toDF().drop("place").collectAs(Reading.class));
      assertFails(
          ErrorCode.TYPE_MISMATCH,
          "A null in column `sensor_id`",
          () ->
              table
                  .toDF()
                  .withColumn("sensor_id", functions.expr("nullif(sensor_id, 2)"))
                  .collectAs(Reading.class));
    }
    DataFrame beans = weir.createDataFrame(List.of(new Sensor()), Sensor.class);
    assertThat(beans.columns()).containsExactly("active", "sensorId");
    assertThat(rows(beans)).containsExactly("[true,7]");
  }

  @Test
  void anotherDatabasesResultIsCopied() throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      String values =
          "1::INT, 2::BIGINT, 1.25::DECIMAL(5,2), 'é', DATE '2020-01-02', TIMESTAMP '2020-01-02 03:04:05', TIMESTAMPTZ '2020-01-02 03:04:05Z', true, 0.5::DOUBLE";
      ColumnBatch batch =
          ColumnBatch.from(
              statement.executeQuery("VALUES (" + values + "), (" + "NULL, ".repeat(8) + "NULL)"));
      assertThat(batch.getRow(0).toArray())
          .containsExactly(
              1,
              2L,
              new BigDecimal("1.25"),
              "é",
              LocalDate.of(2020, 1, 2),
              LocalDateTime.of(2020, 1, 2, 3, 4, 5),
              Instant.parse("2020-01-02T03:04:05Z"),
              true,
              0.5);
      assertThat(batch.getRow(1).toArray()).containsOnlyNulls();
    }
  }

  @Test
  void queriesReadASnapshotWhileRowsComeAndGo() throws Exception {
    try (MemoryTable table = weir.createTable("t", "n BIGINT NOT NULL, text STRING");
        ExecutorService thread = Executors.newSingleThreadExecutor()) {
      Future<?> writing =
          thread.submit(() -> {
            ColumnBatch batch = ColumnBatch.of(table.schema());
            Random random = new Random(1);
            for (long next = 0; next < 400_000; ) {
              batch.clear();
              for (int left = 10 * random.nextInt(1, random.nextBoolean() ? 5 : 900);
                  left > 0;
                  left--, next++) {
                batch
                    .add(next)
                    .add("a text that is long enough to fill segments quickly, number " + next)
                    .endRow();
              }
              table.append(batch);
              table.keepNewest(10L * random.nextInt(1, 20_000));
            }
          });
      do {
        assertThat(
                rows(
                    "SELECT count(*) % 10, coalesce(max(n) - min(n) + 1, 0) - count(*), count(*) - (SELECT count(*) FROM t), count_if(NOT endswith(text, string(n))) FROM t"))
            .containsExactly("[0,0,0,0]");
      } while (!writing.isDone());
      writing.get();
      table.dropOldest(Long.MAX_VALUE);
      assertThat(table.size()).isZero();
      assertThat(weir.metrics().memoryUsed()).isLessThan(1 << 20);
    }
  }

  @Test
  void aTableLargerThanMemorySpillsAndACacheOfItIsNeverStale() {
    try (Weir small = Weir.builder().memory("16m").open();
        MemoryTable table = small.createTable("t", "n BIGINT");
        Appender appender = table.appender()) {
      DataFrame counted = table.toDF().groupBy().count().cache();
      assertThat(rows(counted)).containsExactly("[0]");
      long[] noise = new Random(2).longs(500_000).toArray();
      IntStream.range(0, 6).forEach(_ -> appender.addColumns((Object) noise));
      appender.flush();
      assertThat(small.metrics().bytesOnDisk()).isPositive();
      assertThat(rows(counted)).containsExactly("[3000000]");
      assertThat(rows(table.toDF().selectExpr("count(DISTINCT n)"))).containsExactly("[500000]");
    }
  }
}
