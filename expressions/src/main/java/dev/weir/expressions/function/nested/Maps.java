package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.ANY;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.nested.ListLoop.Gives;
import dev.weir.expressions.function.nested.ListLoop.Work;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.MemberWise;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.OneColumn;
import java.util.List;
import java.util.stream.IntStream;

/** The functions that make maps of other nested values, and take them apart. */
public final class Maps {
  /** Makes a map of an array of entries whose keys are those of some map, and so need no check. */
  static final String OF_OWN_ENTRIES = "map of own entries";

  /**
   * Takes two maps with keys of one type, and gives a struct for each key, of it and both its
   * values.
   */
  static final String ALIGNED = "aligned entries";

  private Maps() {}

  public static List<Definition> functions() {
    return List.of(
        half("map_keys", 0),
        half("map_values", 1),
        rewrite(
            "map_contains_key",
            2,
            2,
            all -> all.apply("array_contains", all.apply("map_keys", all.get(0)), all.get(1))),
        new Definition(
            function("map_entries", STRICT, PURE),
            1,
            1,
            all ->
                all.call(
                    NestedTypes.checked(
                        new ArrayType(
                            NestedTypes.struct(
                                List.of("key", "value"),
                                NestedTypes.map(all, 0).type().memberTypes()))),
                    NestedTypes.map(all, 0)),
            Maps::compileEntries),
        new Definition(
            function("map_from_entries", MAY_BE_NULL, MAY_FAIL),
            1,
            1,
            Maps::ofEntries,
            (call, context) -> checked(call, compileOfEntries(call, context), context)),
        new Definition(
            function(OF_OWN_ENTRIES, MAY_BE_NULL, PURE),
            1,
            1,
            Maps::ofEntries,
            Maps::compileOfEntries),
        new Definition(
            function("map_from_arrays", STRICT, MAY_FAIL),
            2,
            2,
            Maps::ofArrays,
            (call, context) -> checked(call, new Zip(call, context), context)),
        new Definition(
            function("map_concat", STRICT, MAY_FAIL),
            0,
            ANY,
            Maps::concat,
            (call, context) -> checked(call, Concatenation.compile(call, context), context)),
        new Definition(function(ALIGNED, STRICT, PURE), 2, 2, Maps::aligned, AlignedEntries::new),
        Signature.of(
                new MapType(Signature.STRING, Signature.STRING),
                "str_to_map",
                Signature.STRING,
                Signature.STRING,
                Signature.STRING)
            .orElse(",", ":")
            .means(Maps::ofText));
  }

  static DataType type(Arguments arguments, DataType key, DataType value) {
    if (key.holds(DataType.Kind.MAP)) {
      throw arguments.mismatch("cannot compare maps");
    }
    return NestedTypes.checked(new MapType(key, value));
  }

  private static Definition half(String name, int kept) {
    return new Definition(
        function(name, STRICT, PURE),
        1,
        1,
        all ->
            all.call(
                new ArrayType(NestedTypes.map(all, 0).type().memberTypes().get(kept)),
                NestedTypes.map(all, 0)),
        (call, context) ->
            NestedAccess.withMembers(
                call,
                new MappedBatch(new int[] {kept})::show,
                context.compile(call.argument(0)),
                context));
  }

  private static Evaluator compileEntries(Call call, CompileContext context) {
    Vector entries = new Vector(NestedTypes.first(call), context.workspace());
    return NestedAccess.withMembers(
        call,
        pairs -> {
          entries.wrapStructs(pairs, 0);
          return new OneColumn(entries);
        },
        context.compile(call.argument(0)),
        context);
  }

  private static Expression ofEntries(Arguments arguments) {
    if (NestedTypes.first(NestedTypes.array(arguments)) instanceof StructType entry
        && entry.size() == 2) {
      return arguments.call(
          type(arguments, entry.field(0).dataType(), entry.field(1).dataType()), arguments.get(0));
    }
    throw arguments.mismatch("needs an array of structs of two fields, not " + arguments.type(0));
  }

