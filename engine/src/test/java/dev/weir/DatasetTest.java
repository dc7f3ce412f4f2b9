package dev.weir;

import static dev.weir.functions.col;
import static dev.weir.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.function.UDF1;
import dev.weir.types.DataTypes;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls of Java jobs that take functions and objects. */
class DatasetTest extends EngineFixture {
  record Word(String text, long length) {}

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordsAreMappedFilteredAndMultipliedInOrder(boolean harsh) {
    if (harsh) {
      beHarsh();
    }
    Dataset<Word> words =
        weir.range(40)
            .as(Encoders.LONG())
            .flatMap(
                n -> LongStream.range(0, n % 3).mapToObj(at -> new Word("w" + n, n)).iterator(),
                Encoders.bean(Word.class))
            .filter(word -> word.length() > 4);
    List<Word> expected =
        LongStream.range(5, 40)
            .boxed()
            .flatMap(n -> Collections.nCopies((int) (n % 3), new Word("w" + n, n)).stream())
            .toList();
    assertThat(words.collectAsList()).isEqualTo(expected);
    assertThat(words.tail(3))
        .containsExactlyElementsOf(expected.subList(expected.size() - 3, expected.size()));
    assertThat(words.map(Word::length, Encoders.LONG()).reduce(Long::sum))
        .isEqualTo(expected.stream().mapToLong(Word::length).sum());
    assertThat(words.where("length = 7").toJSON().first())
        .isEqualTo("{\"text\":\"w7\",\"length\":7}");
  }

  @Test
  void whatAFunctionThrowsIsTheCause() {
    IOException thrown = new IOException("no luck");
    UDF1<Long, Long> failing =
        _ -> {
          throw thrown;
        };
    for (Dataset<?> rows :
        List.of(
            weir.range(3)
                .map(
                    _ -> {
                      throw thrown;
                    },
                    Encoders.STRING()),
            weir.range(3).select(udf(failing, DataTypes.LongType).apply(col("id"))))) {
      assertThatThrownBy(rows::collectAsList)
          .isInstanceOfSatisfying(
              WeirException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.FUNCTION_FAILED))
          .hasCause(thrown);
    }
  }

  @Test
  void anEncoderNeverLosesDigits() {
    assertFails(ErrorCode.TYPE_MISMATCH, "does not fit", () -> weir.range(3).as(Encoders.INT()));
    assertFails(
        ErrorCode.UNKNOWN_COLUMN, "`text`", () -> weir.range(3).as(Encoders.bean(Word.class)));
  }

  @Test
  void aFunctionThatIsNotDeterministicIsCalledForEachRow() {
    AtomicLong calls = new AtomicLong();
    UserDefinedFunction next =
        udf(calls::incrementAndGet, DataTypes.LongType).asNondeterministic().withName("next");
    DataFrame numbered = weir.range(50).select(next.apply());
    assertThat(numbered.columns()).containsExactly("next()");
    assertThat(numbered.distinct().count()).isEqualTo(50);
  }

  @Test
  void eachPartitionIsHandedOverWhole() {
    Queue<Set<Long>> seen = new ConcurrentLinkedQueue<>();
    weir.range(1000)
        .repartition(4, col("id").mod(10))
        .foreachPartition(rows -> {
          Set<Long> ids = new HashSet<>();
          rows.forEachRemaining(row -> ids.add(row.getLong(0)));
          seen.add(ids);
        });
    assertThat(seen.stream().mapToInt(Set::size).sum()).isEqualTo(1000);
    assertThat(seen).hasSizeLessThan(5).allMatch(ids -> ids.size() % 100 == 0);
  }

  @Test
  void thePartsOfASplitHaveEachRowOnceWhateverItsOrder() {
    DataFrame rows =
        weir.sql(
            "SELECT if(id % 2 = 0, id % 50, NULL) AS a, if(id % 2 = 1, id % 50, NULL) AS b, array(id % 2) AS c FROM range(4000)");
    DataFrame[] parts = rows.randomSplit(new double[] {3, 1}, 5);
    assertThat(parts[1].count()).isBetween(850L, 1150L);
    assertThat(
            sorted(
                parts[0].union(
                    rows.orderBy(functions.rand()).randomSplit(new double[] {3, 1}, 5)[1])))
        .isEqualTo(sorted(rows));
  }

  @Test
  void statisticsAreExact() {
    DataFrameStatFunctions stat =
        weir.sql("SELECT id, id * 2 AS twice, if(id < 8, 'a', string(id)) AS k FROM range(10)")
            .stat();
    assertThat(stat.cov("id", "twice"))
        .isCloseTo(55.0 / 3, org.assertj.core.data.Offset.offset(1e-12));
    assertThat(stat.approxQuantile("twice", new double[] {0, 0.5, 1}, 0.1))
        .containsExactly(0, 8, 18);
    assertThat(rows(stat.freqItems(new String[] {"k"}, 0.5))).containsExactly("[[a]]");
    assertThat(rows(stat.sampleBy("k", Map.of("9", 1.0, "a", 0.0), 1))).containsExactly("[9,18,9]");
  }
}
