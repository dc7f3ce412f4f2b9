package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.function.Definition.ANY;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;
import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.LambdaVariable;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.lambda.ComparatorSort;
import dev.weir.expressions.function.lambda.Filter;
import dev.weir.expressions.function.lambda.Fold;
import dev.weir.expressions.function.lambda.PerRow;
import dev.weir.expressions.function.lambda.Quantifier;
import dev.weir.expressions.function.lambda.Transform;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The functions that take lambdas. Those of maps, and of two arrays, are written as the others over
 * an array of structs.
 */
public final class HigherOrder {

  /** The level of a lambda that nobody wrote, whose parameters no written expression reads. */
  private static final int OWN = -1;

  private static final String SORT = "sort with comparator";

  private interface Resolver {
    Expression resolve(Arguments values, List<Lambda> lambdas);
  }

  /** A function that takes some values, and then some lambdas. */
  private record Entry(int values, int leastLambdas, int mostLambdas, Resolver resolver) {}

  private static final Map<String, Entry> DEFINED =
      Map.ofEntries(
          Map.entry(
              "transform",
              new Entry(
                  1,
                  1,
                  1,
                  (all, lambdas) ->
                      transform(NestedTypes.array(all), onElements(all, lambdas, 2, false)))),
          Map.entry(
              "filter",
              new Entry(
                  1,
                  1,
                  1,
                  (all, lambdas) ->
                      Call.of(
                          Builtin.FILTER,
                          List.of(NestedTypes.array(all), onElements(all, lambdas, 2, true)),
                          NestedTypes.array(all).type()))),
          Map.entry("exists", new Entry(1, 1, 1, HigherOrder::quantified)),
          Map.entry("forall", new Entry(1, 1, 1, HigherOrder::quantified)),
          Map.entry("aggregate", new Entry(2, 1, 2, HigherOrder::aggregate)),
          Map.entry("reduce", new Entry(2, 1, 2, HigherOrder::aggregate)),
          Map.entry("array_sort", new Entry(1, 0, 1, HigherOrder::sort)),
          Map.entry("zip_with", new Entry(2, 1, 1, HigherOrder::zipWith)),
          Map.entry("map_filter", new Entry(1, 1, 1, HigherOrder::filterMap)),
          Map.entry("transform_keys", new Entry(1, 1, 1, HigherOrder::transformKeys)),
          Map.entry(
              "transform_values",
              new Entry(1, 1, 1, (all, lambdas) -> withValues(all, entries(all), lambdas))),
          Map.entry("map_zip_with", new Entry(2, 1, 1, HigherOrder::zipMaps)));

  private HigherOrder() {}

  public static List<Definition> functions() {
    Map<ScalarFunction, Definition.Compiler> compilers =
        Map.of(
            Builtin.TRANSFORM,
            Transform::new,
            Builtin.FILTER,
            Filter::new,
            Builtin.EXISTS,
            Quantifier::new,
            Builtin.FOR_ALL,
            Quantifier::new,
            Builtin.AGGREGATE,
            Fold::new,
            function(SORT, NULL_IF_FIRST, MAY_FAIL),
            ComparatorSort::new,
            PerRow.FUNCTION,
            PerRow::new);
    List<Definition> all = new ArrayList<>();
    compilers.forEach((function, compiler) ->
        all.add(new Definition(function, 0, ANY, HigherOrder::withoutLambdas, compiler)));
    DEFINED.keySet().stream()
        .filter(name ->
            compilers.keySet().stream().noneMatch(function -> function.sqlName().equals(name)))
        .forEach(name -> all.add(rewrite(name, 0, ANY, HigherOrder::withoutLambdas)));
    return all;
  }

  /** Returns how many arguments come before a function's lambdas, if it takes any. */
  public static OptionalInt valueCount(String name) {
    Entry entry = DEFINED.get(name);
    return entry == null ? OptionalInt.empty() : OptionalInt.of(entry.values);
  }

  public static Expression resolve(Arguments values, List<Lambda> lambdas) {
    Entry entry = requireNonNull(DEFINED.get(values.function()));
    Arguments.checkCount(
        values.function(),
        values.size() + lambdas.size(),
        entry.values + entry.leastLambdas,
        entry.values + entry.mostLambdas);
    return entry.resolver.resolve(values, lambdas);
  }

