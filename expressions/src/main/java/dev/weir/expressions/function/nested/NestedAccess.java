package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
import dev.weir.vectors.NestedWriter;
import java.util.List;
import java.util.stream.Stream;

/** The functions that take members out of an array, map or struct. */
public final class NestedAccess {

  /** Takes a value and what stands in square brackets after it. */
  public static final String ITEM = "item of";

  private NestedAccess() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(Builtin.FIELD, 2, 2, NestedAccess::field, NestedAccess::compileField),
        Definition.onNested(
            function(ITEM, MAY_BE_NULL, MAY_FAIL),
            2,
            all -> all.type(0) instanceof StructType ? field(all) : item(all),
            new Item(0, true)),
        Definition.onNested(
            function("get", MAY_BE_NULL, PURE), 2, all -> item(all), new Item(0, false)),
        Definition.onNested(
            function("element_at", MAY_BE_NULL, MAY_FAIL), 2, all -> item(all), new Item(1, true)),
        Definition.onNested(
            function("try_element_at", MAY_BE_NULL, MAY_FAIL),
            2,
            all -> item(all),
            new Item(1, false)),
        Definition.onNested(
            function("size", STRICT, PURE),
            1,
            all -> all.call(DataTypes.IntegerType, collection(all)),
            NestedAccess::size),
        Definition.alias("cardinality", "size"),
        Definition.alias("array_size", "size"),
        Definition.onNested(
            function("map_keys", STRICT, PURE),
            1,
            all -> all.call(new ArrayType(map(all).keyType()), all.get(0)),
            new Half(0)),
        Definition.onNested(
            function("map_values", STRICT, PURE),
            1,
            all -> all.call(new ArrayType(map(all).valueType()), all.get(0)),
            new Half(1)),
        Definition.rewrite(
            "map_contains_key",
            2,
            2,
            all -> all.apply("array_contains", all.apply("map_keys", all.get(0)), all.get(1))));
  }

  private static MapType map(Arguments arguments) {
    if (arguments.type(0) instanceof MapType map) {
      return map;
    }
    throw arguments.mismatch("needs a map, not " + arguments.type(0));
  }

  private static Expression collection(Arguments arguments) {
    return arguments.type(0) instanceof MapType
        ? arguments.get(0)
        : ArrayFunctions.array(arguments);
  }

  private static Expression field(Arguments arguments) {
    DataType type = arguments.type(0);
    if (type instanceof MapType) {
      return arguments.apply(ITEM, arguments.all());
    }
    if (!((type instanceof ArrayType array ? array.elementType() : type)
        instanceof StructType struct)) {
      throw arguments.mismatch("needs a struct, not " + type);
    }
    String name = arguments.constantText(1);
    StructField field = struct.field(struct.fieldIndex(name));
    if (Stream.of(struct.fieldNames()).filter(field.name()::equals).count() > 1) {
      throw new WeirException(
          ErrorCode.AMBIGUOUS_COLUMN, "Several fields are named `" + name + "`.");
    }
    DataType result =
        type instanceof ArrayType ? new ArrayType(field.dataType()) : field.dataType();
    return Call.of(Builtin.FIELD, List.of(arguments.get(0), Literal.of(field.name())), result);
  }

  /** A field of the struct, or of each struct in the array, that a layout describes. */
  private record Field(Member struct, int position, boolean inArray) {
    boolean read(Site site, long out, long value) {
      NestedCursor in = site.open(value);
      if (!inArray) {
        skip(in, 0, position);
        return site.finishMember(in, struct.member(position), out);
      }
      NestedWriter fields = site.startNested();
      int count = ((StructType) struct.type).size();
      while (in.hasNext()) {
        if (in.enter()) {
          skip(in, 0, position);
          ArrayFunctions.copy(in, struct.member(position), fields);
          skip(in, position + 1, count);
        } else {
          fields.addNull();
        }
      }
      fields.end();
      return site.finishNested(out);
    }

    private void skip(NestedCursor in, int from, int to) {
      for (int at = from; at < to; at++) {
        in.skip(struct.member(at));
      }
    }
  }

  private static Evaluator compileField(Call call, CompileContext context) {
    Member whole = Member.of(call.argument(0).type());
    Member struct = whole.type instanceof ArrayType ? whole.member(0) : whole;
    String name = (String) requireNonNull(((Literal) call.argument(1)).value());
    Field field =
        new Field(
            struct, ((StructType) struct.type).fieldIndex(name), whole.type instanceof ArrayType);
    return new ScalarEvaluator(
        call,
        (site, out, value, _, _) -> site.attachment(Field.class).read(site, out, value),
        context,
        field);
  }

  private static Expression item(Arguments arguments) {
    if (arguments.type(0) instanceof MapType map && !arguments.function().equals("get")) {
      DataType key = Coercion.common(map.keyType(), arguments.type(1));
      if (key == null) {
        throw arguments.mismatch("needs a key of the type " + map.keyType());
      }
      return arguments
          .call(
              map.valueType(),
              Casts.cast(arguments.get(0), new MapType(key, map.valueType())),
              Casts.cast(arguments.get(1), key))
          .failsOnlyIf(false);
    }
    Expression array = ArrayFunctions.array(arguments);
    if (arguments.type(1).kind().isNumeric() && !arguments.type(1).kind().isIntegral()) {
      throw arguments.mismatch("needs an integer for an index");
    }
    return arguments.call(((ArrayType) array.type()).elementType(), array, arguments.integer(1));
  }

  static int count(NestedCursor in, Member layout) {
    if (layout.type instanceof ArrayType) {
      return in.skip(layout.member(0), Integer.MAX_VALUE);
    }
    int count = 0;
    for (; in.hasNext(); count++) {
      in.skip(layout.member(0));
      in.skip(layout.member(1));
    }
    return count;
  }

  private static boolean size(Site site, long out, long value, long second, long third) {
    return Numbers.putExact(
        out, Integer.BYTES, count(site.open(value), site.attachment(Member.class)));
  }

  /** Counting from 1, a negative index counts from the end. A map gives null for a key it lacks. */
  private record Item(int firstIndex, boolean strict) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long wanted, long third) {
      Member layout = site.attachment(Member.class);
      if (layout.type instanceof MapType) {
        for (NestedCursor in = site.open(value); in.hasNext(); in.skip(layout.member(1))) {
          long key = in.next(layout.member(0));
          if (key != 0 && NestedKeys.equal(site, layout.member(0), key, wanted)) {
            return site.finishMember(in, layout.member(1), out);
          }
        }
        return site.giveNull();
      }
      int index = Raw.getInt(wanted);
      if (firstIndex == 1 && index == 0) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT, "element_at counts from 1, and was given the index 0.");
      }
      long left =
          firstIndex == 1 && index < 0
              ? (long) count(site.open(value), layout) + index
              : (long) index - firstIndex;
      NestedCursor in = site.open(value);
      if (left >= 0 && in.skip(layout.member(0), (int) left) == left && in.hasNext()) {
        return site.finishMember(in, layout.member(0), out);
      }
      if (strict) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "The index %d is outside an array of %d. Use get or try_element_at to get null instead."
                .formatted(index, count(site.open(value), layout)));
      }
      return site.giveNull();
    }
  }

  /** A map's keys, or its values. */
  private record Half(int kept) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      Member layout = site.attachment(Member.class);
      NestedWriter half = site.startNested();
      NestedCursor in = site.open(value);
      for (int at = 0; in.hasNext(); at++) {
        if (at % 2 == kept) {
          ArrayFunctions.copy(in, layout.member(at), half);
        } else {
          in.skip(layout.member(at));
        }
      }
      half.end();
      return site.finishNested(out);
    }
  }
}
