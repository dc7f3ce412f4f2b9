package dev.weir.expressions.function.nested;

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
import dev.weir.expressions.function.nested.ListLoop.Gives;
import dev.weir.expressions.function.nested.ListLoop.Work;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.compose.MappedBatch;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The functions that take members out of an array, map or struct. */
public final class NestedAccess {
  private NestedAccess() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(Builtin.FIELD, 2, 2, NestedAccess::field, NestedAccess::compileField),
        ListLoop.define(
            Builtin.ITEM,
            2,
            all -> all.type(0) instanceof StructType ? field(all) : item(all),
            call -> item(call, 0, true)),
        ListLoop.define(Builtin.GET, 2, NestedAccess::item, call -> item(call, 0, false)),
        ListLoop.define(Builtin.ELEMENT_AT, 2, NestedAccess::item, call -> item(call, 1, true)),
        ListLoop.define(
            Builtin.TRY_ELEMENT_AT, 2, NestedAccess::item, call -> item(call, 1, false)),
        ListLoop.define(
            Builtin.SIZE,
            1,
            all ->
                all.call(
                    DataTypes.IntegerType,
                    all.type(0) instanceof MapType ? all.get(0) : NestedTypes.array(all)),
            _ ->
                Work.blind(
                    Gives.VALUE,
                    (_, out, span, _, _) ->
                        Numbers.putExact(out, Integer.BYTES, Spans.length(Raw.getLong(span))))),
        Definition.alias("cardinality", "size"),
        Definition.alias("array_size", "size"));
  }

  private static Expression field(Arguments arguments) {
    DataType type = arguments.type(0);
    if (type instanceof MapType) {
      return arguments.apply(Builtin.ITEM.sqlName(), arguments.all());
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

  /** Returns a field of a struct, which no other field shares its name with. */
  static Expression field(Expression struct, int position) {
    StructField field = ((StructType) struct.type()).field(position);
    return Call.of(Builtin.FIELD, List.of(struct, Literal.of(field.name())), field.dataType());
  }

  private static Evaluator compileField(Call call, CompileContext context) {
    Evaluator operand = context.compile(call.argument(0));
    String name = (String) requireNonNull(((Literal) call.argument(1)).value());
    if (call.argument(0).type() instanceof StructType struct) {
      int position = struct.fieldIndex(name);
      return input -> operand.evaluate(input).members().column(position);
    }
    MappedBatch field =
        new MappedBatch(
            new int[] {((StructType) NestedTypes.first(call.argument(0))).fieldIndex(name)});
    return withMembers(call, members -> field.show(members.column(0).members()), operand, context);
  }

  /** Gives the lists of an operand with other members in the same places. */
  static Evaluator withMembers(
      Call call, UnaryOperator<Batch> others, Evaluator operand, CompileContext context) {
    Vector result = new Vector(call.type(), context.workspace());
    return input -> {
      Vector lists = operand.evaluate(input);
      result.wrapLists(input.size(), lists.spans(), lists.nulls(), others.apply(lists.members()));
      return result;
    };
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
              NestedKeys.of(Casts.cast(arguments.get(1), key)))
          .failsOnlyIf(false);
    }
    Expression array = NestedTypes.array(arguments);
    if (arguments.type(1).kind().isNumeric() && !arguments.type(1).kind().isIntegral()) {
      throw arguments.mismatch("needs an integer for an index");
    }
    return arguments.call(NestedTypes.first(array), array, arguments.integer(1));
  }

  private static Work item(Call call, int firstIndex, boolean strict) {
    return call.argument(0).type() instanceof MapType
        ? Work.comparing(Gives.MEMBER, new ValueOfKey(NestedTypes.storage(call)))
        : Work.blind(Gives.MEMBER, new Element(firstIndex, strict));
  }

  private record ValueOfKey(Storage key) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long map, long wanted, long third) {
      Raw.putInt(out, Math.max(0, Elements.of(site).find(key, Raw.getLong(map), wanted) + 1));
      return true;
    }
  }

  /** Counting from 1, a negative index counts from the end. */
  private record Element(int firstIndex, boolean strict) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long wanted, long third) {
      long span = Raw.getLong(array);
      int index = Raw.getInt(wanted);
      int length = Spans.length(span);
      long position =
          firstIndex == 1 && index < 0 ? (long) length + index : (long) index - firstIndex;
      // Whether an index is within its array cannot be predicted, so that is no branch.
      int outside = (int) ((position | (length - 1 - position)) >> 63);
      if ((strict && outside != 0) || (firstIndex == 1 && index == 0)) {
        throw refusal(index, length);
      }
      Raw.putInt(out, (Spans.start(span) + (int) position + 1) & ~outside);
      return true;
    }

    private WeirException refusal(int index, int length) {
      return new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          firstIndex == 1 && index == 0
              ? "element_at counts from 1, and was given the index 0."
              : "The index %d is outside an array of %d. Use get or try_element_at to get null instead."
                  .formatted(index, length));
    }
  }
}
