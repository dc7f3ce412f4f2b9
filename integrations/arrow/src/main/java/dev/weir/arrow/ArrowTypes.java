package dev.weir.arrow;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Arrow's types as Weir's, and back. A field with a dictionary has the type of its values here. */
final class ArrowTypes {
  private ArrowTypes() {}

  /** Arrow does not hold its data to a field's being not null, so every column may be. */
  static StructType schema(List<Field> fields) {
    return new StructType(
        fields.stream()
            .map(field ->
                new StructField(Objects.requireNonNullElse(field.getName(), ""), type(field), true))
            .toList());
  }

  static DataType type(Field field) {
    List<Field> children = field.getChildren();
    return switch (field.getType()) {
      case ArrowType.Null _ -> DataTypes.NullType;
      case ArrowType.Bool _ -> DataTypes.BooleanType;
      case ArrowType.Int number -> integer(field, number);
      case ArrowType.FloatingPoint number ->
          number.getPrecision() == FloatingPointPrecision.DOUBLE
              ? DataTypes.DoubleType
              : DataTypes.FloatType;
      case ArrowType.Decimal number
          when number.getBitWidth() == 128
              && number.getPrecision() >= Math.max(1, number.getScale())
              && number.getPrecision() <= DecimalType.MAX_PRECISION
              && number.getScale() >= 0 ->
          new DecimalType(number.getPrecision(), number.getScale());
      case ArrowType.Duration _ -> DataTypes.createDayTimeIntervalType();
      case ArrowType.Interval interval when interval.getUnit() == IntervalUnit.YEAR_MONTH ->
          DataTypes.createYearMonthIntervalType();
      case ArrowType.Date _ -> DataTypes.DateType;
      case ArrowType.Timestamp time ->
          time.getTimezone() == null || time.getTimezone().isEmpty()
              ? DataTypes.TimestampNTZType
              : DataTypes.TimestampType;
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> DataTypes.StringType;
      case ArrowType.Binary _,
          ArrowType.LargeBinary _,
          ArrowType.BinaryView _,
          ArrowType.FixedSizeBinary _ ->
          DataTypes.BinaryType;
      case ArrowType.List _,
          ArrowType.LargeList _,
          ArrowType.FixedSizeList _,
          ArrowType.ListView _,
          ArrowType.LargeListView _
          when children.size() == 1 ->
          new ArrayType(type(children.getFirst()));
      case ArrowType.Map _
          when children.size() == 1
              && children.getFirst().getDictionary() == null
              && type(children.getFirst()) instanceof StructType entry
              && entry.size() == 2 ->
          new MapType(entry.field(0).dataType(), entry.field(1).dataType());
      case ArrowType.Struct _ -> schema(children);
      case ArrowType.ExtensionType _ -> type(stored(field));
      default -> throw unsupported(field.getName(), field.getType());
    };
  }

  /** Returns a field as its values are laid out: without an extension type. */
  static Field stored(Field field) {
    return field.getType() instanceof ArrowType.ExtensionType extension
        ? new Field(
            field.getName(),
            new FieldType(true, extension.storageType(), field.getDictionary()),
            field.getChildren())
        : field;
  }

  /** An unsigned one takes the next wider type. */
  private static DataType integer(Field field, ArrowType.Int number) {
    if (!List.of(8, 16, 32, 64).contains(number.getBitWidth())) {
      throw unsupported(field.getName(), number);
    }
    return switch (number.getBitWidth() * (number.getIsSigned() ? 1 : 2)) {
      case 8 -> DataTypes.ByteType;
      case 16 -> DataTypes.ShortType;
      case 32 -> DataTypes.IntegerType;
      case 64 -> DataTypes.LongType;
      default -> new DecimalType(20, 0);
    };
  }

  static WeirException unsupported(@Nullable String column, Object type) {
    return new WeirException(
        ErrorCode.UNSUPPORTED,
        "`" + column + "` has Arrow's type " + type + ", which Weir does not read.");
  }

  static Schema schema(StructType columns) {
    return new Schema(
        columns.fields().stream()
            .map(column -> field(column.name(), column.dataType(), column.nullable()))
            .toList());
  }

  private static Field field(String name, DataType type, boolean nullable) {
    List<Field> children =
        switch (type) {
          case ArrayType array -> List.of(field("item", array.elementType(), true));
          case MapType map ->
              List.of(
                  new Field(
                      "entries",
                      FieldType.notNullable(ArrowType.Struct.INSTANCE),
                      List.of(
                          field("key", map.keyType(), false),
                          field("value", map.valueType(), true))));
          case StructType struct -> {
            if (Stream.of(struct.fieldNames()).distinct().count() < struct.size()) {
              throw new WeirException(
                  ErrorCode.UNSUPPORTED,
                  "Arrow's Java vectors cannot hold `"
                      + name
                      + "`, a struct with two fields of one name.");
            }
            yield struct.fields().stream()
                .map(member -> field(member.name(), member.dataType(), true))
                .toList();
          }
          default -> List.of();
        };
    return new Field(name, new FieldType(nullable, arrowType(type), null), children);
  }

  private static ArrowType arrowType(DataType type) {
    return switch (type.kind()) {
      case VOID -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT, SMALLINT, INT, BIGINT ->
          new ArrowType.Int(Byte.SIZE * Storage.of(type).width(), true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL ->
          new ArrowType.Decimal(
              ((DecimalType) type).precision(), ((DecimalType) type).scale(), 128);
      case STRING -> ArrowType.Utf8.INSTANCE;
      case BINARY -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case DAY_TIME_INTERVAL -> new ArrowType.Duration(TimeUnit.MICROSECOND);
      case YEAR_MONTH_INTERVAL -> new ArrowType.Interval(IntervalUnit.YEAR_MONTH);
      case CALENDAR_INTERVAL ->
          throw new WeirException(
              ErrorCode.UNSUPPORTED,
              "An interval of both months and days cannot be given to Arrow. Cast it to a string.");
      case ARRAY -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }
}
