package dev.weir;

import dev.weir.objects.JavaClass;
import dev.weir.types.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** Makes {@link Encoder}s, under Spark's names. One of plain values has a column {@code value}. */
@SuppressWarnings("IdentifierName")
public final class Encoders {
  private Encoders() {}

  /** Encodes records, or beans with getters and setters, with a column for each property. */
  public static <T> Encoder<T> bean(Class<T> type) {
    return new Encoder<>(type, JavaClass.of(type).schema(), false);
  }

  /** Encodes rows that have some columns. */
  public static Encoder<Row> row(StructType schema) {
    return new Encoder<>(Row.class, schema, false);
  }

  private static <T> Encoder<T> values(Class<T> type) {
    return new Encoder<>(type, new StructType().add("value", JavaClass.typeOf(type)), true);
  }

  /** Encodes {@code String} values. */
  public static Encoder<String> STRING() {
    return values(String.class);
  }

  /** Encodes {@code Boolean} values. */
  public static Encoder<Boolean> BOOLEAN() {
    return values(Boolean.class);
  }

  /** Encodes {@code Byte} values. */
  public static Encoder<Byte> BYTE() {
    return values(Byte.class);
  }

  /** Encodes {@code Short} values. */
  public static Encoder<Short> SHORT() {
    return values(Short.class);
  }

  /** Encodes {@code Integer} values. */
  public static Encoder<Integer> INT() {
    return values(Integer.class);
  }

  /** Encodes {@code Long} values. */
  public static Encoder<Long> LONG() {
    return values(Long.class);
  }

  /** Encodes {@code Float} values. */
  public static Encoder<Float> FLOAT() {
    return values(Float.class);
  }

  /** Encodes {@code Double} values. */
  public static Encoder<Double> DOUBLE() {
    return values(Double.class);
  }

  /** Encodes {@code BigDecimal} values. */
  public static Encoder<BigDecimal> DECIMAL() {
    return values(BigDecimal.class);
  }

  /** Encodes {@code byte[]} values. */
  public static Encoder<byte[]> BINARY() {
    return values(byte[].class);
  }

  /** Encodes {@code LocalDate} values. */
  public static Encoder<LocalDate> LOCALDATE() {
    return values(LocalDate.class);
  }

  /** Encodes {@code Instant} values. */
  public static Encoder<Instant> INSTANT() {
    return values(Instant.class);
  }

  /** Encodes {@code LocalDateTime} values. */
  public static Encoder<LocalDateTime> LOCALDATETIME() {
    return values(LocalDateTime.class);
  }
}
