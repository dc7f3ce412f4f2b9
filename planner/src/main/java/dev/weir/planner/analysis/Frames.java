package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.function.time.Intervals;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.RowOrder;
import dev.weir.planner.scope.Deferred;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Over;
import dev.weir.planner.syntax.Over.Edge;
import dev.weir.planner.syntax.Over.Side;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.IntervalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The frames of a resolved window.
 *
 * @param bounds the values that the frame's bounds refer to
 * @param filter which of a frame's rows an aggregate sees
 */
record Frames(
    Deferred deferred,
    List<Expression> partition,
    List<LogicalPlan.Order> order,
    WindowFrame frame,
    List<Expression> bounds,
    Expression filter)
    implements Aggregator {
  static Frames of(Over spec, TermResolver resolver, Expression filter, Position position) {
    Deferred deferred = resolver.clause().deferred();
    List<Expression> partition =
        spec.partition().stream().map(resolver::resolve).map(deferred::stable).toList();
    List<LogicalPlan.Order> order =
        LogicalPlan.Order.map(
            spec.order().stream().map(resolver::order).toList(), deferred::stable);
    Over.Extent extent = spec.frameOrDefault();
    if (extent.start().equals(Edge.LAST) || extent.end().equals(Edge.FIRST)) {
      throw position.error(
          ErrorCode.INVALID_QUERY, "A frame cannot start after its partition, or end before it.");
    }
    Edges edges = new Edges(spec, order, resolver, new ArrayList<>(), position);
    WindowFrame frame =
        new WindowFrame(
            edges.bound(extent.start(), extent.rows()), edges.bound(extent.end(), extent.rows()));
    return new Frames(deferred, partition, order, frame, List.copyOf(edges.bounds()), filter);
  }

  ColumnRef column(Windowing call) {
    return deferred.window(partition, order, call);
  }

  /**
   * Adds a call that sees the order of its rows, which is the input's unless the window has one.
   */
  private ColumnRef orderedColumn(Windowing call) {
    return order.isEmpty()
        ? deferred.window(partition, List.of(RowOrder.by(deferred.position())), call)
        : column(call);
  }

  @Override
  public Optional<Expression> position() {
    return Optional.empty();
  }

  @Override
  public Expression aggregate(Aggregation call) {
    Aggregation filtered = Aggregates.where(call, filter);
    Windowing windowing =
        Windowing.aggregate(
            filtered, Aggregates.operands(filtered, UnaryOperator.identity()), frame, bounds);
    return frame.equals(WindowFrame.WHOLE_PARTITION) ? column(windowing) : orderedColumn(windowing);
  }

  @Override
  public Optional<Expression> collect(Expression value, boolean distinct) {
    return Optional.of(
        orderedColumn(Windowing.collect(Aggregates.when(filter, value), distinct, frame, bounds)));
  }

  @Override
  public Expression end(Expression value, boolean last, boolean ignoreNulls) {
    if (!ignoreNulls && !filter.equals(Literal.TRUE)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "FILTER on first() and last() over a window needs IGNORE NULLS.");
    }
    return orderedColumn(
        Windowing.nth(Aggregates.when(filter, value), last ? -1 : 1, ignoreNulls, frame, bounds));
  }

  @Override
  public Place place(
      Expression value, boolean descending, boolean distinct, @Nullable Expression weight) {
    return deferred.place(partition, Aggregates.when(filter, value), descending, distinct, weight);
  }

  @Override
  public Frequency frequency(Expression value) {
    return deferred.frequency(partition, Aggregates.when(filter, value));
  }

  @Override
  public boolean moves() {
    return !frame.equals(WindowFrame.WHOLE_PARTITION);
  }

  @Override
  public Expression quantile(Expression value, Quantile wanted) {
    return orderedColumn(Windowing.quantile(Aggregates.when(filter, value), wanted, frame, bounds));
  }

  private record Edges(
      Over spec,
      List<LogicalPlan.Order> order,
      TermResolver resolver,
      List<Expression> bounds,
      Position position) {
    WindowFrame.Bound bound(Edge edge, boolean rows) {
      Term offset = edge.offset();
      if (offset == null && edge.side() != Side.CURRENT) {
        return new WindowFrame.Unbounded();
      }
      if (rows) {
        long count =
            offset == null ? 0 : resolver.integer(offset, Integer.MIN_VALUE, Integer.MAX_VALUE);
        return new WindowFrame.Rows(edge.side() == Side.PRECEDING ? -count : count);
      }
      if (order.isEmpty() || (offset != null && order.size() > 1)) {
        throw position.error(
            ErrorCode.INVALID_QUERY,
            "A RANGE frame needs an ORDER BY, and with an offset, one of just one key.");
      }
      if (offset == null) {
        return new WindowFrame.Peers();
      }
      bounds.add(
          moved(
              offset,
              (edge.side() == Side.PRECEDING) == order.getFirst().descending() ? "+" : "-"));
      return new WindowFrame.Value(bounds.size() - 1);
    }

    /** Returns the order's key, moved by an offset. */
    private Expression moved(Term offset, String operator) {
      Expression key = order.getFirst().value();
      DataType type = key.type();
      Expression moved;
      if (type.kind().isNumeric()) {
        Expression given = resolver.resolve(offset);
        if (!given.type().equals(type)) {
          resolver.analyzer().notes().put(offset, Labels.CONVERTED);
        }
        Literal distance =
            resolver.constant(position.locate(() -> Casts.cast(given, type)), offset.position());
        if (distance.value() == null) {
          throw offset
              .position()
              .error(ErrorCode.INVALID_QUERY, "The offset of a frame cannot be null.");
        }
        moved = Functions.call(operator, key, distance);
      } else {
        moved =
            resolver.resolve(
                new Term.Apply(
                    operator, List.of(spec.order().getFirst().term(), offset), position));
      }
      if (type instanceof IntervalType && moved.type().kind() == type.kind()) {
        // A bound may be finer than the key's fields, and a cast would round it.
        moved = Intervals.of(Intervals.count(moved), type);
      }
      boolean fixed =
          Plans.ids(List.of(key)).containsAll(Plans.ids(List.of(moved)))
              && !Expressions.isVolatile(moved);
      if (!fixed || (!type.kind().isNumeric() && !moved.type().equals(type))) {
        throw position.error(
            ErrorCode.TYPE_MISMATCH,
            "A RANGE frame on "
                + type
                + " cannot have the offset `"
                + SqlText.shorten(Labels.of(offset))
                + "`.");
      }
      return Casts.cast(moved, type);
    }
  }
}
