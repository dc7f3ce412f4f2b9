package dev.weir.vectors;

import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Single values as the Java objects that {@link DataTypes} lists, for literals and for the edge of
 * the API. These allocate, so no operator calls them for each row.
 */
public final class Values {
  private static final long MICROS = 1_000_000;

  private Values() {}

  public static @Nullable Object get(Vector vector, int row) {
    Objects.checkIndex(row, vector.size());
    return vector.isNull(row)
        ? null
        : read(vector.type(), vector.values() + (long) row * vector.width());
  }

  /** Hands on each row of a batch as a new array. */
  public static void forEachRow(Batch batch, Consumer<@Nullable Object[]> taker) {
    for (int row = 0; row < batch.size(); row++) {
      @Nullable Object[] values = new Object[batch.columnCount()];
      for (int column = 0; column < values.length; column++) {
        values[column] = get(batch.column(column), row);
      }
      taker.accept(values);
    }
  }

  /** Sets a row of a started vector. The value must be of the type's class, and fit the type. */
  public static void set(Vector vector, int row, @Nullable Object value) {
    Objects.checkIndex(row, vector.size());
    if (value == null) {
      vector.setNull(row);
    } else {
      write(vector.type(), value, vector.values() + (long) row * vector.width(), vector.heap());
    }
  }

  public static void setConstant(Vector vector, int rows, @Nullable Object value) {
    if (value == null) {
      vector.setConstantNull(rows);
    } else {
      write(vector.type(), value, vector.startConstant(rows), vector.heap());
    }
  }

  /** Returns the value at an address, which is not a null. */
  public static Object read(DataType type, long address) {
    return switch (type.kind()) {
      case VOID -> throw new IllegalArgumentException("A void is always null.");
      case BOOLEAN -> Raw.getByte(address) != 0;
      case TINYINT -> Raw.getByte(address);
      case SMALLINT -> Raw.getShort(address);
      case INT -> Raw.getInt(address);
      case BIGINT -> Raw.getLong(address);
      case FLOAT -> Raw.getFloat(address);
      case DOUBLE -> Raw.getDouble(address);
      case DECIMAL ->
          Storage.of(type) == Storage.INT64
              ? BigDecimal.valueOf(Raw.getLong(address), ((DecimalType) type).scale())
              : new BigDecimal(readInt128(address), ((DecimalType) type).scale());
      case STRING -> Views.toText(address);
      case BINARY -> Views.toBytes(address);
      case DATE -> LocalDate.ofEpochDay(Raw.getInt(address));
      case TIMESTAMP -> instant(Raw.getLong(address));
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(Raw.getLong(address)), ZoneOffset.UTC);
    };
  }

  /** Writes a value at an address; a date or time out of range is an ArithmeticException. */
  public static void write(DataType type, Object value, long address, ByteHeap heap) {
    switch (type.kind()) {
      case VOID -> throw new IllegalArgumentException("A void is always null.");
      case BOOLEAN -> Raw.putByte(address, (byte) ((Boolean) value ? 1 : 0));
      case TINYINT -> Raw.putByte(address, (Byte) value);
      case SMALLINT -> Raw.putShort(address, (Short) value);
      case INT -> Raw.putInt(address, (Integer) value);
      case BIGINT -> Raw.putLong(address, (Long) value);
      case FLOAT -> Raw.putFloat(address, (Float) value);
      case DOUBLE -> Raw.putDouble(address, (Double) value);
      case DECIMAL -> {
        BigInteger unscaled =
            ((BigDecimal) value).setScale(((DecimalType) type).scale()).unscaledValue();
        Raw.putLong(address, unscaled.longValue());
        if (Storage.of(type) == Storage.INT128) {
          Raw.putLong(address + 8, unscaled.shiftRight(64).longValue());
        }
      }
      case STRING, BINARY -> {
        byte[] bytes =
            value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
        Views.copy(address, bytes, 0, bytes.length, heap);
      }
      case DATE -> Raw.putInt(address, Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIMESTAMP -> Raw.putLong(address, micros((Instant) value));
      case TIMESTAMP_NTZ ->
          Raw.putLong(address, micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
    }
  }

  public static BigInteger readInt128(long address) {
    return new BigInteger(
        ByteBuffer.allocate(16)
            .putLong(Raw.getLong(address + 8))
            .putLong(Raw.getLong(address))
            .array());
  }

  public static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, MICROS), Math.floorMod(micros, MICROS) * 1000);
  }

  /** Returns the microseconds since 1970, dropping anything finer. */
  @SuppressWarnings("JavaInstantGetSecondsGetNano")
  public static long micros(Instant instant) {
    // Borrowing a second keeps the earliest timestamp from overflowing on the way.
    int borrow = instant.getEpochSecond() < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond() + borrow, MICROS),
        instant.getNano() / 1000 - borrow * MICROS);
  }
}
