package dev.weir.operators.aggregate;

import static dev.weir.expressions.aggregate.AggregateCall.Function.AVG;
import static dev.weir.expressions.aggregate.AggregateCall.Function.CORR;
import static dev.weir.expressions.aggregate.AggregateCall.Function.COUNT;
import static dev.weir.expressions.aggregate.AggregateCall.Function.SUM;
import static dev.weir.expressions.aggregate.AggregateCall.Function.VAR_POP;
import static java.util.Objects.requireNonNull;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.JavaAggregate;
import dev.weir.memory.Raw;
import dev.weir.operators.aggregate.states.Accumulator;
import dev.weir.operators.aggregate.states.Finisher;
import dev.weir.operators.aggregate.states.FusedSums;
import dev.weir.operators.aggregate.states.JavaAccumulator;
import dev.weir.operators.aggregate.states.MomentsAccumulator;
import dev.weir.operators.aggregate.states.ShapeAccumulator;
import dev.weir.operators.aggregate.states.SketchAccumulator;
import dev.weir.operators.aggregate.states.State;
import dev.weir.operators.aggregate.states.States;
import dev.weir.operators.aggregate.states.SumFinisher;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How some aggregate calls are computed: the row of a group, with its key and states, and the row
 * of an input. Calls share the states that they have in common, so a sum beside an average costs
 * one addition. Immutable.
 */
public final class GroupLayout {
  private final List<Integer> inputColumns;
  private final List<StructField> inputFields = new ArrayList<>();
  private final List<StructField> groupFields;
  private final Map<State, Integer> firstColumns = new LinkedHashMap<>();
  private final int keyCount;
  private final Accumulator[] accumulators;
  private final List<Finisher> finishers = new ArrayList<>();

  final RowLayout input;
  final RowLayout group;
  final List<DataType> resultTypes = new ArrayList<>();

  public GroupLayout(StructType schema, List<Integer> keys, List<AggregateCall> calls) {
    keyCount = keys.size();
    inputColumns = new ArrayList<>(keys);
    keys.forEach(key -> inputFields.add(schema.field(key)));
    groupFields = new ArrayList<>(inputFields);
    inputFields.forEach(field -> resultTypes.add(field.dataType()));
    List<Function<RowLayout, Finisher>> pending = new ArrayList<>();
    for (AggregateCall call : calls) {
      pending.add(plan(call, schema));
      resultTypes.add(call.type());
    }
    input = new RowLayout(new StructType(inputFields), keyCount);
    group = new RowLayout(new StructType(groupFields), keyCount);
    List<Accumulator> all = new ArrayList<>();
    for (Map.Entry<State, Integer> state : firstColumns.entrySet()) {
      all.add(state.getKey().accumulator(state.getValue(), input, group));
    }
    accumulators = (keyCount == 0 ? all : FusedSums.fuse(all)).toArray(Accumulator[]::new);
    for (Function<RowLayout, Finisher> finisher : pending) {
      finishers.add(finisher.apply(group));
    }
  }

  /** Adds the states that a call needs, and returns how to finish it once they are laid out. */
  private Function<RowLayout, Finisher> plan(AggregateCall call, StructType schema) {
    List<Integer> arguments = call.arguments();
    List<Integer> nullable =
        arguments.stream().filter(column -> schema.field(column).nullable()).toList();
    return switch (call.function()) {
      case COUNT -> {
        int count = state(COUNT, nullable, schema);
        yield layout -> Finisher.count(layout.offset(count));
      }
      case SUM, AVG, TRY_SUM, TRY_AVG -> {
        int sum = state(SUM, arguments, schema);
        boolean counted = !nullable.isEmpty() || keyCount == 0 || call.function().isAverage();
        int count = counted ? state(COUNT, nullable, schema) : -1;
        DataType type = schema.field(arguments.getFirst()).dataType();
        yield layout ->
            new SumFinisher(call, type, layout.offset(sum), counted ? layout.offset(count) : -1);
      }
      case MIN, MAX, MIN_BY, MAX_BY, BIT_AND, BIT_OR, BIT_XOR, COLLECT -> {
        int value = state(call.function(), arguments, schema);
        yield layout -> Finisher.kept(layout.offset(value), layout.offset(value + 1));
      }
      case VAR_POP,
          VAR_SAMP,
          STDDEV_POP,
          STDDEV_SAMP,
          COVAR_POP,
          COVAR_SAMP,
          CORR,
          REGR_SXX,
          REGR_SYY,
          REGR_SXY -> {
        int moments = state(arguments.size() == 1 ? VAR_POP : CORR, arguments, schema);
        yield layout -> MomentsAccumulator.finisher(call.function(), layout.offset(moments));
      }
      case SKEWNESS, KURTOSIS -> {
        int moments = state(AggregateCall.Function.KURTOSIS, arguments, schema);
        yield layout -> ShapeAccumulator.finisher(call.function(), layout.offset(moments));
      }
      case JAVA -> {
        JavaAggregate code = requireNonNull(call.code());
        int words = state(call.function(), arguments, schema, code);
        yield layout -> JavaAccumulator.finisher(code, layout.offset(words));
      }
      case APPROX_COUNT_DISTINCT -> {
        int sketch = state(call.function(), arguments, schema);
        yield layout -> SketchAccumulator.finisher(layout.offset(sketch));
      }
    };
  }

