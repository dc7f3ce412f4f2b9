package dev.weir.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An engine and an allocator, each of which fails the test if it is left with anything. */
abstract class ArrowFixture {
  /** Every type, with nulls at every level, and the ends of their ranges. */
  static final String EVERY_TYPE =
      """
      SELECT k, id % 2 = 0 AS b, CAST(id % 256 - 128 AS TINYINT) AS i8, CAST(-id % 32768 AS SMALLINT) AS i16,
        CAST(id AS INT) AS i32, 9223372036854775807 - id AS i64, CAST(id / 4 AS FLOAT) AS f,
        CASE id WHEN 1 THEN double('NaN') WHEN 2 THEN double('-inf') WHEN 4 THEN -0D ELSE id / 8D END AS d,
        CAST(-id / 100 AS DECIMAL(9, 2)) AS small, CAST(id - 99999999999999999999999999999 AS DECIMAL(38, 9)) AS wide,
        s, CAST(concat(chr(0), chr(1), s) AS BINARY) AS bytes, day, timestamp_micros(id * 1000001 - 2) AS moment,
        CAST(timestamp_micros(id * 7) AS TIMESTAMP_NTZ) AS wall,
        CASE k % 4 WHEN 0 THEN array(id, NULL, k) WHEN 1 THEN array() END AS a,
        IF(k % 5 > 0, map('k', array(day), concat('l', k), NULL), NULL) AS m,
        IF(k % 6 > 0, named_struct('x', s, 'y', array(named_struct('z', id > 9, 'w', CAST(id AS DECIMAL(12, 1))), NULL)), NULL) AS r
      FROM (SELECT *, repeat('é', CAST(id % 20 AS INT)) AS s, date_add(DATE '1969-12-30', CAST(id AS INT)) AS day
            FROM (SELECT id AS k, IF(id % 7 = 3, NULL, id) AS id FROM range(:rows)))
      """;

  @TempDir Path folder;
  Weir weir;
  BufferAllocator allocator;

  @BeforeEach
  void open() {
    weir = Weir.builder().memory("128m").threads(2).open();
    allocator = new RootAllocator();
  }

  @AfterEach
  void close() {
    try (Weir _ = weir;
        BufferAllocator _ = allocator) {
      assertThat(allocator.getAllocatedMemory()).isZero();
    }
  }

  DataFrame everyType(long rows) {
    return weir.sql(EVERY_TYPE, Map.of("rows", rows));
  }

  /** Returns each value as text, which tells the two zeros apart. */
  static List<String> text(DataFrame frame) {
    return frame.collectAsList().stream()
        .map(row -> IntStream.range(0, row.size()).mapToObj(row::getText).toList().toString())
        .toList();
  }

  static void assertSame(DataFrame actual, DataFrame expected) {
    assertThat(actual.schema().simpleString()).isEqualTo(expected.schema().simpleString());
    assertThat(text(actual.orderBy("k"))).isEqualTo(text(expected.orderBy("k")));
  }

  static void assertFails(
      ErrorCode code, String words, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            WeirException.class,
            error -> assertThat(error.code()).as(error.getMessage()).isEqualTo(code))
        .hasMessageContaining(words);
  }
}
