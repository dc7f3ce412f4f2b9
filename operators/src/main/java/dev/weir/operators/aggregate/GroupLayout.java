package dev.weir.operators.aggregate;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How an aggregation's calls are computed: the row of a group, with its key and states, and the row
 * of an input that was not aggregated before being partitioned. Calls share the states that they
 * have in common, so a sum beside an average costs one addition. Immutable.
 */
final class GroupLayout {
  private enum Fold {
    COUNT,
    SUM,
    MIN,
    MAX
  }

  /** A state, and the column of the input row that it folds; -1 for a count of rows. */
  private record State(Fold fold, int argument) {}

  private final List<Integer> inputColumns;
  private final List<StructField> inputFields = new ArrayList<>();
  private final List<StructField> groupFields;
  private final Map<State, Integer> firstColumns = new LinkedHashMap<>();
  private final int keyCount;

  final RowLayout input;
  final RowLayout group;
  final List<Accumulator> accumulators = new ArrayList<>();
  final List<Finisher> finishers = new ArrayList<>();
  final List<DataType> resultTypes = new ArrayList<>();

  GroupLayout(StructType schema, List<Integer> keys, List<AggregateCall> calls) {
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
    for (Function<RowLayout, Finisher> finisher : pending) {
      finishers.add(finisher.apply(group));
    }
    for (Map.Entry<State, Integer> state : firstColumns.entrySet()) {
      accumulators.add(accumulator(state.getKey(), state.getValue(), input, group));
    }
  }

  /** Returns which column of the operator's input each column of an input row is. */
  int[] inputColumns() {
    return inputColumns.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Adds the states that a call needs, and returns how to finish it once they are laid out. */
  private Function<RowLayout, Finisher> plan(AggregateCall call, StructType schema) {
    int column = call.arguments().isEmpty() ? -1 : call.arguments().getFirst();
    boolean nullable = column >= 0 && schema.field(column).nullable();
    return switch (call.function()) {
      case COUNT -> {
        int count = state(Fold.COUNT, nullable ? column : -1, schema);
        yield layout -> Finisher.count(layout.offset(count));
      }
      case SUM, AVG -> {
        int sum = state(Fold.SUM, column, schema);
        boolean counted =
            nullable || keyCount == 0 || call.function() == AggregateCall.Function.AVG;
        int count = counted ? state(Fold.COUNT, nullable ? column : -1, schema) : -1;
        DataType type = schema.field(column).dataType();
        yield layout ->
            new SumFinisher(call, type, layout.offset(sum), counted ? layout.offset(count) : -1);
      }
      case MIN, MAX -> {
        Fold fold = call.function() == AggregateCall.Function.MIN ? Fold.MIN : Fold.MAX;
        int value = state(fold, column, schema);
        yield layout -> Finisher.extreme(layout.offset(value), layout.offset(value + 1));
      }
    };
  }

  /** Returns the first of a state's columns in the group's row, adding them if they are new. */
  private int state(Fold fold, int column, StructType schema) {
    if (column >= 0 && inputColumns.lastIndexOf(column) < keyCount) {
      inputColumns.add(column);
      inputFields.add(schema.field(column));
    }
    State state = new State(fold, inputColumns.lastIndexOf(column));
    Integer known = firstColumns.putIfAbsent(state, groupFields.size());
    if (known != null) {
      return known;
    }
    int first = groupFields.size();
    for (DataType type :
        stateTypes(fold, column < 0 ? DataTypes.NullType : schema.field(column).dataType())) {
      groupFields.add(new StructField("state", type, false));
    }
    return first;
  }

  private static List<DataType> stateTypes(Fold fold, DataType argument) {
    Storage storage = Storage.of(argument);
    return switch (fold) {
      case COUNT -> List.of(DataTypes.LongType);
      case SUM -> Collections.nCopies(SumAccumulator.stateWords(storage), DataTypes.LongType);
      case MIN, MAX ->
          storage == Storage.VIEW
              ? List.of(argument, DataTypes.BooleanType, DataTypes.LongType, DataTypes.IntegerType)
              : List.of(argument, DataTypes.BooleanType);
    };
  }

  private static Accumulator accumulator(State state, int first, RowLayout input, RowLayout group) {
    int argument = state.argument();
    int offset = group.offset(first);
    return switch (state.fold()) {
      case COUNT -> new CountAccumulator(argument, offset);
      case SUM -> new SumAccumulator(argument, offset, input.storage(argument));
      case MIN, MAX ->
          new ExtremeAccumulator(
              argument,
              offset,
              group.offset(first + 1),
              new ExtremeAccumulator.Shape(input.storage(argument), state.fold() == Fold.MAX));
    };
  }
}