  /** As in Spark, a plain value may stand for a lambda that gives it. */
  public static Lambda constant(Expression value) {
    return new Lambda() {
      @Override
      public int level() {
        return OWN;
      }

      @Override
      public List<String> parameters() {
        return List.of();
      }

      @Override
      public Expression body(List<Expression> values) {
        return value;
      }
    };
  }

  private static Expression withoutLambdas(Arguments given) {
    if (!DEFINED.containsKey(given.function())) {
      throw new WeirException(
          ErrorCode.UNKNOWN_FUNCTION, "There is no function `" + given.function() + "`.");
    }
    int values = Math.min(given.size(), valueCount(given.function()).orElseThrow());
    return resolve(
        given.with(given.function(), given.all().subList(0, values)),
        given.all().stream().skip(values).map(HigherOrder::constant).toList());
  }

  /** Returns a lambda of some parameters, whose body is made from them. */
  private static Call lambda(
      int level,
      List<String> names,
      List<DataType> types,
      Function<List<Expression>, Expression> body) {
    List<Expression> parts = new ArrayList<>();
    for (DataType type : types) {
      parts.add(
          new LambdaVariable(
              level,
              parts.size(),
              parts.size() < names.size() ? names.get(parts.size()) : "_",
              type));
    }
    parts.addFirst(body.apply(List.copyOf(parts)));
    return Call.of(Builtin.LAMBDA, parts, parts.getFirst().type());
  }

