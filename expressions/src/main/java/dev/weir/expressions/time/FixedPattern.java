package dev.weir.expressions.time;

import dev.weir.memory.Raw;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A pattern such as {@code dd.MM.yyyy HH:mm}, in which every digit has its place, so that plain
 * text can be read and written with no search.
 */
final class FixedPattern {
  private static final String LETTERS = "yMdHms";
  private static final int ABSENT = -1;

  /** Where each letter's digits start. */
  private final int[] starts = new int[LETTERS.length()];

  /** The other characters, each with its place above its low byte. */
  private final int[] marks;

  private int length;

  private FixedPattern(int markCount) {
    marks = new int[markCount];
    Arrays.fill(starts, ABSENT);
  }

  /** Returns null if some part has no fixed width, or comes twice. */
  static @Nullable FixedPattern of(TimePattern.Part[] parts) {
    FixedPattern fixed =
        new FixedPattern((int) Arrays.stream(parts).filter(part -> part.count() == 0).count());
    int mark = 0;
    for (TimePattern.Part part : parts) {
      int field = LETTERS.indexOf(part.letter());
      if (part.count() == 0 && part.letter() < 128 && !Character.isDigit(part.letter())) {
        fixed.marks[mark++] = fixed.length++ << 8 | part.letter();
      } else if (field >= 0
          && part.count() == (field == 0 ? 4 : 2)
          && fixed.starts[field] == ABSENT) {
        fixed.starts[field] = fixed.length;
        fixed.length += part.count();
      } else {
        return null;
      }
    }
    return fixed;
  }

  /** Returns microseconds since 1970, or {@link PatternParser#NONE} if the text is not so plain. */
  long parse(long text, int bytes) {
    if (bytes != length) {
      return PatternParser.NONE;
    }
    int differences = 0;
    for (int mark : marks) {
      differences |= Raw.getByte(text + (mark >>> 8)) ^ (mark & 0xFF);
    }
    int century = pair(text, starts[0], 19);
    int year = pair(text + 2, starts[0], 70);
    int month = pair(text, starts[1], 1);
    int day = pair(text, starts[2], 1);
    int hour = pair(text, starts[3], 0);
    int minute = pair(text, starts[4], 0);
    int second = pair(text, starts[5], 0);
    int signs =
        century | year | hour | minute | second | (23 - hour) | (59 - minute) | (59 - second);
    year += 100 * century;
    return differences != 0 || signs < 0 || !Days.exists(year, month, day)
        ? PatternParser.NONE
        : Days.of(year, month, day) * Days.MICROS
            + hour * Days.HOUR
            + minute * Days.MINUTE
            + second * Days.SECOND;
  }

  int length() {
    return length;
  }

  /** Writes a time whose year has four digits. */
  void write(long micros, long text) {
    for (int mark : marks) {
      Raw.putByte(text + (mark >>> 8), (byte) mark);
    }
    long days = Days.ofMicros(micros);
    int year = (int) Days.year(days);
    int seconds = (int) (Days.timeOfDay(micros) / Days.SECOND);
    putPair(text, starts[0], year / 100);
    putPair(text + 2, starts[0], year % 100);
    putPair(text, starts[1], Days.month(days));
    putPair(text, starts[2], Days.dayOfMonth(days));
    putPair(text, starts[3], seconds / 3600);
    putPair(text, starts[4], seconds / 60 % 60);
    putPair(text, starts[5], seconds % 60);
  }

  private static void putPair(long text, int start, int value) {
    if (start != ABSENT) {
      Raw.putByte(text + start, (byte) ('0' + value / 10));
      Raw.putByte(text + start + 1, (byte) ('0' + value % 10));
    }
  }

  /** Reads two digits, or returns -1. */
  private static int pair(long text, int start, int otherwise) {
    if (start == ABSENT) {
      return otherwise;
    }
    int tens = Raw.getByte(text + start) - '0';
    int ones = Raw.getByte(text + start + 1) - '0';
    return (10 * tens + ones) | (tens | ones | (9 - tens) | (9 - ones)) >> 31;
  }
}
