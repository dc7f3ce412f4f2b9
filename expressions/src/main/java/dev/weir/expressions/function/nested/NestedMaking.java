package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.NEVER_NULL;
import static dev.weir.expressions.function.Definition.ANY;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedWriter;
import dev.weir.vectors.Storage;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The functions that make an array, map or struct of their arguments. */
public final class NestedMaking {
  private static final ScalarFunction MAP = function("map", NEVER_NULL, MAY_FAIL);

  private NestedMaking() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(Builtin.ARRAY, 0, ANY, NestedMaking::array, NestedMaking::compile),
        new Definition(MAP, 0, ANY, NestedMaking::map, NestedMaking::compile),
        new Definition(
            Builtin.STRUCT,
            0,
            ANY,
            all -> struct(all.all(), at -> "col" + (at + 1)),
            NestedMaking::compile),
        Definition.rewrite("named_struct", 0, ANY, NestedMaking::namedStruct));
  }

  private static Call made(ScalarFunction function, List<Expression> members, DataType type) {
    return Call.of(function, members, Member.of(type).type);
  }

  private static DataType typeOf(List<Expression> unified) {
    return unified.isEmpty() ? DataTypes.NullType : unified.getFirst().type();
  }

  private static Expression array(Arguments arguments) {
    List<Expression> elements = arguments.unify(arguments.all());
    return made(Builtin.ARRAY, elements, new ArrayType(typeOf(elements)));
  }

  private static List<Expression> everyOther(Arguments arguments, int first) {
    if (arguments.size() % 2 != 0) {
      throw arguments.mismatch("needs its arguments in pairs");
    }
    return IntStream.range(0, arguments.size() / 2)
        .mapToObj(pair -> arguments.get(2 * pair + first))
        .toList();
  }

  private static Expression map(Arguments arguments) {
    List<Expression> keys =
        arguments.with("map", arguments.unify(everyOther(arguments, 0))).comparable().all().stream()
            .map(key -> withoutZeroSign(arguments, key))
            .toList();
    List<Expression> values = arguments.unify(everyOther(arguments, 1));
    List<Expression> pairs =
        IntStream.range(0, arguments.size())
            .mapToObj(at -> (at % 2 == 0 ? keys : values).get(at / 2))
            .toList();
    return made(MAP, pairs, new MapType(typeOf(keys), typeOf(values)));
  }

  /** As in Spark, the key -0.0 becomes 0.0. */
  private static Expression withoutZeroSign(Arguments arguments, Expression key) {
    return key.type().kind().isFloating()
        ? arguments.apply("+", key, Casts.cast(Literal.of(0), key.type()))
        : NestedKeys.of(key);
  }

  private static Expression namedStruct(Arguments arguments) {
    return struct(everyOther(arguments, 1), at -> arguments.constantText(2 * at));
  }

  private static Expression struct(List<Expression> fields, IntFunction<String> names) {
    return made(
        Builtin.STRUCT,
        fields,
        new StructType(
            IntStream.range(0, fields.size())
                .mapToObj(at -> new StructField(names.apply(at), fields.get(at).type(), true))
                .toList()));
  }

  private static Evaluator compile(Call call, CompileContext context) {
    Member layout = Member.of(call.type());
    return new RowEvaluator(
        call,
        (site, out, values) -> {
          if (layout.type instanceof MapType) {
            checkKeys(site, layout.member(0), values);
          }
          NestedWriter members = site.startNested();
          for (int at = 0; at < values.length; at++) {
            members.add(layout.member(at), values[at]);
          }
          if (!(layout.type instanceof StructType)) {
            members.end();
          }
          return site.finishNested(out);
        },
        context);
  }

  private static void checkKeys(Site site, Member key, long[] pairs) {
    DataType type = key.type;
    for (int at = 0; at < pairs.length; at += 2) {
      if (pairs[at] == 0) {
        throw new WeirException(ErrorCode.INVALID_ARGUMENT, "A map's key cannot be null.");
      }

      for (int earlier = 0; earlier < at; earlier += 2) {
        if (key.storage == Storage.VIEW) {
          site.spendOn(pairs[at]);
        }
        if (NestedKeys.equal(site, key, pairs[earlier], pairs[at])) {
          throw new WeirException(
              ErrorCode.INVALID_ARGUMENT,
              "A map was given the key " + SqlText.brief(type, pairs[at]) + " twice.");
        }
      }
    }
  }
}
