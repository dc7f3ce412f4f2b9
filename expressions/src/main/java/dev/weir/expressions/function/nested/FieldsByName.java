package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.MemberWise;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts the fields of a value's structs, at any depth, in the order of another type's, matching
 * their names in any case. No field's own type changes.
 */
public final class FieldsByName {
  /**
   * Takes the value, a null of the other type, and a constant that says whether the two may have
   * different fields. If so, a missing one is null, and extra ones go last.
   */
  public static final String NAME = "fields by name";

  private FieldsByName() {}

  public static Definition definition() {
    return new Definition(
        function(NAME, STRICT, PURE), 3, 3, FieldsByName::resolve, FieldsByName::compile);
  }

  private static Expression resolve(Arguments arguments) {
    Expression value = arguments.get(0);
    DataType type =
        arranged(
            value.type(),
            arguments.type(1),
            arguments.get(2).equals(Literal.TRUE),
            SqlText.brief(value));
    return type.equals(value.type()) ? value : arguments.call(Member.of(type).type, value);
  }

  private static DataType arranged(DataType own, DataType wanted, boolean lenient, String path) {
    if (own instanceof ArrayType array && wanted instanceof ArrayType other) {
      return new ArrayType(arranged(array.elementType(), other.elementType(), lenient, path));
    }
    if (own instanceof MapType map && wanted instanceof MapType other) {
      return new MapType(
          arranged(map.keyType(), other.keyType(), lenient, path),
          arranged(map.valueType(), other.valueType(), lenient, path));
    }
    if (!(own instanceof StructType struct && wanted instanceof StructType other)
        || own.equals(wanted)) {
      return own;
    }
    List<StructField> fields = new ArrayList<>();
    Set<Integer> taken = new HashSet<>();
    for (StructField field : other.fields()) {
      int at = position(struct, field.name());
      String name = path + "." + field.name();
      if (at < 0 ? !lenient : !taken.add(at)) {
        throw new WeirException(
            at < 0 ? ErrorCode.UNKNOWN_COLUMN : ErrorCode.AMBIGUOUS_COLUMN,
            (at < 0
                    ? "There is no field `%s`, in %s."
                    : "The field `%s`, in %s, would stand for several.")
                .formatted(name, struct));
      }
      fields.add(
          new StructField(
              field.name(),
              at < 0
                  ? DataTypes.NullType
                  : arranged(struct.field(at).dataType(), field.dataType(), lenient, name),
              true));
    }
    for (int at = 0; at < struct.size(); at++) {
      if (!taken.contains(at)) {
        if (!lenient || position(struct, struct.field(at).name()) != at) {
          throw new WeirException(
              ErrorCode.TYPE_MISMATCH,
              "The field `%s.%s` has no place in %s."
                  .formatted(path, struct.field(at).name(), other));
        }
        fields.add(struct.field(at));
      }
    }
    return new StructType(fields);
  }

  private static int position(StructType struct, String name) {
    return Stream.of(struct.fieldNames()).anyMatch(name::equalsIgnoreCase)
        ? struct.fieldIndex(name)
        : -1;
  }

  private static Evaluator compile(Call call, CompileContext context) {
    DataType from = call.argument(0).type();
    List<Expression> members = new ArrayList<>();
    for (DataType target : call.type().memberTypes()) {
      int at = members.size();
      int source =
          from instanceof StructType own
              ? position(own, ((StructType) call.type()).field(at).name())
              : at;
      Expression member = source < 0 ? new Literal(null, target) : MemberWise.member(from, source);
      members.add(member.type().equals(target) ? member : call.retyped(List.of(member), target));
    }
    return new MemberWise(call, members, context);
  }
}
