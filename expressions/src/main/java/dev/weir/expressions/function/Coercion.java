package dev.weir.expressions.function;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spark's ANSI rules for the type in which two others meet. */
public final class Coercion {
  private static final int MOST = DecimalType.MAX_PRECISION;
  private static final int LEAST_KEPT_SCALE = 6;

  private Coercion() {}

  /** Returns the type to which both are cast implicitly, or null if there is none. */
  public static @Nullable DataType common(DataType left, DataType right) {
    if (left.equals(right) || right.kind() == Kind.VOID) {
      return left;
    }
    if (left.kind() == Kind.VOID) {
      return right;
    }
    if (left.kind().isNested() || right.kind().isNested()) {
      return commonNested(left, right);
    }
    if (left instanceof IntervalType || right instanceof IntervalType) {
      return left instanceof IntervalType first
              && right instanceof IntervalType second
              && first.kind() == second.kind()
          ? new IntervalType(
              Collections.min(List.of(first.start(), second.start())),
              Collections.max(List.of(first.end(), second.end())))
          : null;
    }
    if (left.kind() == Kind.STRING || right.kind() == Kind.STRING) {
      DataType other = left.kind() == Kind.STRING ? right : left;
      if (other.kind().isIntegral()) {
        return DataTypes.LongType;
      }
      return other.kind().isNumeric() ? DataTypes.DoubleType : other;
    }
    if (left.kind().isNumeric() && right.kind().isNumeric()) {
      return commonNumber(left, right);
    }
    if (isTime(left) && isTime(right)) {
      boolean zoned = left.kind() == Kind.TIMESTAMP || right.kind() == Kind.TIMESTAMP;
      return zoned ? DataTypes.TimestampType : DataTypes.TimestampNTZType;
    }
    return null;
  }

  /** Returns whether two types are nested alike, so that their members pair up. */
  static boolean pairUp(DataType left, DataType right) {
    return left.kind() == right.kind() && left.memberTypes().size() == right.memberTypes().size();
  }

  /** Structs meet field by field in their order, under the names of the first. */
  private static @Nullable DataType commonNested(DataType left, DataType right) {
    if (!pairUp(left, right)) {
      return null;
    }
    List<DataType> members = new ArrayList<>();
    for (DataType member : left.memberTypes()) {
      DataType both = common(member, right.memberTypes().get(members.size()));
      if (both == null) {
        return null;
      }
      members.add(both);
    }
    return switch (left) {
      case StructType struct ->
          new StructType(
              IntStream.range(0, struct.size())
                  .mapToObj(at -> new StructField(struct.field(at).name(), members.get(at), true))
                  .toList());
      case MapType _ -> new MapType(members.getFirst(), members.getLast());
      default -> new ArrayType(members.getFirst());
    };
  }

  private static DataType commonNumber(DataType left, DataType right) {
    if (left.kind().isFloating() || right.kind().isFloating()) {
      return DataTypes.DoubleType;
    }
    if (left.kind().isIntegral() && right.kind().isIntegral()) {
      return width(left) > width(right) ? left : right;
    }
    DecimalType first = asDecimal(left);
    DecimalType second = asDecimal(right);
    int whole = Math.max(wholeDigits(first), wholeDigits(second));
    int scale = Math.min(Math.max(first.scale(), second.scale()), MOST - whole);
    return new DecimalType(whole + scale, scale);
  }

  public static boolean isTime(DataType type) {
    Kind kind = type.kind();
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
  }

  static boolean isExact(DataType type) {
    return type.kind().isIntegral() || type.kind() == Kind.DECIMAL;
  }

  public static int width(DataType type) {
    return Storage.of(type).width();
  }

  public static int wholeDigits(DecimalType type) {
    return type.precision() - type.scale();
  }

  /** Returns the decimal type that holds every value of an exact type. */
  public static DecimalType asDecimal(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> new DecimalType(1, 0);
      case TINYINT -> new DecimalType(3, 0);
      case SMALLINT -> new DecimalType(5, 0);
      case INT -> new DecimalType(10, 0);
      case BIGINT -> new DecimalType(20, 0);
      default -> (DecimalType) type;
    };
  }

  /** Casts an exact operand to a decimal. An integer constant takes only the digits that it has. */
  public static Expression decimalOperand(Expression operand) {
    if (operand instanceof Literal(Number value, DataType type)
        && type.kind().isIntegral()
        && type.kind() != Kind.TINYINT) {
      return Literal.of(BigDecimal.valueOf(value.longValue()));
    }
    return Casts.cast(operand, asDecimal(operand.type()));
  }

  public static boolean meetAsDecimals(DataType left, DataType right) {
    return isExact(left)
        && isExact(right)
        && (left instanceof DecimalType || right instanceof DecimalType);
  }

  public static DecimalType bounded(int precision, int scale) {
    return new DecimalType(Math.min(precision, MOST), Math.min(scale, MOST));
  }

  /** Fits an arithmetic result into 38 digits, giving up the fraction's digits down to six. */
  public static DecimalType adjusted(int precision, int scale) {
    if (precision <= MOST) {
      return new DecimalType(precision, scale);
    }
    return new DecimalType(
        MOST, Math.max(MOST - (precision - scale), Math.min(scale, LEAST_KEPT_SCALE)));
  }

  /**
   * Returns whether pairing two types' fields by position would part two that have the same name.
   */
  public static boolean areOutOfOrder(DataType left, DataType right) {
    if (left.equals(right) || !pairUp(left, right)) {
      return false;
    }
    return IntStream.range(0, left.memberTypes().size())
        .anyMatch(at ->
            areOutOfOrder(left.memberTypes().get(at), right.memberTypes().get(at))
                || (left instanceof StructType first
                    && right instanceof StructType second
                    && !first.field(at).name().equalsIgnoreCase(second.field(at).name())
                    && Stream.of(second.fieldNames())
                        .anyMatch(first.field(at).name()::equalsIgnoreCase)));
  }
}
