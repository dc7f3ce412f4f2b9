package dev.weir.expressions.function.nested;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.Storage;
import java.util.List;
import java.util.stream.IntStream;

/** The checks and casts of arguments that the functions of arrays and maps share. */
final class NestedTypes {
  private NestedTypes() {}

  static Expression array(Arguments arguments) {
    return array(arguments, 0);
  }

  /** Returns an argument that must be an array or a bare null. */
  static Expression array(Arguments arguments, int position) {
    return switch (arguments.type(position).kind()) {
      case ARRAY -> arguments.get(position);
      case VOID -> Casts.cast(arguments.get(position), new ArrayType(DataTypes.NullType));
      default -> throw arguments.mismatch("needs an array, not " + arguments.type(position));
    };
  }

  /** Returns an argument that must be a map or a bare null. */
  static Expression map(Arguments arguments, int position) {
    return switch (arguments.type(position).kind()) {
      case MAP -> arguments.get(position);
      case VOID ->
          Casts.cast(arguments.get(position), new MapType(DataTypes.NullType, DataTypes.NullType));
      default -> throw arguments.mismatch("needs a map, not " + arguments.type(position));
    };
  }

  /** Returns the type of an array's elements, or of a map's keys. */
  static DataType first(Expression list) {
    return list.type().memberTypes().getFirst();
  }

  static Storage storage(Call call) {
    return Storage.of(first(call.argument(0)));
  }

  /**
   * Returns the first argument, an array, and another value, cast so that it could be an element.
   */
  static List<Expression> withElement(Arguments arguments, int position) {
    Expression array = array(arguments);
    DataType common = Coercion.common(first(array), arguments.type(position));
    if (common == null) {
      throw arguments.mismatch(
          "cannot mix " + arguments.type(position) + " with elements of " + first(array));
    }
    return List.of(
        Casts.cast(array, new ArrayType(common)), Casts.cast(arguments.get(position), common));
  }

  /** Returns a struct's type, with any fields null. */
  static StructType struct(List<String> names, List<DataType> types) {
    return new StructType(
        IntStream.range(0, types.size())
            .mapToObj(at -> new StructField(names.get(at), types.get(at), true))
            .toList());
  }

  /** Refuses a type that is past the limits on nesting. */
  static DataType checked(DataType type) {
    return Member.of(type).type;
  }
}