  /** Returns the first of a state's columns in the group's row, adding them if they are new. */
  private int state(AggregateCall.Function fold, List<Integer> columns, StructType schema) {
    return state(fold, columns, schema, null);
  }

  private int state(
      AggregateCall.Function fold,
      List<Integer> columns,
      StructType schema,
      @Nullable JavaAggregate code) {
    for (int column : columns) {
      if (inputColumns.lastIndexOf(column) < keyCount) {
        inputColumns.add(column);
        inputFields.add(schema.field(column));
      }
    }
    State state = new State(fold, columns.stream().map(inputColumns::lastIndexOf).toList(), code);
    Integer known = firstColumns.putIfAbsent(state, groupFields.size());
    if (known != null) {
      return known;
    }
    int first = groupFields.size();
    state
        .types(inputFields)
        .forEach(type -> groupFields.add(new StructField("state", type, false)));
    return first;
  }

  /** Returns which column of the operator's input each column of an input row is. */
  public int[] inputColumns() {
    return inputColumns.stream().mapToInt(Integer::intValue).toArray();
  }

  /**
   * Returns whether a group keeps strings or arrays besides its key, so that it can grow with its
   * input.
   */
  public boolean keepsStrings() {
    return IntStream.range(keyCount, group.schema().size())
        .anyMatch(column -> group.storage(column) == Storage.VIEW);
  }

  /** Returns whether a group keeps something of every row. */
  boolean collects() {
    return firstColumns.keySet().stream()
        .anyMatch(state -> state.fold() == AggregateCall.Function.COLLECT);
  }

  /**
   * Returns the columns of an input row whose strings may be copied: the keys, and what states
   * keep. A count reads only nulls, and with no keys a least or greatest value is copied once for a
   * batch.
   */
  int[] copiedColumns() {
    Stream<Integer> arguments =
        firstColumns.keySet().stream()
            .filter(state ->
                switch (state.fold()) {
                  case COLLECT, JAVA -> true;
                  case MIN, MAX, MIN_BY, MAX_BY -> keyCount > 0;
                  default -> false;
                })
            .flatMap(state -> state.arguments().stream());
    return Stream.concat(IntStream.range(0, keyCount).boxed(), arguments)
        .mapToInt(Integer::intValue)
        .filter(column -> input.storage(column) == Storage.VIEW)
        .toArray();
  }

  /** Returns the layout of a group's row, which is all zeros after the key when it has no input. */
  public RowLayout groupRow() {
    return group;
  }

  /**
   * Clears, in groups that take no more input, where each kept string has room to grow. That is an
   * address, which means nothing to another process and differs from one attempt to the next.
   */
  void forgetRoom(long rows, int count) {
    for (int column = keyCount; column < group.schema().size(); column++) {
      for (int row = 0; row < count && group.storage(column) == Storage.VIEW; row++) {
        long start = rows + (long) row * group.width();
        Raw.putLong(start + group.offset(column + 2), 0);
        Raw.putInt(start + group.offset(column + 3), 0);
      }
    }
  }

  /** Folds a batch of {@link #inputColumns} into the groups that some 32-bit numbers name. */
  public void update(Batch batch, long groups, States states) {
    for (Accumulator accumulator : accumulators) {
      accumulator.update(batch, groups, states);
    }
  }

  /** Like {@link #update}, when the numbers are all the same. */
  public void updateOne(Batch batch, long groups, States states) {
    for (Accumulator accumulator : accumulators) {
      accumulator.updateOne(batch, groups, states);
    }
  }

  /** Folds consecutive groups' rows, one after another, into the groups that the numbers name. */
  public void merge(long rows, int count, long groups, States states) {
    for (Accumulator accumulator : accumulators) {
      accumulator.merge(rows, count, groups, states);
    }
  }

  /** Writes a call's result for consecutive groups. Strings are not copied. */
  public void finish(int call, long rows, int count, Vector into) {
    finishers.get(call).write(rows, group.width(), count, into);
  }
}
