package dev.weir.operators.aggregate.states;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.JavaAggregate;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.Storage;
import dev.weir.vectors.hash.DistinctSketch;
import dev.weir.vectors.rows.RowLayout;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that each group keeps, named by the plainest function that needs it.
 *
 * @param arguments columns of the input row
 */
public record State(
    AggregateCall.Function fold, List<Integer> arguments, @Nullable JavaAggregate code) {
  /** Returns the columns that it takes in a group's row. */
  public List<DataType> types(List<StructField> input) {
    List<DataType> types = arguments.stream().map(column -> input.get(column).dataType()).toList();
    return switch (fold) {
      case COUNT -> words(1);
      case JAVA -> words(1 + requireNonNull(code).stateWords());
      case SUM -> words(SumAccumulator.stateWords(Storage.of(types.getFirst())));
      case VAR_POP, CORR -> words(MomentsAccumulator.stateWords(types.size()));
      case KURTOSIS -> words(ShapeAccumulator.STATE_WORDS);
      case APPROX_COUNT_DISTINCT -> words(DistinctSketch.BYTES / 8);
      case COLLECT -> kept(new ArrayType(types.getFirst()));
      default -> types.stream().flatMap(type -> kept(type).stream()).toList();
    };
  }

  private static List<DataType> words(int count) {
    return Collections.nCopies(count, DataTypes.LongType);
  }

  /** Returns the columns of an {@link ExtremeAccumulator.Kept}. */
  private static List<DataType> kept(DataType type) {
    return Storage.of(type) == Storage.VIEW
        ? List.of(type, DataTypes.BooleanType, DataTypes.LongType, DataTypes.IntegerType)
        : List.of(type, DataTypes.BooleanType);
  }

  /** Returns its accumulator, given the first of its columns in the group's row. */
  public Accumulator accumulator(int first, RowLayout input, RowLayout group) {
    int argument = arguments.isEmpty() ? -1 : arguments.getFirst();
    int offset = group.offset(first);
    return switch (fold) {
      case COUNT -> new CountAccumulator(argument, offset);
      case JAVA ->
          new JavaAccumulator(
              requireNonNull(code),
              arguments,
              new StructType(arguments.stream().map(input.schema()::field).toList()),
              offset);
      case SUM -> new SumAccumulator(argument, offset, input.storage(argument));
      case VAR_POP -> new MomentsAccumulator(argument, -1, offset);
      case CORR -> new MomentsAccumulator(argument, arguments.getLast(), offset);
      case KURTOSIS -> new ShapeAccumulator(argument, offset);
      case APPROX_COUNT_DISTINCT -> new SketchAccumulator(argument, offset);
      case COLLECT ->
          new CollectAccumulator(
              argument,
              Member.of(input.schema().field(argument).dataType()),
              offset,
              group.offset(first + 1));
      case MIN, MAX -> new ExtremeAccumulator(kept(argument, first, group), null);
      case MIN_BY, MAX_BY -> {
        int second = first + kept(group.schema().field(first).dataType()).size();
        yield new ExtremeAccumulator(
            kept(arguments.getLast(), second, group), kept(argument, first, group));
      }
      default -> new BitsAccumulator(fold, argument, offset, input.storage(argument).width());
    };
  }

  private ExtremeAccumulator.Kept kept(int argument, int column, RowLayout group) {
    boolean greatest = fold == AggregateCall.Function.MAX || fold == AggregateCall.Function.MAX_BY;
    return new ExtremeAccumulator.Kept(
        argument,
        group.offset(column),
        group.offset(column + 1),
        new ExtremeAccumulator.Shape(group.storage(column), greatest));
  }
}
