package dev.weir.formats.parquet;

import static dev.weir.types.DataTypes.BinaryType;
import static dev.weir.types.DataTypes.BooleanType;
import static dev.weir.types.DataTypes.ByteType;
import static dev.weir.types.DataTypes.DateType;
import static dev.weir.types.DataTypes.DoubleType;
import static dev.weir.types.DataTypes.FloatType;
import static dev.weir.types.DataTypes.IntegerType;
import static dev.weir.types.DataTypes.LongType;
import static dev.weir.types.DataTypes.ShortType;
import static dev.weir.types.DataTypes.StringType;
import static dev.weir.types.DataTypes.TimestampNTZType;
import static dev.weir.types.DataTypes.TimestampType;
import static java.util.Objects.requireNonNull;

import dev.weir.expressions.text.IntervalText;
import dev.weir.formats.parquet.decoding.Converter;
import dev.weir.formats.parquet.decoding.Converters;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.pages.ColumnFormat;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import java.util.Objects;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Maps a column of a file's schema to one of Weir's types, as Spark does. An annotation that Weir
 * has no type for, or that does not suit the stored values, is passed over, and the values are
 * kept.
 */
final class ColumnFormats {
  private final SchemaElement element;
  private final Type physical;
  private final LogicalType logical;
  private final @Nullable ConvertedType converted;
  private final int width;
  private final boolean truncatesNanos;

