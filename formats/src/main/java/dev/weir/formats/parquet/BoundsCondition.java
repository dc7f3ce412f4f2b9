package dev.weir.formats.parquet;

import dev.weir.core.FieldNames;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites filters over rows as one condition over what is known of a row group or page, which is
 * false only if no row can pass. What is not known is null there, so that the condition is too.
 */
final class BoundsCondition {
  /** What is known of a column. Fact {@code f} of column {@code c} is column {@code 4c + f}. */
  static final int LEAST = 0;

  static final int GREATEST = 1;
  static final int HAS_NULL = 2;
  static final int HAS_VALUE = 3;
  static final int FACTS = 4;

  /** A larger filter would cost more to compile again than it is likely to save. */
  private static final int LARGEST_FILTER = 256;

  private BoundsCondition() {}

  static Expression of(List<Expression> filters) {
    return Expressions.and(
        Stream.concat(
                Stream.of(Literal.TRUE),
                filters.stream()
                    .filter(filter -> Expressions.size(filter) <= LARGEST_FILTER)
                    .limit(LARGEST_FILTER)
                    .map(BoundsCondition::mayPass))
            .toList());
  }

  /** Returns the columns of the scan whose facts a condition reads. */
  static BitSet columns(Expression condition) {
    BitSet columns = new BitSet();
    Expressions.columns(condition).stream().forEach(fact -> columns.set(fact / FACTS));
    return columns;
  }

  private static Expression mayPass(Expression filter) {
    if (!(filter instanceof Call call) || call.arguments().isEmpty()) {
      return Literal.TRUE;
    }
    List<Expression> arguments = call.arguments();
    Expression first = arguments.getFirst();
    return switch (call.function()) {
      case Builtin.AND ->
          Expressions.and(arguments.stream().map(BoundsCondition::mayPass).toList());
      case Builtin.OR -> Expressions.or(arguments.stream().map(BoundsCondition::mayPass).toList());
      case Builtin.IS_NULL ->
          first instanceof ColumnRef column ? flag(column, HAS_NULL) : Literal.TRUE;
      case Builtin.IS_NOT_NULL ->
          first instanceof ColumnRef column ? flag(column, HAS_VALUE) : Literal.TRUE;
      case Builtin.IN ->
          Expressions.or(arguments.stream().skip(1).map(value -> equal(first, value)).toList());
      case Builtin.EQUAL -> equal(first, call.argument(1));
      case Builtin.LESS, Builtin.LESS_OR_EQUAL ->
          below((Builtin) call.function(), first, call.argument(1));
      case Builtin.GREATER -> below(Builtin.LESS, call.argument(1), first);
      case Builtin.GREATER_OR_EQUAL -> below(Builtin.LESS_OR_EQUAL, call.argument(1), first);
      default -> Literal.TRUE;
    };
  }

  private static Expression equal(Expression left, Expression right) {
    return Expressions.and(
        List.of(
            below(Builtin.LESS_OR_EQUAL, left, right), below(Builtin.LESS_OR_EQUAL, right, left)));
  }

  private static Expression below(Builtin operator, Expression low, Expression high) {
    Expression least = bound(low, LEAST);
    Expression greatest = bound(high, GREATEST);
    return least == null || greatest == null
        ? Literal.TRUE
        : Functions.call(operator, least, greatest);
  }

  /** Returns the least or greatest value of an expression that keeps a column's order, or null. */
  private static @Nullable Expression bound(Expression value, int fact) {
    return switch (value) {
      case Literal literal -> literal;
      case ColumnRef column -> fact(column, fact, column.type());
      case Call cast
          when cast.is(Builtin.CAST)
              && cast.effect() == Effect.PURE
              && cast.type().kind().isNumeric()
              && cast.argument(0) instanceof ColumnRef column
              && column.type().kind().isNumeric() ->
          cast.withArguments(List.of(fact(column, fact, column.type())));
      default -> null;
    };
  }

  private static Expression flag(ColumnRef column, int fact) {
    return fact(column, fact, DataTypes.BooleanType);
  }

  private static Expression fact(ColumnRef column, int fact, DataType type) {
    return new ColumnRef(FACTS * column.index() + fact, column.name(), type, true);
  }

  /**
   * What a scan's filters ask of statistics. A field of structs that they test counts as one more
   * column, after the scan's own.
   *
   * @param columns the scan's columns, and then those fields
   * @param paths for each, the place of its column in the scan and the names that lead to it
   * @param mayPass a {@link BoundsCondition} on them
   */
  record Pruning(StructType columns, List<Path> paths, Expression mayPass) implements Serializable {
    record Path(int place, List<String> names) implements Serializable {}

    static Pruning of(StructType scanned, List<Expression> filters) {
      List<StructField> columns = new ArrayList<>(scanned.fields());
      List<Path> paths =
          new ArrayList<>(
              IntStream.range(0, scanned.size())
                  .mapToObj(place -> new Path(place, List.of()))
                  .toList());
      List<Expression> flat =
          filters.stream().map(filter -> flatten(filter, columns, paths)).toList();
      return new Pruning(new StructType(columns), paths, BoundsCondition.of(flat));
    }

    private static Expression flatten(
        Expression value, List<StructField> columns, List<Path> paths) {
      // Writers differ on whether a null struct counts among its fields' nulls.
      if (!(value instanceof Call call) || call.is(Builtin.IS_NULL)) {
        return value;
      }
      List<String> names = new ArrayList<>();
      Expression whole = call;
      while (whole instanceof Call field
          && field.is(Builtin.FIELD)
          && field.argument(0).type() instanceof StructType) {
        names.addFirst(((Literal) field.argument(1)).label());
        whole = field.argument(0);
      }
      if (!(whole instanceof ColumnRef column) || call.type().kind().isNested()) {
        return Expressions.mapArguments(call, argument -> flatten(argument, columns, paths));
      }
      Path path = new Path(column.index(), names);
      if (!paths.contains(path)) {
        paths.add(path);
        columns.add(new StructField(call.sql(), call.type(), true));
      }
      return new ColumnRef(paths.indexOf(path), call.sql(), call.type(), true);
    }

    /** Returns those of its columns whose statistics matter. */
    int[] filtered() {
      return BoundsCondition.columns(mayPass).stream().toArray();
    }

    /** Returns a file's stored column for one of them, if it has one that is within no list. */
    Footer.@Nullable Column stored(int column, Footer footer) {
      Path path = paths.get(column);
      Node node = footer.column(columns.field(path.place).name());
      for (String name : path.names) {
        if (node == null || !(node.type() instanceof StructType struct)) {
          return null;
        }
        List<String> own = List.of(struct.fieldNames());
        node = FieldNames.find(own, name).map(own::indexOf).map(node.members()::get).orElse(null);
      }
      return node == null || node.type().kind() == DataType.Kind.VOID ? null : node.leaf();
    }
  }
}
