package dev.weir.expressions;

import static dev.weir.types.DataTypes.BooleanType;
import static dev.weir.types.DataTypes.IntegerType;
import static dev.weir.types.DataTypes.StringType;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.eval.Projection;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvaluationTest extends EvaluationFixture {
  private static final ColumnRef NUMBER = column(0, IntegerType);

  private Batch numbers(Integer... values) {
    return batch(List.of(IntegerType), List.of(asList(values)));
  }

  @Test
  void logicHasThreeValues() {
    Batch input =
        batch(
            List.of(BooleanType, BooleanType),
            List.of(
                asList(true, true, true, false, false, false, null, null, null),
                asList(true, false, null, true, false, null, true, false, null)));
    ColumnRef left = column(0, BooleanType);
    ColumnRef right = column(1, BooleanType);
    assertThat(evaluate(call("and", left, right), input))
        .containsExactly(true, false, null, false, false, false, null, false, null);
    assertThat(evaluate(call("or", left, right), input))
        .containsExactly(true, true, true, true, false, null, true, null, null);
    assertThat(select(call("not", call("and", left, right)), input)).containsExactly(1, 3, 4, 5, 7);
    assertThat(select(call("<=>", left, right), input)).containsExactly(0, 4, 8);
    assertThat(select(call("and", call("isnull", left), call("isnotnull", right)), input))
        .containsExactly(6, 7);
    assertThat(evaluate(call("coalesce", left, right), input))
        .containsExactly(true, true, true, false, false, false, true, false, null);
  }

  @Test
  void rowsThatAreNotSelectedRaiseNothing() {
    Batch input = numbers(0, 5, null, 20);
    Expression share = call("div", 10, NUMBER);
    Expression zero = call("=", NUMBER, 0);
    assertThat(evaluate(call("if", zero, -1, share), input)).containsExactly(-1L, 2L, null, 0L);
    assertThat(evaluate(call("or", zero, call(">", share, 1)), input))
        .containsExactly(true, true, null, false);
    assertThat(select(call("and", call("not", zero), call(">", share, 1)), input))
        .containsExactly(1);
    assertThat(evaluate(call("coalesce", NUMBER, 7, call("div", 1, 0)), input))
        .containsExactly(0L, 5L, 7L, 20L);
    assertThat(evaluate(call("div", 1, 0), numbers())).isEmpty();
  }

  @Test
  void floatingPointComparesAsSparkDoes() {
    assertThat(value("=", Double.NaN, Double.longBitsToDouble(-1))).isEqualTo(true);
    assertThat(value(">", Float.NaN, Float.POSITIVE_INFINITY)).isEqualTo(true);
    assertThat(value("<", -0.0, 0.0)).isEqualTo(false);
    assertThat(value("<", -2.0, -1.0)).isEqualTo(true);
    assertThat(value("in", -0.0, 0.0, 1.0)).isEqualTo(true);
  }

  @Test
  void inIsNullWhenANullMightMatch() {
    Batch input = numbers(1, 2, null);
    assertThat(evaluate(call("in", NUMBER, 1, 3), input)).containsExactly(true, false, null);
    assertThat(evaluate(call("in", NUMBER, 1, "3", null), input)).containsExactly(true, null, null);
    assertThat(evaluate(call("in", 2, NUMBER, 3), input)).containsExactly(false, true, null);
    assertThat(value("in", "longer than twelve bytes", "a", "longer than twelve bytes"))
        .isEqualTo(true);
  }

  @Test
  void longListsRunInLittleMemory() {
    Batch input = numbers(-1, 9_999, null, 3);
    Object[] tests = IntStream.range(0, 10_000).mapToObj(at -> call("=", NUMBER, at)).toArray();
    assertThat(select(call("or", tests), input)).containsExactly(1, 3);
    Object[] branches =
        IntStream.range(0, 20_000)
            .mapToObj(at -> at % 2 == 0 ? tests[at / 2] : "a long branch, number " + at / 2)
            .toArray();
    assertThat(evaluate(call("case", branches), input))
        .containsExactly(null, "a long branch, number 9999", null, "a long branch, number 3");
    Object[] list = Stream.concat(Stream.of(NUMBER), IntStream.range(0, 100_000).boxed()).toArray();
    assertThat(select(call("in", list), input)).containsExactly(1, 3);
  }

  private Batch coded(Vector entries, int... codes) {
    VectorBatch batch =
        new VectorBatch(new StructType().add("c", entries.type()), workspace).resize(codes.length);
    long address = batch.column(0).startDictionary(codes.length, entries, Vector.newDictionaryId());
    for (int row = 0; row < codes.length; row++) {
      Raw.putInt(address + 4L * row, codes[row]);
    }
    return batch;
  }

  @Test
  void dictionariesKeepTheirCodesAndUnusedEntriesRaiseNothing() {
    Vector entries = batch(List.of(StringType), List.of(asList("1", "x", null))).column(0);
    Batch input = coded(entries, 0, 2, 0, 0);
    ColumnRef text = column(0, StringType);
    Vector doubled =
        new Projection(List.of(call("concat", text, text)), context()).apply(input).column(0);
    assertThat(doubled.encoding()).isEqualTo(Vector.Encoding.DICTIONARY);
    assertThat(values(doubled)).containsExactly("11", null, "11", "11");
    assertThat(evaluate(call("+", text, 1), input)).containsExactly(2L, null, 2L, 2L);
    assertThat(select(call("isnull", text), input)).containsExactly(1);
  }

  @Test
  void columnsPassThroughAndSlotsAreFilled() {
    ParameterValues parameters = new ParameterValues();
    parameters.set("1", Literal.of(10));
    EvaluationContext context = new EvaluationContext(workspace, parameters);
    Projection projection =
        new Projection(
            List.of(
                NUMBER,
                call("+", NUMBER, new Parameter("1", IntegerType, false)),
                call("spark_partition_id")),
            context);
    for (Batch input : List.of(numbers(1), numbers(1, 2, 3), numbers(1, 2))) {
      context.visiblePartition(input.size());
      Batch output = projection.apply(input);
      assertThat(output.column(0)).isSameAs(input.column(0));
      assertThat(values(output.column(1))).isEqualTo(List.of(11, 12, 13).subList(0, input.size()));
      assertThat(values(output.column(2)))
          .isEqualTo(Collections.nCopies(input.size(), input.size()));
    }
  }
}
