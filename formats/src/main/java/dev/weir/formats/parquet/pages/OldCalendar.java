package dev.weir.formats.parquet.pages;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Type;

/**
 * Spark 2, and later ones if told to, count days before October 1582 in the Julian calendar, and
 * know no local mean times before 1900. Their footers say so. This gives back the dates and clock
 * times that were written, as Spark does.
 *
 * @param int96 whether timestamps of that type are in the old calendar
 * @param others whether dates and other timestamps are
 */
public record OldCalendar(boolean int96, boolean others, String zone) {
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long MICROS_OF_1900 =
      LocalDate.of(1900, 1, 1).toEpochDay() * MILLIS_PER_DAY * 1000;

  public static OldCalendar of(FileMetaData file) {
    Map<String, String> notes = new HashMap<>();
    for (KeyValue note :
        Objects.requireNonNullElse(file.getKey_value_metadata(), List.<KeyValue>of())) {
      notes.put(note.getKey(), note.getValue());
    }
    String version = notes.get("org.apache.spark.version");
    boolean old = version != null && version.matches("[012]\\..*");
    return new OldCalendar(
        old
            || (version != null && version.startsWith("3.0."))
            || notes.containsKey("org.apache.spark.legacyINT96"),
        old || notes.containsKey("org.apache.spark.legacyDateTime"),
        Objects.requireNonNullElse(notes.get("org.apache.spark.timeZone"), "UTC"));
  }

  /** Returns whether a column holds instants of this calendar, which do not keep their order. */
  public boolean movesTimes(ColumnFormat format) {
    return format.type().equals(DataTypes.TimestampType)
        && (format.physical() == Type.INT96 ? int96 : others);
  }

  /** Returns a format that reads a column in today's calendar. */
  public ColumnFormat applyTo(ColumnFormat format) {
    if (movesTimes(format)) {
      return format.withConverter((from, count, to, heap) -> {
        format.convert(from, count, to, heap);
        for (long at = to; at < to + 8L * count; at += 8) {
          Raw.putLong(
              at, Raw.getLong(at) < MICROS_OF_1900 ? micros(Raw.getLong(at)) : Raw.getLong(at));
        }
      });
    } else if (others && format.type().equals(DataTypes.DateType)) {
      return format.withConverter((from, count, to, _) -> {
        for (long at = 0; at < 4L * count; at += 4) {
          int day = Raw.getInt(from + at);
          Raw.putInt(to + at, day < FIRST_GREGORIAN_DAY ? day(day) : day);
        }
      });
    }
    return format;
  }

  private static int day(int day) {
    return (int)
        Math.max(
            Integer.MIN_VALUE,
            clock(day * MILLIS_PER_DAY, TimeZone.getTimeZone("UTC")).toLocalDate().toEpochDay());
  }

  private long micros(long micros) {
    TimeZone place = TimeZone.getTimeZone(zone);
    long seconds =
        clock(Math.floorDiv(micros, 1000), place).atZone(place.toZoneId()).toEpochSecond();
    if (seconds <= Long.MIN_VALUE / 1_000_000) {
      throw new WeirException(ErrorCode.ARITHMETIC_OVERFLOW, "A timestamp is out of range.");
    }
    return seconds * 1_000_000 + Math.floorMod(micros, 1_000_000);
  }

  /** A leap day that today's calendar lacks becomes the first of March. */
  private static LocalDateTime clock(long millis, TimeZone place) {
    Calendar old = new GregorianCalendar(place);
    old.setTimeInMillis(millis);
    int year =
        old.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - old.get(Calendar.YEAR)
            : old.get(Calendar.YEAR);
    return LocalDate.of(year, old.get(Calendar.MONTH) + 1, 1)
        .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L)
        .atTime(old.get(Calendar.HOUR_OF_DAY), old.get(Calendar.MINUTE), old.get(Calendar.SECOND));
  }
}
