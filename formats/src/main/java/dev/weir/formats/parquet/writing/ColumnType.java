package dev.weir.formats.parquet.writing;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** How a column is stored. Each has both of Parquet's annotations, for new and old readers. */
record ColumnType(SchemaElement element, Type physical, Storage storage, Place place) {
  /** Where an element lies in the schema: its names from the root, and its greatest levels. */
  record Place(List<String> path, int repetition, int definition) {
    static final Place ROOT = new Place(List.of(), 0, 0);

    Place child(SchemaElement element) {
      FieldRepetitionType kind = element.getRepetition_type();
      return new Place(
          Stream.concat(path.stream(), Stream.of(requireNonNull(element.getName()))).toList(),
          repetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0),
          definition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1));
    }
  }

  boolean optional() {
    return place.definition > 0;
  }

  private static final int INT32_DIGITS = 9;

  static ColumnType of(StructField field, Place parent) {
    SchemaElement element = new SchemaElement(field.name());
    Type physical = annotate(element, field.dataType());
    element
        .setType(physical)
        .setRepetition_type(
            field.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    return new ColumnType(element, physical, Storage.of(field.dataType()), parent.child(element));
  }

  private static Type annotate(SchemaElement element, DataType type) {
    switch (type.kind()) {
      case TINYINT ->
          element
              .setLogicalType(LogicalType.INTEGER(new IntType((byte) 8, true)))
              .setConverted_type(ConvertedType.INT_8);
      case SMALLINT ->
          element
              .setLogicalType(LogicalType.INTEGER(new IntType((byte) 16, true)))
              .setConverted_type(ConvertedType.INT_16);
      case DATE ->
          element
              .setLogicalType(LogicalType.DATE(new DateType()))
              .setConverted_type(ConvertedType.DATE);
      case STRING ->
          element
              .setLogicalType(LogicalType.STRING(new StringType()))
              .setConverted_type(ConvertedType.UTF8);
      case TIMESTAMP ->
          element.setLogicalType(timestamp(true)).setConverted_type(ConvertedType.TIMESTAMP_MICROS);
      case TIMESTAMP_NTZ -> element.setLogicalType(timestamp(false));
      case VOID -> element.setLogicalType(LogicalType.UNKNOWN(new NullType()));
      default -> {}
    }
    return switch (type.kind()) {
      case BOOLEAN -> Type.BOOLEAN;
      case VOID, TINYINT, SMALLINT, INT, DATE, YEAR_MONTH_INTERVAL -> Type.INT32;
      case BIGINT, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL -> Type.INT64;
      case FLOAT -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case STRING, BINARY -> Type.BYTE_ARRAY;
      case CALENDAR_INTERVAL, ARRAY, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " is not a leaf.");
      case DECIMAL -> decimal(element, (DecimalType) type);
    };
  }

  private static LogicalType timestamp(boolean instant) {
    return LogicalType.TIMESTAMP(new TimestampType(instant, TimeUnit.MICROS(new MicroSeconds())));
  }

  private static Type decimal(SchemaElement element, DecimalType type) {
    element
        .setLogicalType(
            LogicalType.DECIMAL(
                new org.apache.parquet.format.DecimalType(type.scale(), type.precision())))
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(type.precision())
        .setScale(type.scale());
    if (Storage.of(type) == Storage.INT128) {
      element.setType_length(Storage.INT128.width());
      return Type.FIXED_LEN_BYTE_ARRAY;
    }
    return type.precision() <= INT32_DIGITS ? Type.INT32 : Type.INT64;
  }

  /** Adds values in the plain encoding, except that a boolean still takes a byte. */
  void addPlain(long values, int count, Bytes out) {
    int width = storage.width();
    if (storage == Storage.VIEW) {
      addStrings(values, count, out);
    } else if (storage == Storage.INT128) {
      long to = out.extend((long) count * width);
      for (long at = 0; at < (long) count * width; at += Long.BYTES) {
        Raw.putLong(to + (at ^ Long.BYTES), Long.reverseBytes(Raw.getLong(values + at)));
      }
    } else if (physical == Type.INT32 && width != Integer.BYTES) {
      long to = out.extend(4L * count);
      for (int at = 0; at < count; at++) {
        Raw.putInt(to + 4L * at, (int) Raw.get(values + (long) at * width, width));
      }
    } else {
      out.add(values, (long) count * width);
    }
  }

  private static void addStrings(long views, int count, Bytes out) {
    long to =
        out.reserve((long) count * Views.BYTES + Views.outsideBytes(views, Views.BYTES, count));
    for (long view = views; view < views + (long) count * Views.BYTES; view += Views.BYTES) {
      int length = Views.length(view);
      // A short view is already a length and its bytes.
      Raw.putLong(to, Raw.getLong(view));
      Raw.putLong(to + 8, Raw.getLong(view + 8));
      if (length > Views.INLINE) {
        Views.copyLong(Views.data(view), to + Integer.BYTES, length);
      }
      to += Integer.BYTES + length;
    }
    out.endAt(to);
  }
}
