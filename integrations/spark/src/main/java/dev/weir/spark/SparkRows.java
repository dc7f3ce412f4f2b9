package dev.weir.spark;

import dev.weir.types.ArrayType;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Values;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.heap.HeapColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's internal rows as batches, and back. Both count days and microseconds from 1970. */
final class SparkRows {
  private static final int BATCH_ROWS = 1024;

  private SparkRows() {}

  /** Returns the same batch again and again, filled with the next rows. */
  static Iterator<HeapBatch> batches(
      scala.collection.Iterator<InternalRow> rows, StructType schema) {
    HeapBatch batch = new HeapBatch(schema);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public HeapBatch next() {
        batch.truncate(0);
        batch.reserve(BATCH_ROWS);
        while (batch.size() < BATCH_ROWS
            && batch.stringBytes(batch.size()) < Workspace.BATCH_STRING_BYTES
            && rows.hasNext()) {
          InternalRow row = rows.next();
          for (int column = 0; column < schema.size(); column++) {
            copy(row, column, batch.column(column), batch.size());
          }
          batch.adopt(1);
        }
        return batch;
      }
    };
  }

  private static void copy(InternalRow from, int column, HeapColumn into, int row) {
    if (from.isNullAt(column)) {
      into.set(row, null);
      return;
    }
    switch (into.type().kind()) {
      case INT, DATE, YEAR_MONTH_INTERVAL -> into.setHalfWord(row, from.getInt(column));
      case BIGINT, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL ->
          into.setWord(row, from.getLong(column));
      case DOUBLE -> into.setWord(row, Double.doubleToRawLongBits(from.getDouble(column)));
      default -> into.set(row, toWeir(from, column, into.type()));
    }
  }

  private static @Nullable Object toWeir(SpecializedGetters from, int at, DataType type) {
    if (from.isNullAt(at)) {
      return null;
    }
    return switch (type.kind()) {
      case VOID -> null;
      case BOOLEAN -> from.getBoolean(at);
      case TINYINT -> from.getByte(at);
      case SMALLINT -> from.getShort(at);
      case FLOAT -> from.getFloat(at);
      case DOUBLE -> from.getDouble(at);
      case INT, DATE, YEAR_MONTH_INTERVAL -> Values.ofBits(type, from.getInt(at), 0);
      case BIGINT, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL ->
          Values.ofBits(type, from.getLong(at), 0);
      case DECIMAL -> {
        DecimalType decimal = (DecimalType) type;
        yield from.getDecimal(at, decimal.precision(), decimal.scale()).toJavaBigDecimal();
      }
      case STRING -> from.getUTF8String(at).toString();
      case BINARY -> from.getBinary(at);
      case CALENDAR_INTERVAL ->
          new CalendarInterval(
              from.getInterval(at).months,
              from.getInterval(at).days,
              from.getInterval(at).microseconds);
      case ARRAY, MAP, STRUCT -> NestedValue.of(type, members(from, at, type));
    };
  }

  /** A map's members are its keys and values in turns. */
  private static List<@Nullable Object> members(SpecializedGetters from, int at, DataType type) {
    List<@Nullable Object> members = new ArrayList<>();
    List<DataType> types = type.memberTypes();
    if (type instanceof ArrayType) {
      ArrayData array = from.getArray(at);
      for (int index = 0; index < array.numElements(); index++) {
        members.add(toWeir(array, index, types.getFirst()));
      }
    } else if (type instanceof MapType) {
      MapData map = from.getMap(at);
      for (int index = 0; index < map.numElements(); index++) {
        members.add(toWeir(map.keyArray(), index, types.getFirst()));
        members.add(toWeir(map.valueArray(), index, types.getLast()));
      }
    } else {
      InternalRow struct = from.getStruct(at, types.size());
      for (int index = 0; index < types.size(); index++) {
        members.add(toWeir(struct, index, types.get(index)));
      }
    }
    return members;
  }

  static InternalRow row(HeapBatch batch, int row) {
    @Nullable Object[] values = new Object[batch.schema().size()];
    for (int at = 0; at < values.length; at++) {
      values[at] = toSpark(batch.column(at).get(row), batch.column(at).type());
    }
    return new GenericInternalRow(values);
  }

  private static @Nullable Object toSpark(@Nullable Object value, DataType type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case CALENDAR_INTERVAL -> {
        CalendarInterval interval = (CalendarInterval) value;
        yield new org.apache.spark.unsafe.types.CalendarInterval(
            interval.months(), interval.days(), interval.microseconds());
      }
      case DATE, YEAR_MONTH_INTERVAL -> (int) Values.lowBits(type, value);
      case TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL -> Values.lowBits(type, value);
      case STRING -> UTF8String.fromString((String) value);
      case DECIMAL ->
          Decimal.apply(
              (BigDecimal) value, ((DecimalType) type).precision(), ((DecimalType) type).scale());
      case ARRAY -> new GenericArrayData(every(1, 0, (NestedValue) value, type));
      case MAP ->
          new ArrayBasedMapData(
              new GenericArrayData(every(2, 0, (NestedValue) value, type)),
              new GenericArrayData(every(2, 1, (NestedValue) value, type)));
      case STRUCT -> new GenericInternalRow(every(1, 0, (NestedValue) value, type));
      default -> value;
    };
  }

  /** Returns the members that are a step apart, from some one on. */
  private static @Nullable Object[] every(int step, int first, NestedValue value, DataType type) {
    List<@Nullable Object> members = value.members();
    List<DataType> types = type.memberTypes();
    return IntStream.iterate(first, at -> at < members.size(), at -> at + step)
        .<@Nullable Object>mapToObj(at -> toSpark(members.get(at), types.get(at % types.size())))
        .toArray();
  }
}
