package dev.weir.expressions.window;

import dev.weir.expressions.Expression;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A window function of expressions, as a logical plan holds it.
 *
 * @param call the function, whose columns are positions among the arguments
 */
public record Windowing(
    WindowCall call, List<Expression> arguments, DataType type, boolean nullable) {
  public static Windowing ranking(WindowCall.Ranking.Kind kind, int tiles) {
    boolean fraction =
        kind == WindowCall.Ranking.Kind.PERCENT_RANK || kind == WindowCall.Ranking.Kind.CUME_DIST;
    DataType whole =
        kind == WindowCall.Ranking.Kind.ROWS_SO_FAR ? DataTypes.LongType : DataTypes.IntegerType;
    String sql = kind.name().toLowerCase(Locale.ROOT) + "(" + (tiles > 0 ? tiles : "") + ")";
    return new Windowing(
        new WindowCall.Ranking(kind, tiles, sql),
        List.of(),
        fraction ? DataTypes.DoubleType : whole,
        false);
  }

  /**
   * Aggregates a frame.
   *
   * @param operands the values that the operator is given for the call
   * @param bounds the values that the frame's bounds refer to, by position
   */
  public static Windowing aggregate(
      Aggregation call, List<Expression> operands, WindowFrame frame, List<Expression> bounds) {
    List<Expression> arguments = new ArrayList<>(bounds);
    arguments.addAll(operands);
    List<Integer> positions = IntStream.range(bounds.size(), arguments.size()).boxed().toList();
    String sql = SqlText.shorten(call.sql());
    return new Windowing(
        new WindowCall.Aggregate(call.bind(positions), frame, sql),
        arguments,
        call.type(),
        call.nullable());
  }

  /** Picks a value of a frame, counting from 1, or back from -1. */
  public static Windowing nth(
      Expression value,
      long position,
      boolean ignoreNulls,
      WindowFrame frame,
      List<Expression> bounds) {
    List<Expression> arguments = new ArrayList<>(bounds);
    arguments.add(value);
    String sql = SqlText.shorten("nth_value(" + value.sql() + ", " + position + ")");
    return new Windowing(
        new WindowCall.Nth(bounds.size(), position, frame, ignoreNulls, sql),
        arguments,
        value.type(),
        true);
  }

  /** Gathers the values of a frame into an array. */
  public static Windowing collect(
      Expression value, boolean distinct, WindowFrame frame, List<Expression> bounds) {
    List<Expression> arguments = new ArrayList<>(bounds);
    arguments.add(value);
    String sql = SqlText.shorten((distinct ? "collect_set(" : "collect_list(") + value.sql() + ")");
    return new Windowing(
        new WindowCall.Collect(bounds.size(), distinct, frame, sql),
        arguments,
        Member.of(new ArrayType(value.type())).type,
        false);
  }

  /** Takes a percentile of a frame that moves. */
  public static Windowing quantile(
      Expression value, Aggregator.Quantile wanted, WindowFrame frame, List<Expression> bounds) {
    List<Expression> arguments = new ArrayList<>(bounds);
    arguments.add(value);
    String sql = SqlText.shorten("percentile(" + value.sql() + ", " + wanted.fraction() + ")");
    return new Windowing(
        new WindowCall.Quantile(
            bounds.size(),
            wanted.fraction(),
            wanted.interpolates(),
            wanted.descending(),
            frame,
            sql),
        arguments,
        value.type(),
        true);
  }

  public Windowing withArguments(List<Expression> others) {
    return new Windowing(call, others, type, nullable);
  }

  /** Returns the function on the input columns that hold the arguments. */
  public WindowCall bind(List<Integer> columns) {
    return switch (call) {
      case WindowCall.Ranking _ -> call;
      case WindowCall.Offset(
              int column,
              long offset,
              int fallback,
              boolean ignoreNulls,
              String sql) ->
          new WindowCall.Offset(
              columns.get(column),
              offset,
              fallback < 0 ? fallback : columns.get(fallback),
              ignoreNulls,
              sql);
      case WindowCall.Nth(
              int column,
              long position,
              WindowFrame frame,
              boolean ignoreNulls,
              String sql) ->
          new WindowCall.Nth(columns.get(column), position, bind(frame, columns), ignoreNulls, sql);
      case WindowCall.Collect(int column, boolean distinct, WindowFrame frame, String sql) ->
          new WindowCall.Collect(columns.get(column), distinct, bind(frame, columns), sql);
      case WindowCall.Quantile of ->
          new WindowCall.Quantile(
              columns.get(of.column()),
              of.fraction(),
              of.interpolates(),
              of.descending(),
              bind(of.frame(), columns),
              of.sql());
      case WindowCall.Aggregate(AggregateCall of, WindowFrame frame, String sql) ->
          new WindowCall.Aggregate(
              of.withArguments(of.arguments().stream().map(columns::get).toList()),
              bind(frame, columns),
              sql);
    };
  }

  private static WindowFrame bind(WindowFrame frame, List<Integer> columns) {
    UnaryOperator<WindowFrame.Bound> bound =
        end ->
            end instanceof WindowFrame.Value(int column)
                ? new WindowFrame.Value(columns.get(column))
                : end;
    return new WindowFrame(bound.apply(frame.start()), bound.apply(frame.end()));
  }
}
