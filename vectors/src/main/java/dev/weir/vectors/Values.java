package dev.weir.vectors;

import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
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
    Storage storage = Storage.of(type);
    if (storage == Storage.VIEW) {
      return ofBytes(type, Views.toBytes(address));
    }
    long high = storage == Storage.INT128 ? Raw.getLong(address + 8) : 0;
    return ofBits(type, Raw.get(address, Math.min(8, storage.width())), high);
  }

  /** Returns the value that a view's bytes stand for. It takes the array for its own. */
  public static Object ofBytes(DataType type, byte[] bytes) {
    return type.kind() == DataType.Kind.STRING
        ? new String(bytes, StandardCharsets.UTF_8)
        : type.kind().isNested() ? new NestedValue(type, bytes) : bytes;
  }

  /** Returns the value of fixed width that has some bits. Only those of 16 bytes have high ones. */
  public static Object ofBits(DataType type, long low, long high) {
    return switch (type.kind()) {
      case VOID, STRING, BINARY, ARRAY, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " has no bits.");
      case BOOLEAN -> low != 0;
      case TINYINT -> (byte) low;
      case SMALLINT -> (short) low;
      case INT -> (int) low;
      case BIGINT -> low;
      case FLOAT -> Float.intBitsToFloat((int) low);
      case DOUBLE -> Double.longBitsToDouble(low);
      case DECIMAL ->
          Storage.of(type) == Storage.INT64
              ? BigDecimal.valueOf(low, ((DecimalType) type).scale())
              : new BigDecimal(int128(low, high), ((DecimalType) type).scale());
      case DATE -> LocalDate.ofEpochDay(low);
      case TIMESTAMP -> instant(low);
      case YEAR_MONTH_INTERVAL -> Period.ofMonths((int) low).normalized();
      case DAY_TIME_INTERVAL -> Duration.of(low, ChronoUnit.MICROS);
      case CALENDAR_INTERVAL -> new CalendarInterval((int) (high >> 32), (int) high, low);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(low), ZoneOffset.UTC);
    };
  }

  /** Writes a value at an address; a date or time out of range is an ArithmeticException. */
  public static void write(DataType type, Object value, long address, ByteHeap heap) {
    Storage storage = Storage.of(type);
    if (storage == Storage.VIEW) {
      byte[] bytes = bytes(value);
      Views.copy(address, bytes, 0, bytes.length, heap);
      return;
    }
    Raw.put(address, Math.min(8, storage.width()), lowBits(type, value));
    if (storage == Storage.INT128) {
      Raw.putLong(address + 8, highBits(type, value));
    }
  }

  /** Returns the bytes of a value that a view holds, which must not be changed. */
  public static byte[] bytes(Object value) {
    return value instanceof String text
        ? text.getBytes(StandardCharsets.UTF_8)
        : value instanceof NestedValue nested ? nested.bytes : (byte[]) value;
  }

  /** Returns the low 64 bits of a value of fixed width. */
  public static long lowBits(DataType type, Object value) {
    return switch (type.kind()) {
      case VOID, STRING, BINARY, ARRAY, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " has no bits.");
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case TINYINT -> (Byte) value;
      case SMALLINT -> (Short) value;
      case INT -> (Integer) value;
      case BIGINT -> (Long) value;
      case FLOAT -> Float.floatToRawIntBits((Float) value);
      case DOUBLE -> Double.doubleToRawLongBits((Double) value);
      case DECIMAL -> unscaled(type, value).longValue();
      case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIMESTAMP -> micros((Instant) value);
      case YEAR_MONTH_INTERVAL -> Math.toIntExact(((Period) value).toTotalMonths());
      case DAY_TIME_INTERVAL -> micros(Instant.EPOCH.plus((Duration) value));
      case CALENDAR_INTERVAL -> ((CalendarInterval) value).microseconds();
      case TIMESTAMP_NTZ -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
    };
  }

  /** Returns the high 64 bits of a long decimal or a calendar interval. */
  public static long highBits(DataType type, Object value) {
    return value instanceof CalendarInterval interval
        ? (long) interval.months() << 32 | Integer.toUnsignedLong(interval.days())
        : unscaled(type, value).shiftRight(64).longValue();
  }

  private static BigInteger unscaled(DataType type, Object value) {
    return ((BigDecimal) value).setScale(((DecimalType) type).scale()).unscaledValue();
  }

  public static BigInteger readInt128(long address) {
    return int128(Raw.getLong(address), Raw.getLong(address + 8));
  }

  private static BigInteger int128(long low, long high) {
    return new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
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
