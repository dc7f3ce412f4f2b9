package dev.weir.expressions.function.aggregate;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.nested.ArrayOrder;
import dev.weir.expressions.function.nested.ArraySearches;
import dev.weir.expressions.relation.SortKey;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.List;

/** The aggregates that put a group's values in an order of their own. */
final class OrderedAggregates {
  private static final int MOST_BEST = 100_000;

  private OrderedAggregates() {}

  /** Of the values that are commonest, gives the least, or under WITHIN GROUP the first. */
  static Expression mode(Arguments arguments, Modifiers modifiers, Aggregator rows) {
    if (arguments.size() == 2) {
      var _ = modifiers.constant(arguments, arguments.condition(1), DataTypes.BooleanType);
    }
    if (modifiers.distinct() || arguments.type(0).holds(DataType.Kind.MAP)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "`mode` is not supported with DISTINCT, or of maps.");
    }
    Expression given = NestedKeys.of(arguments.get(0));
    if (given.type().kind() == DataType.Kind.FLOAT || given.type().kind() == DataType.Kind.DOUBLE) {
      // Both zeros are one value, which is shown with no sign.
      given = arguments.apply("+", given, Casts.cast(Literal.of(0), given.type()));
    }
    if (given.type().kind() == DataType.Kind.VOID) {
      return rows.aggregate(new Aggregation(Function.MIN, List.of(given), false, given.type()));
    }
    if (rows.moves()) {
      return arguments.apply(
          ArraySearches.LONGEST_RUN,
          arguments.apply(
              "sort_array",
              rows.collect(given, false).orElseThrow(),
              Literal.of(!modifiers.descending())));
    }
    Aggregator.Frequency frequency = rows.frequency(given);
    Expression value = frequency.value();
    Expression rank =
        arguments.apply(
            "struct",
            modifiers.descending() ? frequency.count() : arguments.apply("~", frequency.count()),
            value);
    return rows.aggregate(
        new Aggregation(
            modifiers.descending() ? Function.MAX_BY : Function.MIN_BY,
            List.of(value, Aggregates.when(arguments.apply("isnotnull", value), rank)),
            false,
            value.type()));
  }

  static Expression listagg(Arguments arguments, Modifiers modifiers, Aggregator rows) {
    int keys = modifiers.order().size();
    Arguments.checkCount(arguments.function(), arguments.size() - keys, 1, 2);
    DataType type = arguments.bytes(keys).type();
    Expression text = Casts.cast(arguments.bytes(keys), DataTypes.StringType);
    Expression separator =
        arguments.size() - keys == 1
            ? Literal.of("")
            : arguments.apply(
                "coalesce",
                Casts.cast(
                    modifiers.constants().apply(arguments.bytes(keys + 1)), DataTypes.StringType),
                Literal.of(""));
    if (modifiers.distinct()
        && !arguments.all().subList(0, keys).stream().allMatch(arguments.get(keys)::equals)) {
      throw arguments.mismatch("can, with DISTINCT, be ordered only by its own argument");
    }
    Expression all =
        keys == 0
            ? Aggregates.collectList(arguments, text, modifiers.distinct(), rows)
            : inOrder(
                arguments,
                text,
                arguments.apply("isnotnull", text),
                modifiers.order(),
                modifiers.distinct(),
                rows);
    return Casts.cast(
        unlessEmpty(arguments, all, arguments.apply("array_join", all, separator)), type);
  }

  /** Gives the values of the rows with the least keys, or the greatest. */
  static Expression best(
      Arguments arguments, Modifiers modifiers, boolean greatest, Aggregator rows) {
    int count = modifiers.integer(arguments, 2);
    if (count < 1 || count > MOST_BEST) {
      throw arguments.mismatch("takes from 1 to " + MOST_BEST + " values");
    }
    Expression all =
        inOrder(
            arguments,
            arguments.get(0),
            arguments.apply("isnotnull", arguments.get(1)),
            List.of(new SortKey(1, greatest, !greatest)),
            false,
            rows);
    return unlessEmpty(
        arguments, all, arguments.apply("slice", all, Literal.of(1), Literal.of(count)));
  }

  private static Expression unlessEmpty(Arguments arguments, Expression array, Expression result) {
    // The size is the same before any sort, which is then done once.
    Expression source = array;
    while (source instanceof Call step
        && step.arguments().getFirst().type().kind() == DataType.Kind.ARRAY) {
      source = step.arguments().getFirst();
    }
    return Aggregates.when(
        arguments.apply(">", arguments.apply("size", source), Literal.of(0)), result);
  }

  /**
   * Collects a value in the order of some of the arguments. It is wrapped in a struct for each key,
   * the last outermost, and each stable sort takes one off.
   */
  private static Expression inOrder(
      Arguments arguments,
      Expression value,
      Expression kept,
      List<SortKey> order,
      boolean distinct,
      Aggregator rows) {
    Expression element = value;
    for (SortKey key : order) {
      Expression given = NestedKeys.of(arguments.comparable().get(key.column()));
      boolean usualNulls = key.nullsFirst() != key.descending();
      element =
          arguments.apply(
              "struct",
              usualNulls
                  ? given
                  : arguments.apply("struct", arguments.apply("isnull", given), given),
              element);
    }
    Expression all = Aggregates.collect(arguments, Aggregates.when(kept, element), distinct, rows);
    for (SortKey key : order.reversed()) {
      all =
          key.descending()
              ? arguments.apply(
                  ArrayOrder.REVERSED,
                  arguments.apply(
                      ArrayOrder.BY_POSITION, arguments.apply(ArrayOrder.REVERSED, all)))
              : arguments.apply(ArrayOrder.BY_POSITION, all);
      all = arguments.apply(Builtin.FIELD.sqlName(), all, Literal.of("col2"));
    }
    return all;
  }
}