  /** Resolves a written body, which may leave out some last parameters. */
  private static Expression apply(
      Arguments call, Lambda written, int least, List<Expression> values) {
    int given = written.parameters().size();
    if (given > values.size() || (given > 0 && given < least)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "This lambda of `%s` takes %s parameter%s, not %d."
              .formatted(
                  call.function(),
                  least == values.size() ? "" + least : least + " or " + values.size(),
                  values.size() == 1 ? "" : "s",
                  given));
    }
    return written.body(values.subList(0, given));
  }

  private static Expression condition(Arguments call, Expression body) {
    return call.with(call.function(), List.of(body)).condition(0);
  }

  private static Call onElements(Arguments values, List<Lambda> lambdas, int most, boolean tests) {
    Lambda written = lambdas.getFirst();
    return lambda(
        written.level(),
        written.parameters(),
        List.of(NestedTypes.first(NestedTypes.array(values)), DataTypes.IntegerType),
        parameters -> {
          Expression body = apply(values, written, 1, parameters.subList(0, most));
          return tests ? condition(values, body) : body;
        });
  }

  /**
   * Returns a lambda of each struct in an array, for a written one that takes the struct's fields.
   *
   * @param around makes the body of the struct and the written body
   */
  private static Call onFields(
      Arguments call, Expression structs, Lambda written, BinaryOperator<Expression> around) {
    DataType struct = NestedTypes.first(structs);
    return lambda(
        written.level(),
        List.of("entry"),
        List.of(struct, DataTypes.IntegerType),
        parameters -> {
          List<Expression> fields =
              IntStream.range(0, struct.memberTypes().size())
                  .mapToObj(at -> NestedAccess.field(parameters.getFirst(), at))
                  .toList();
          return around.apply(parameters.getFirst(), apply(call, written, fields.size(), fields));
        });
  }

  private static Expression transform(Expression array, Call lambda) {
    return Call.of(
        Builtin.TRANSFORM,
        List.of(array, lambda),
        NestedTypes.checked(new ArrayType(lambda.type())));
  }

  static Expression transform(Expression array, UnaryOperator<Expression> body) {
    return transform(
        array,
        lambda(
            OWN,
            List.of("element"),
            List.of(NestedTypes.first(array), DataTypes.IntegerType),
            parameters -> body.apply(parameters.getFirst())));
  }

  private static Expression quantified(Arguments values, List<Lambda> lambdas) {
    return values.call(
        DataTypes.BooleanType, NestedTypes.array(values), onElements(values, lambdas, 1, true));
  }

  private static Expression aggregate(Arguments values, List<Lambda> lambdas) {
    Expression array = NestedTypes.array(values);
    DataType state = values.type(1);
    Lambda written = lambdas.getFirst();
    Call merge =
        lambda(
            written.level(),
            written.parameters(),
            List.of(state, NestedTypes.first(array)),
            parameters -> {
              Expression next = apply(values, written, 2, parameters);
              DataType common = Coercion.common(state, next.type());
              if (common == null || !common.simpleString().equals(state.simpleString())) {
                throw new WeirException(
                    ErrorCode.TYPE_MISMATCH,
                    "`%s` starts from a value of type %s, but its lambda gives %s. Cast one to the other."
                        .formatted(values.function(), state, next.type()));
              }
              return Casts.cast(next, state);
            });
    Lambda last = lambdas.getLast();
    Call finish =
        lambdas.size() == 1
            ? lambda(OWN, List.of("state"), List.of(state), List::getFirst)
            : lambda(
                last.level(),
                last.parameters(),
                List.of(state),
                parameters -> apply(values, last, 1, parameters));
    return Call.of(Builtin.AGGREGATE, List.of(array, values.get(1), merge, finish), finish.type());
  }

  private static Expression sort(Arguments values, List<Lambda> lambdas) {
    Expression array = NestedTypes.array(values);
    if (lambdas.isEmpty()) {
      return values.comparable().apply(ArrayOrder.NULLS_LAST, array);
    }
    Lambda written = lambdas.getFirst();
    Call comparator =
        lambda(
            written.level(),
            written.parameters(),
            List.of(NestedTypes.first(array), NestedTypes.first(array)),
            parameters -> {
              Expression order = apply(values, written, 2, parameters);
              if (!order.type().kind().isIntegral()) {
                throw values.mismatch(
                    "needs a comparator that gives an integer, not " + order.type());
              }
              return order;
            });
    return values.with(SORT, values.all()).call(array.type(), array, comparator);
  }

  private static Expression zipWith(Arguments values, List<Lambda> lambdas) {
    Expression pairs =
        ArrayEdits.zip(
            values,
            List.of(NestedTypes.array(values, 0), NestedTypes.array(values, 1)),
            List.of("left", "right"));
    return transform(pairs, onFields(values, pairs, lambdas.getFirst(), (_, body) -> body));
  }

  private static Expression entries(Arguments values) {
    return values.apply("map_entries", NestedTypes.map(values, 0));
  }

  private static Expression filterMap(Arguments values, List<Lambda> lambdas) {
    Expression entries = entries(values);
    Call test = onFields(values, entries, lambdas.getFirst(), (_, body) -> condition(values, body));
    return values.apply(
        Maps.OF_OWN_ENTRIES, Call.of(Builtin.FILTER, List.of(entries, test), entries.type()));
  }

  private static Expression transformKeys(Arguments values, List<Lambda> lambdas) {
    Expression entries = entries(values);
    return values.apply(
        "map_from_entries",
        transform(
            entries,
            onFields(
                values,
                entries,
                lambdas.getFirst(),
                (entry, key) -> entry(key, NestedAccess.field(entry, 1)))));
  }

  private static Expression withValues(Arguments values, Expression entries, List<Lambda> lambdas) {
    return values.apply(
        Maps.OF_OWN_ENTRIES,
        transform(
            entries,
            onFields(
                values,
                entries,
                lambdas.getFirst(),
                (entry, value) -> entry(NestedAccess.field(entry, 0), value))));
  }

  private static Expression entry(Expression key, Expression value) {
    return NestedMaking.struct(List.of(key, value), at -> at == 0 ? "key" : "value");
  }

  private static Expression zipMaps(Arguments values, List<Lambda> lambdas) {
    List<Expression> maps = List.of(NestedTypes.map(values, 0), NestedTypes.map(values, 1));
    DataType key =
        Coercion.common(NestedTypes.first(maps.getFirst()), NestedTypes.first(maps.getLast()));
    if (key == null) {
      throw values.mismatch("needs maps whose keys are of like types");
    }
    Expression entries =
        values.apply(
            Maps.ALIGNED,
            maps.stream()
                .map(map -> Casts.cast(map, new MapType(key, map.type().memberTypes().getLast())))
                .toList());
    return withValues(values, entries, lambdas);
  }
}