  /** An entry that is null makes its map null. */
  private static Evaluator compileOfEntries(Call call, CompileContext context) {
    Evaluator operand = context.compile(call.argument(0));
    Vector spans = new Vector(DataTypes.LongType, context.workspace());
    Vector result = new Vector(call.type(), context.workspace());
    return input -> {
      Vector arrays = operand.evaluate(input);
      Vector entries = arrays.members().column(0);
      Raw.copy(arrays.spans(), spans.start(input.size()), (long) input.size() * Spans.BYTES);
      for (int row = 0;
          row < input.size() && (arrays.nulls() != 0 || entries.nulls() != 0);
          row++) {
        long span = Spans.get(spans.values(), row);
        if (arrays.isNull(row)
            || (entries.nulls() != 0
                && Flags.any(entries.nulls() + Spans.start(span), Spans.length(span)))) {
          spans.setNull(row);
        }
      }
      result.wrapLists(input.size(), spans.values(), spans.nulls(), entries.members());
      return result;
    };
  }

  private static Expression ofArrays(Arguments arguments) {
    Expression keys = NestedTypes.array(arguments, 0);
    Expression values = NestedTypes.array(arguments, 1);
    return arguments.call(
        type(arguments, NestedTypes.first(keys), NestedTypes.first(values)), keys, values);
  }

  private static Expression concat(Arguments arguments) {
    if (arguments.size() == 0) {
      return Casts.cast(arguments.apply("map"), new MapType(Signature.STRING, Signature.STRING));
    }
    List<Expression> maps =
        arguments.unify(
            IntStream.range(0, arguments.size())
                .mapToObj(at -> NestedTypes.map(arguments, at))
                .toList());
    return arguments.call(maps.getFirst().type(), maps);
  }

  private static Expression aligned(Arguments arguments) {
    List<DataType> types =
        List.of(
            NestedTypes.first(arguments.get(0)),
            arguments.type(0).memberTypes().getLast(),
            arguments.type(1).memberTypes().getLast());
    return arguments.call(
        new ArrayType(NestedTypes.struct(List.of("key", "left", "right"), types)), arguments.all());
  }

  private static Expression ofText(Arguments arguments) {
    Expression between = arguments.repeated(2, 2);
    Expression pairs =
        HigherOrder.transform(
            arguments.apply("split", arguments.get(0), arguments.get(1)),
            pair -> arguments.apply("split", pair, between, Literal.of(2)));
    Expression map =
        arguments.apply(
            "map_from_entries",
            HigherOrder.transform(
                pairs,
                pair ->
                    arguments.apply(
                        "struct",
                        arguments.apply("get", pair, Literal.of(0)),
                        arguments.apply("get", pair, Literal.of(1)))));
    return between.nullable()
        ? arguments.apply("case", arguments.apply("isnotnull", between), map)
        : map;
  }

  /** Refuses a key that is null or repeated. As in Spark, the key -0.0 becomes 0.0. */
  static Evaluator checked(Call call, Evaluator maps, CompileContext context) {
    ColumnRef key = MemberWise.member(call.type(), 0);
    ListLoop check =
        new ListLoop(
            call.retyped(List.of(), DataTypes.BooleanType),
            List.of(call.type()),
            Work.comparing(Gives.VALUE, new CheckKeys(key.type())),
            context);
    Expression same =
        key.type().kind().isFloating()
            ? Call.of(
                    Builtin.ADD,
                    List.of(
                        key,
                        new Literal(
                            key.type().equals(DataTypes.FloatType) ? (Object) 0f : (Object) 0d,
                            key.type())),
                    key.type())
                .failsOnlyIf(false)
            : NestedKeys.of(key);
    Expression given = new ColumnRef(0, "map", call.type(), true);
    Evaluator withoutSigns =
        same.equals(key)
            ? context.compile(given)
            : new MemberWise(
                call.withArguments(List.of(given)),
                List.of(same, MemberWise.member(call.type(), 1)),
                context);
    return input -> {
      Vector made = maps.evaluate(input);
      var _ = check.apply(made);
      return withoutSigns.evaluate(new OneColumn(made));
    };
  }

  private record CheckKeys(DataType type) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long map, long second, long third) {
      Elements keys = Elements.of(site);
      long span = Raw.getLong(map);
      long firsts = keys.firsts(span);
      for (int at = 0; at < Spans.length(span); at++) {
        if (keys.isNull(Spans.start(span) + at)) {
          throw new WeirException(ErrorCode.INVALID_ARGUMENT, "A map's key cannot be null.");
        }
        if (Raw.getInt(firsts + 4L * at) != at) {
          throw new WeirException(
              ErrorCode.INVALID_ARGUMENT,
              "A map was given the key "
                  + SqlText.brief(type, keys.value(Spans.start(span) + at))
                  + " twice.");
        }
      }
      return Numbers.putFlag(out, true);
    }
  }
}
