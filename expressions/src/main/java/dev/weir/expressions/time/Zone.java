package dev.weir.expressions.time;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;

/** A time zone's offsets, for one thread. Most days have one offset, which is remembered. */
public final class Zone {
  private static final int REMEMBERED_WEEKS = 4096;

  /** About how much heap one takes. */
  public static final int HEAP_BYTES = 2 * Integer.BYTES * REMEMBERED_WEEKS;

  private static final long WEEK_SECONDS = 7 * 86_400;

  /** No offset is as large as this. */
  private static final long MARGIN_SECONDS = 86_400;

  private static final int VARIES = Integer.MIN_VALUE;

  private final ZoneRules rules;
  private final int[] weeks = new int[REMEMBERED_WEEKS];
  private final int[] offsets = new int[REMEMBERED_WEEKS];

  public Zone(String name) {
    try {
      rules = ZoneId.of(name.replaceFirst("([-+])(\\d):", "$10$2:"), ZoneId.SHORT_IDS).getRules();
    } catch (DateTimeException _) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + SqlText.shorten(name) + "' is not a time zone, such as Europe/Oslo or +02:00.");
    }
    Arrays.fill(weeks, Integer.MIN_VALUE);
  }

  /** Returns the seconds that the zone is ahead of UTC, at an instant or else at a local time. */
  public long offset(long micros, boolean local) {
    long seconds = Math.floorDiv(micros, Days.SECOND);
    int week = (int) Math.floorDiv(seconds, WEEK_SECONDS);
    int slot = week & (REMEMBERED_WEEKS - 1);
    if (weeks[slot] != week) {
      Instant start = Instant.ofEpochSecond(week * WEEK_SECONDS - MARGIN_SECONDS);
      ZoneOffsetTransition next = rules.nextTransition(start);
      boolean steady =
          next == null || next.toEpochSecond() > (week + 1L) * WEEK_SECONDS + MARGIN_SECONDS;
      weeks[slot] = week;
      offsets[slot] = steady ? rules.getOffset(start).getTotalSeconds() : VARIES;
    }
    if (offsets[slot] != VARIES) {
      return offsets[slot];
    }
    // For a local time that is skipped or repeated, this is the offset before the change.
    return (local
            ? rules.getOffset(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC))
            : rules.getOffset(Instant.ofEpochSecond(seconds)))
        .getTotalSeconds();
  }
}
