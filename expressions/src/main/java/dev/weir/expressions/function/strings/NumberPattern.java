package dev.weir.expressions.function.strings;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A pattern of {@code to_number} and {@code to_char}, such as {@code S$9,999.00}. An instance
 * serves one thread.
 */
final class NumberPattern {
  private static final Pattern FORM =
      Pattern.compile("(MI|S)?(\\$)?([09]++(?:[,G][09]++)*+)?(?:([.D])([09]*+))?(MI|S|PR)?");

  /** The most characters that signs, a dollar and a point add. */
  private static final int MARKS = 6;

  private enum Sign {
    NONE,
    S,
    MI,
    PR
  }

  final DecimalType type;

  private final Sign leading;
  private final Sign trailing;
  private final boolean hasDollar;
  private final boolean hasPoint;

  /**
   * The places before the point: a comma, or for a digit that which starts its group. A group that
   * starts with 0 has all its digits.
   */
  private final byte[] places;

  /** Whether bare digits can be in the pattern, and fit a long. */
  private final boolean takesPlain;

  private final byte[] text;
  private int length;
  private long at;

  NumberPattern(String written) {
    Matcher form = FORM.matcher(written.toUpperCase(Locale.ROOT));
    String[] groups =
        form.matches() && form.group(3) != null ? form.group(3).split("[,G]", -1) : new String[0];
    int scale = form.hasMatch() && form.group(5) != null ? form.group(5).length() : 0;
    int precision = Stream.of(groups).mapToInt(String::length).sum() + scale;
    if (precision == 0
        || precision > DecimalType.MAX_PRECISION
        || (form.group(1) != null && form.group(1).equals(form.group(6)))) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "'"
              + SqlText.shorten(written)
              + "' is not a pattern of numbers. One has up to 38 digits, in the order [S or MI][$]9,999[.99][S, MI or PR].");
    }
    type = new DecimalType(precision, scale);
    leading = form.group(1) == null ? Sign.NONE : Sign.valueOf(form.group(1));
    trailing = form.group(6) == null ? Sign.NONE : Sign.valueOf(form.group(6));
    hasDollar = form.group(2) != null;
    hasPoint = form.group(4) != null;
    places =
        Stream.of(groups)
            .map(group -> group.substring(0, 1).repeat(group.length()))
            .collect(Collectors.joining(","))
            .getBytes(StandardCharsets.US_ASCII);
    text = new byte[places.length + scale + MARKS];
    takesPlain = groups.length == 1 && !hasDollar && precision <= Storage.INT64_DIGITS;
  }

  /** Writes the decimal that a view's text is, or returns false if that is not in the pattern. */
  boolean parse(Site site, long out, long view) {
    return (takesPlain && parsePlain(out, view)) || parseAny(site, out, view);
  }

  /** Reads digits and perhaps a fraction in one pass, or returns false on any doubt. */
  private boolean parsePlain(long out, long view) {
    long data = Views.data(view);
    int size = Views.length(view);
    int point = size;
    long number = 0;
    for (int next = 0; next < size; next++) {
      int character = Raw.getByte(data + next);
      if (isDigit(character)) {
        number = number * 10 + (character - '0');
      } else if (character == '.' && hasPoint && point == size) {
        point = next;
      } else {
        return false;
      }
    }
    int fraction = Math.max(size - point - 1, 0);
    if (point == 0
        || point > places.length
        || (point < places.length && places[0] == '0')
        || fraction > type.scale()) {
      return false;
    }
    Raw.putLong(out, number * Decimals.power(type.scale() - fraction));
    return true;
  }

  private boolean parseAny(Site site, long out, long view) {
    at = Views.data(view);
    long end = at + Views.length(view);
    boolean bracketed = trailing == Sign.PR && skip('<', end);
    boolean negative = isNegative(leading, end);
    if (hasDollar && !skip('$', end)) {
      return false;
    }
    long start = at;
    if (places.length > 0 && !fitsPlaces(start, skipDigits(end))) {
      return false;
    }
    long point = hasPoint && skip('.', end) ? at : end;
    long last = type.scale() > 0 ? skipDigits(end) : at;
    negative ^= isNegative(trailing, end) ^ bracketed;
    if ((bracketed && !skip('>', end)) || at < end) {
      return false;
    }
    WideInteger wide = site.left().set(0);
    long number = 0;
    int digits = 0;
    int fraction = 0;
    for (long next = start; next < last; next++) {
      int digit = Raw.getByte(next) - '0';
      if (digit >= 0 && ++digits <= type.precision()) {
        number = number * 10 + digit;
        fraction += next >= point ? 1 : 0;
        if (type.precision() > Storage.INT64_DIGITS && !(wide.multiply(10) && wide.grow(digit))) {
          return false;
        }
      } else if (digit >= 0 || (digit == ',' - '0' && next >= point)) {
        return false;
      }
    }
    wide = type.precision() > Storage.INT64_DIGITS ? wide : wide.set(number);
    return digits > 0
        && fraction <= type.scale()
        && wide.scaleUp(type.scale() - fraction)
        && wide.negateIf(negative).store(out, type.precision());
  }

  private boolean skip(char expected, long end) {
    boolean found = at < end && Raw.getByte(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean isNegative(Sign sign, long end) {
    return (sign == Sign.MI || (sign == Sign.S && !skip('+', end))) && skip('-', end);
  }

  /** Passes digits, commas and white space, and returns where they end. */
  private long skipDigits(long end) {
    while (at < end
        && (isDigit(Raw.getByte(at))
            || Raw.getByte(at) == ','
            || Character.isWhitespace(Raw.getByte(at)))) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  /** Matches the groups of some digits with the pattern's, from the right. */
  private boolean fitsPlaces(long start, long end) {
    int place = places.length - 1;
    for (long next = end - 1; next >= start; next--) {
      byte character = Raw.getByte(next);
      while (character == ',' && place >= 0 && places[place] == '9') {
        place--;
      }
      if (character > ' ' && (place < 0 || (places[place--] == ',') != (character == ','))) {
        return false;
      }
    }
    while (place >= 0 && places[place] != '0') {
      place--;
    }
    return place < 0;
  }

  /** Writes the plain text of a decimal in the pattern. Digits that do not all fit become #. */
  boolean write(Site site, long out, CharSequence number) {
    boolean negative = number.charAt(0) == '-';
    int first = negative ? 1 : 0;
    int end = number.length();
    int point = first;
    while (point < end && number.charAt(point) != '.') {
      point++;
    }
    first += number.charAt(first) == '0' ? 1 : 0;
    while (end > point + 1 && number.charAt(end - 1) == '0') {
      end--;
    }
    int next = point - Coercion.wholeDigits(type);
    boolean overflows = next > first || end - point - 1 > type.scale();
    length = 0;
    if (trailing == Sign.PR && negative) {
      add('<');
    }
    addSign(leading, negative);
    if (hasDollar) {
      add('$');
    }
    for (byte place : places) {
      if (place == ','
          ? length == 0 || !isDigit(text[length - 1])
          : !overflows && next < first && place == '9') {
        addPadding();
      } else {
        add(place == ',' ? ',' : overflows ? '#' : next < first ? '0' : number.charAt(next));
      }
      next += place == ',' ? 0 : 1;
    }
    if (hasPoint) {
      if (length > 0 && text[length - 1] == ' ') {
        text[length - 1] = '0';
      }
      add(type.scale() == 0 ? ' ' : '.');
    }
    for (int digit = point + 1; digit <= point + type.scale(); digit++) {
      add(overflows ? '#' : digit < end ? number.charAt(digit) : '0');
    }
    addSign(trailing, negative);
    Raw.copyFromArray(text, 0, site.startBytes(out, length), length);
    return site.finishBytes(out);
  }

  private void add(char character) {
    text[length++] = (byte) character;
  }

  /** A space goes before any signs, which so stay next to the number. */
  private void addPadding() {
    int place = length++;
    for (;
        place > 0 && (text[place - 1] == '+' || text[place - 1] == '-' || text[place - 1] == '<');
        place--) {
      text[place] = text[place - 1];
    }
    text[place] = ' ';
  }

  /** A sign goes before any spaces, for the same reason. */
  private void addSign(Sign sign, boolean negative) {
    if (sign == Sign.NONE) {
      return;
    }
    int place = length;
    add(' ');
    if (negative || sign == Sign.S) {
      while (place > 0 && text[place - 1] == ' ') {
        place--;
      }
      text[place] = (byte) (sign == Sign.PR ? '>' : negative ? '-' : '+');
    } else if (sign == Sign.PR) {
      add(' ');
    }
  }
}
