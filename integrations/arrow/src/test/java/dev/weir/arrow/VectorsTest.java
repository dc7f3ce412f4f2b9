package dev.weir.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.BatchCursor;
import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorsTest extends ArrowFixture {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 9, 5000})
  void whatIsCollectedIsSoundAndCanBeShared(int rows) {
    DataFrame all = everyType(rows).withColumn("nothing", dev.weir.functions.expr("array(NULL)"));
    ArrowTable table;
    try (VectorSchemaRoot root = WeirArrow.collect(all, allocator)) {
      // Arrow's validator rejects every map, and a decimal that uses all its digits.
      root.getFieldVectors().stream()
          .filter(vector -> !List.of("m", "wide").contains(vector.getName()))
          .forEach(ValueVectorUtility::validateFull);
      assertThat(root.getRowCount()).isEqualTo(rows);
      table = WeirArrow.share(weir, root);
    }
    try (table) {
      assertSame(table.toDF(), all);
      assertThat(table.toDF().count()).isEqualTo(rows);
    }
  }

  @Test
  void sharedValuesAreNotCopiedAndWhatLiesUnderNullsIsIgnored() {
    try (VectorSchemaRoot root =
            WeirArrow.collect(
                weir.sql("SELECT id, nullif(id, 5) AS n FROM range(200000)"), allocator);
        ArrowTable table = WeirArrow.share(weir, root)) {
      assertThat(weir.metrics().memoryUsed()).isLessThan(1 << 20);
      ((BigIntVector) root.getVector("id")).set(0, 1000);
      root.getVector("n").getDataBuffer().setLong(5 * 8, 77);
      assertThat(text(table.toDF().selectExpr("sum(id)", "sum(n)", "count(n)")))
          .containsExactly("[19999901000, 19999899995, 199999]");
    }
  }

  @Test
  void closingATableWaitsForItsReadersAndRefusesLaterOnes() {
    ArrowTable table;
    try (VectorSchemaRoot root = WeirArrow.collect(weir.range(3_000_000), allocator)) {
      table = WeirArrow.share(weir, root);
    }
    long rows = 0;
    try (BatchCursor cursor = table.toDF().cursor()) {
      while (cursor.next()) {
        table.close();
        rows += cursor.batch().size();
      }
      assertThat(rows).isEqualTo(3_000_000);
    } catch (WeirException e) {
      // A second driver may not have begun by then.
      assertThat(e.code()).isEqualTo(ErrorCode.CLOSED);
    }
    assertFails(ErrorCode.CLOSED, "closed", () -> table.toDF().collect());
  }

  @Test
  void aStreamKeepsItsOrderAndIsLargerThanBothLimits() throws IOException {
    try (Weir small = Weir.builder().memory("16m").threads(2).open();
        BufferAllocator limited = allocator.newChildAllocator("limited", 0, 16 << 20);
        ArrowReader stream =
            WeirArrow.stream(
                small.sql(
                    "SELECT id, md5(CAST(id AS STRING)) AS s FROM range(700000) ORDER BY id DESC"),
                limited)) {
      DataFrame rows = WeirArrow.read(small, stream);
      assertThat(rows.where("s = md5(CAST(id AS STRING))").count()).isEqualTo(700_000);
      assertThat(rows.first().getLong(0)).isEqualTo(699_999);
      assertFails(ErrorCode.CLOSED, "only once", () -> rows.unpersist().collect());
    }
  }

  @Test
  void failuresLeaveNothingBehind() throws IOException {
    try (BufferAllocator tiny = allocator.newChildAllocator("tiny", 0, 300_000)) {
      assertFails(
          ErrorCode.OUT_OF_MEMORY,
          "Arrow allocator",
          () -> WeirArrow.collect(everyType(5000), tiny));
      try (ArrowReader stream = WeirArrow.stream(everyType(5000), tiny)) {
        assertFails(ErrorCode.OUT_OF_MEMORY, "Arrow allocator", stream::loadNextBatch);
        assertFails(ErrorCode.OUT_OF_MEMORY, "Arrow allocator", stream::loadNextBatch);
      }
    }
    try (ArrowReader unread = WeirArrow.stream(weir.range(200_000), allocator)) {
      assertThat(unread.loadNextBatch()).isTrue();
      weir.close();
      assertThat(unread.getVectorSchemaRoot().getVector(0).getObject(7)).isEqualTo(7L);
      assertFails(ErrorCode.CLOSED, "", unread::loadNextBatch);
    }
  }

  @Test
  void unsoundVectorsAreErrorsThatNameTheColumn() {
    try (VectorSchemaRoot root =
            WeirArrow.collect(weir.sql("SELECT 'abc' AS s, array(1) AS a, 1.5 AS d"), allocator);
        ArrowTable table = WeirArrow.share(weir, root)) {
      root.getVector("s").getOffsetBuffer().setInt(4, 1 << 20);
      root.getVector("a").getOffsetBuffer().setInt(0, -1);
      ((DecimalVector) root.getVector("d")).set(0, 100);
      for (String column : List.of("s", "a", "d")) {
        assertFails(
            ErrorCode.MALFORMED_FILE,
            "`" + column + "`",
            () -> table.toDF().select(column).collect());
      }
    }
  }

  @Test
  void dictionariesAreLookedUp() {
    try (VectorSchemaRoot words =
            WeirArrow.collect(weir.sql("VALUES ('a'), ('a much longer word')"), allocator);
        VectorSchemaRoot plain =
            WeirArrow.collect(
                weir.sql("VALUES ('a much longer word'), (NULL), ('a')"), allocator)) {
      Dictionary dictionary =
          new Dictionary(words.getVector(0), new DictionaryEncoding(4, false, null));
      try (VectorSchemaRoot codes =
              VectorSchemaRoot.of(
                  (IntVector) DictionaryEncoder.encode(plain.getVector(0), dictionary));
          ArrowTable table =
              WeirArrow.share(
                  weir,
                  List.of(codes, codes),
                  new DictionaryProvider.MapDictionaryProvider(dictionary))) {
        assertThat(text(table.toDF().limit(4)))
            .containsExactly("[a much longer word]", "[null]", "[a]", "[a much longer word]");
        assertFails(
            ErrorCode.INVALID_ARGUMENT, "No dictionary", () -> WeirArrow.share(weir, codes));
      }
    }
  }

  @Test
  void intervalsAreDurationsAndMonths() {
    DataFrame spans =
        weir.sql(
            "SELECT id AS k, INTERVAL 90 MINUTES * nullif(id, 1) AS span, make_ym_interval(0, -id) AS months FROM range(3)");
    try (VectorSchemaRoot vectors = WeirArrow.collect(spans, allocator);
        ArrowTable shared = WeirArrow.share(weir, vectors)) {
      assertThat(vectors.getVector("span").getObject(2)).isEqualTo(Duration.ofHours(3));
      assertThat(vectors.getVector("months").getObject(2)).isEqualTo(Period.ofMonths(-2));
      assertSame(shared.toDF(), spans);
    }
  }
}