  ColumnFormats(SchemaElement element, boolean truncatesNanos) {
    this.element = element;
    this.truncatesNanos = truncatesNanos;
    physical = requireNonNull(element.getType());
    logical = Objects.requireNonNullElseGet(element.getLogicalType(), LogicalType::new);
    converted = element.getConverted_type();
    width =
        switch (physical) {
          case BOOLEAN -> 1;
          case INT32, FLOAT -> 4;
          case INT64, DOUBLE -> 8;
          case INT96 -> 12;
          case BYTE_ARRAY -> Views.BYTES;
          case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
    Damage.require(width > 0 && width <= 1 << 20, "a column's width is out of range");
  }

  /**
   * Returns whether the type chosen says all that the file does of the column.
   *
   * @param fromSpark whether Spark wrote it, which leaves the nanoseconds of INT96 empty
   */
  boolean isRewritable(DataType type, boolean fromSpark) {
    boolean bare = element.getLogicalType() == null && converted == null;
    return switch (type.kind()) {
      case TIMESTAMP, TIMESTAMP_NTZ ->
          physical == Type.INT96
              ? fromSpark
              : !(logical.isSetTIMESTAMP() && logical.getTIMESTAMP().unit.isSetNANOS());
      case STRING -> logical.isSetSTRING() || converted == ConvertedType.UTF8;
      case DECIMAL -> decimalType() != null;
      case VOID, TINYINT, DATE -> true;
      case SMALLINT -> isInteger(16, true, ConvertedType.INT_16);
      case INT -> bare || isInteger(32, true, ConvertedType.INT_32);
      case BIGINT -> bare || isInteger(64, true, ConvertedType.INT_64);
      default -> bare;
    };
  }

  ColumnFormat choose() {
    if (logical.isSetUNKNOWN()) {
      // Every value is null, as in a column that pandas writes from nothing but None.
      return format(DataTypes.NullType, (_, count, to, _) -> Raw.zero(to, count));
    }
    DecimalType decimal = decimalType();
    return switch (physical) {
      case BOOLEAN -> format(BooleanType, null);
      case FLOAT -> format(FloatType, null);
      case DOUBLE -> format(DoubleType, null);
      case INT96 -> format(TimestampType, Converters::fromInt96);
      case INT32 -> decimal != null ? integers(decimal, true) : ints();
      case INT64 -> decimal != null ? integers(decimal, true) : longs();
      case BYTE_ARRAY -> decimal != null ? decimals(decimal, 0) : byteArrays();
      case FIXED_LEN_BYTE_ARRAY -> decimal != null ? decimals(decimal, width) : fixedByteArrays();
    };
  }

  /** Takes the name of the type that Spark gave the column. */
  ColumnFormat interval(String name) {
    DataType type = IntervalText.typeNamed(name).orElse(DataTypes.NullType);
    Damage.require(
        type.kind().isInterval()
            && physical
                == (type.kind() == DataType.Kind.DAY_TIME_INTERVAL ? Type.INT64 : Type.INT32),
        "an interval is not stored as one");
    return format(type, null);
  }

  private @Nullable DecimalType decimalType() {
    if (!logical.isSetDECIMAL() && converted != ConvertedType.DECIMAL) {
      return null;
    }
    int precision = logical.isSetDECIMAL() ? logical.getDECIMAL().precision : element.precision;
    int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().scale : element.scale;
    Damage.require(
        precision > 0 && scale >= 0 && scale <= precision, "a decimal type is not valid");
    return precision <= DecimalType.MAX_PRECISION ? new DecimalType(precision, scale) : null;
  }

  private ColumnFormat ints() {
    if (logical.isSetDATE() || converted == ConvertedType.DATE) {
      return format(DateType, null);
    } else if (isInteger(8, true, ConvertedType.INT_8)) {
      return integers(ByteType, true);
    } else if (isInteger(16, true, ConvertedType.INT_16)
        || isInteger(8, false, ConvertedType.UINT_8)) {
      return integers(ShortType, true);
    } else if (isInteger(32, false, ConvertedType.UINT_32)) {
      return integers(LongType, false);
    }
    return format(IntegerType, null);
  }

  private ColumnFormat longs() {
    if (logical.isSetTIMESTAMP()) {
      var timestamp = logical.getTIMESTAMP();
      DataType type = timestamp.isAdjustedToUTC ? TimestampType : TimestampNTZType;
      if (timestamp.unit.isSetMICROS()) {
        return format(type, null);
      }
      Damage.require(timestamp.unit.isSet(), "a timestamp has no unit");
      Converter fromNanos = truncatesNanos ? Converters::fromNanos : Converters::fromWholeMicros;
      return format(type, timestamp.unit.isSetMILLIS() ? Converters::fromMillis : fromNanos);
    } else if (converted == ConvertedType.TIMESTAMP_MICROS) {
      return format(TimestampType, null);
    } else if (converted == ConvertedType.TIMESTAMP_MILLIS) {
      return format(TimestampType, Converters::fromMillis);
    } else if (isInteger(64, false, ConvertedType.UINT_64)) {
      return integers(new DecimalType(20, 0), false);
    }
    return format(LongType, null);
  }

  private ColumnFormat byteArrays() {
    boolean text =
        logical.isSetSTRING()
            || logical.isSetENUM()
            || logical.isSetJSON()
            || converted == ConvertedType.UTF8
            || converted == ConvertedType.ENUM
            || converted == ConvertedType.JSON;
    return format(text ? StringType : BinaryType, null);
  }

  private ColumnFormat fixedByteArrays() {
    if (logical.isSetUUID() && width == 16) {
      return format(StringType, Converters::fromUuids);
    } else if (logical.isSetFLOAT16() && width == 2) {
      return format(FloatType, Converters::fromHalfFloats);
    }
    return format(BinaryType, Converters.fixedBytes(width));
  }

  private boolean isInteger(int bits, boolean signed, ConvertedType olderName) {
    return logical.isSetINTEGER()
        ? logical.getINTEGER().bitWidth == bits && logical.getINTEGER().isSigned == signed
        : converted == olderName;
  }

  private ColumnFormat integers(DataType type, boolean signed) {
    int toWidth = Storage.of(type).width();
    return format(type, toWidth == width ? null : Converters.integers(width, signed, toWidth));
  }

  private ColumnFormat decimals(DecimalType type, int fixedWidth) {
    return format(type, Converters.decimals(fixedWidth, Storage.of(type).width()));
  }

  private ColumnFormat format(DataType type, @Nullable Converter converter) {
    boolean optional = element.getRepetition_type() == FieldRepetitionType.OPTIONAL;
    return new ColumnFormat(physical, width, optional, type, converter);
  }
}
