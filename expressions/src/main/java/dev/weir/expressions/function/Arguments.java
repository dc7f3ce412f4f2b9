package dev.weir.expressions.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.time.Zone;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The arguments of a call that is being resolved, with the implicit casts that functions use. */
public record Arguments(FunctionContext context, String function, List<Expression> all) {
  /** Rewrites that repeat an argument may nest, and would then grow without bound. */
  private static final long LARGEST_REPEATED = 1 << 22;

  /** Returns other arguments, of a function of any name. */
  public Arguments with(String name, List<Expression> others) {
    return new Arguments(context, name, others);
  }

  /** Applies another function. */
  public Expression apply(String name, Expression... arguments) {
    return context.resolve(name, List.of(arguments));
  }

  public Expression apply(String name, List<Expression> arguments) {
    return context.resolve(name, arguments);
  }

  public int size() {
    return all.size();
  }

  public Expression get(int position) {
    return all.get(position);
  }

  public DataType type(int position) {
    return all.get(position).type();
  }

  /**
   * Returns an argument that a rewrite will use several times. A volatile one is a variable here.
   */
  public Expression repeated(int position, int times) {
    if (get(position) instanceof Call call && Expressions.size(call) * times > LARGEST_REPEATED) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "An operand that is compared many times is too large. Compute it in a column first.");
    }
    return get(position);
  }

  /**
   * Casts an argument as Spark does implicitly: within its family, from a string or to a string.
   */
  public Expression as(int position, DataType type) {
    DataType given = flat(position).type();
    boolean family =
        given.equals(type)
            || (given.kind().isNumeric() && type.kind().isNumeric())
            || (Coercion.isTime(given) && Coercion.isTime(type));
    return family || type.kind() == DataType.Kind.STRING
        ? Casts.cast(get(position), type)
        : promote(position, type, type.simpleString());
  }

  /** Returns a timestamp_ntz as it is, and any other time as a timestamp. */
  public Expression time(int position) {
    return type(position).kind() == DataType.Kind.TIMESTAMP_NTZ
        ? get(position)
        : as(position, DataTypes.TimestampType);
  }

  public String constantText(int position) {
    if (get(position) instanceof Literal(String text, DataType _)) {
      return text;
    }
    throw mismatch("needs a string constant as argument " + (position + 1));
  }

  public Expression string(int position) {
    return Casts.cast(flat(position), DataTypes.StringType);
  }

  /** Only an explicit cast makes text of a nested value. */
  private Expression flat(int position) {
    if (type(position).kind().isNested()) {
      throw mismatch(
          "cannot take %s, which is %s".formatted(SqlText.quote(get(position)), type(position)));
    }
    return get(position);
  }

  /** Refuses maps, which have neither an order nor an equality. */
  public Arguments comparable() {
    if (all.stream().anyMatch(argument -> argument.type().holds(DataType.Kind.MAP))) {
      throw mismatch("cannot compare maps");
    }
    return this;
  }

  /** Refuses maps and calendar intervals, which have no order. */
  public Arguments ordered() {
    if (all.stream().anyMatch(argument -> argument.type().holds(DataType.Kind.CALENDAR_INTERVAL))) {
      throw mismatch("cannot order intervals that mix months and days");
    }
    return comparable();
  }

  /** Returns a binary argument as it is, and any other as a string. */
  public Expression bytes(int position) {
    return type(position).kind() == DataType.Kind.BINARY ? get(position) : string(position);
  }

  public Expression integer(int position) {
    return Casts.cast(number(position, DataTypes.IntegerType), DataTypes.IntegerType);
  }

  /** Returns a number as it is, and a string or a bare null as a double. */
  public Expression number(int position) {
    return number(position, DataTypes.DoubleType);
  }

  private Expression number(int position, DataType otherwise) {
    if (type(position).kind().isNumeric()) {
      return get(position);
    }
    return promote(position, otherwise, "a number");
  }

  public Expression condition(int position) {
    return type(position).kind() == DataType.Kind.BOOLEAN
        ? get(position)
        : promote(position, DataTypes.BooleanType, "a boolean");
  }

  private Expression promote(int position, DataType type, String wanted) {
    DataType.Kind kind = type(position).kind();
    if (kind != DataType.Kind.STRING && kind != DataType.Kind.VOID) {
      throw mismatch(
          "needs %s, but %s is %s".formatted(wanted, SqlText.quote(get(position)), type(position)));
    }
    return Casts.cast(get(position), type);
  }

  /** Casts some of the arguments to the one type that can hold them all, as a result must. */
  public List<Expression> unify(List<Expression> values) {
    List<Expression> unified = unifyByPosition(values);
    for (Expression value : values) {
      if (Coercion.areOutOfOrder(unified.getFirst().type(), value.type())) {
        throw mismatch(
            "cannot mix "
                + unified.getFirst().type()
                + " and "
                + value.type()
                + ", whose fields are in another order");
      }
    }
    return unified;
  }

  /**
   * Casts values that are to be compared, which pairs the fields of structs whatever their names.
   */
  public List<Expression> unifyByPosition(List<Expression> values) {
    DataType common = DataTypes.NullType;
    for (Expression value : values) {
      DataType wider = Coercion.common(common, value.type());
      if (wider == null) {
        throw mismatch("cannot mix " + common + " and " + value.type());
      }
      common = wider;
    }
    List<Expression> unified = new ArrayList<>(values.size());
    for (Expression value : values) {
      unified.add(Casts.cast(value, common));
    }
    return unified;
  }

  public WeirException mismatch(String problem) {
    String call = SqlText.call(function, all.stream().map(Expression::sql).toList());
    return new WeirException(
        ErrorCode.TYPE_MISMATCH, "`" + SqlText.shorten(call) + "` " + problem + ".");
  }

  /** Returns a call of this function, with the properties that its definition states. */
  public Call call(DataType type, Expression... arguments) {
    return call(type, List.of(arguments));
  }

  public Call call(DataType type, List<Expression> arguments) {
    return Call.of(context.descriptor(function), arguments, type);
  }

  /** Returns a call that is in the session's zone, if it takes or gives any timestamp. */
  public Call zonedCall(DataType type, List<Expression> arguments) {
    boolean zoned =
        type.holds(DataType.Kind.TIMESTAMP)
            || arguments.stream()
                .anyMatch(argument -> argument.type().holds(DataType.Kind.TIMESTAMP));
    return call(type, arguments).in(zoned ? Zone.current() : Zone.UTC);
  }

  public static void checkCount(String name, int given, int least, int most) {
    if (given < least || given > most) {
      LackingFunctions.refuse(name, given);
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "`%s` takes %s argument%s, not %d."
              .formatted(name, counts(least, most), most == 1 ? "" : "s", given));
    }
  }

  public static String counts(int least, int most) {
    return least + (most == Definition.ANY ? " or more" : most > least ? " to " + most : "");
  }

  /** Returns the seed that it has at a position, or else a new one. */
  public long seed(int position) {
    if (size() <= position) {
      return ThreadLocalRandom.current().nextLong();
    }
    if (get(position) instanceof Literal(var value, DataType type)
        && (value == null || type.kind().isIntegral())) {
      return value == null ? 0 : ((Number) value).longValue();
    }
    throw mismatch("needs an integer constant as its seed");
  }
}
