package dev.weir.formats.files;

import dev.weir.expressions.time.Zone;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;

/**
 * Times as a folder, a log or a caller has them: with a space or a T, and with or without an
 * offset.
 */
public final class TimeText {
  private static final DateTimeFormatter ANY =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffset("+HH:mm:ss", "Z")
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final DateTimeFormatter ZONED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private TimeText() {}

  /** Takes text with no offset for UTC. */
  public static Instant instant(String text) {
    return instant(text, Zone.UTC);
  }

  /** Throws IllegalArgumentException on other text. */
  public static Instant instant(String text, Zone otherwise) {
    try {
      TemporalAccessor time = ANY.parse(text.strip().replace(' ', 'T'));
      return LocalDateTime.from(time)
          .atZone(Objects.requireNonNullElse(time.query(TemporalQueries.zone()), otherwise.id()))
          .toInstant();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public static LocalDateTime local(String text) {
    return LocalDateTime.ofInstant(instant(text), ZoneOffset.UTC);
  }

  /** Returns the form that means the same to a reader in any zone. */
  public static String zoned(Instant time) {
    return ZONED.format(time);
  }
}
