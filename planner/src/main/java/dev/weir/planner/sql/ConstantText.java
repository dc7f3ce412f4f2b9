package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.planner.syntax.Position;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;

/** The values that SQL's numbers and quoted text stand for. */
final class ConstantText {
  /** More characters than it takes to write any double exactly. */
  private static final int LONGEST_NUMBER = 1100;

  private ConstantText() {}

  /** Reads a number, perhaps with a minus sign, into the type that its form and size give it. */
  static Literal number(String written, Position position) {
    String text = written.toUpperCase(Locale.ROOT);
    try {
      Number value = text.length() <= LONGEST_NUMBER ? number(text) : Double.NaN;
      if (Double.isFinite(value.doubleValue())) {
        return position.locate(() -> Literal.of(value));
      }
    } catch (NumberFormatException _) {
      // Reported below, as an infinite value is.
    }
    throw position.error(
        ErrorCode.SYNTAX_ERROR,
        "The number " + SqlText.shorten(written) + " does not fit its type.");
  }

  private static Number number(String text) {
    String digits = text.substring(0, text.length() - 1);
    if (text.endsWith("BD")) {
      return new BigDecimal(text.substring(0, text.length() - 2));
    }
    return switch (text.charAt(digits.length())) {
      case 'Y' -> Byte.valueOf(digits);
      case 'S' -> Short.valueOf(digits);
      case 'L' -> Long.valueOf(digits);
      case 'F' -> Float.valueOf(digits);
      case 'D' -> Double.valueOf(digits);
      default -> plainNumber(text);
    };
  }

  private static Number plainNumber(String text) {
    if (text.contains("E")) {
      return Double.valueOf(text);
    }
    BigDecimal exact = new BigDecimal(text);
    int bits = text.contains(".") ? Long.SIZE : exact.unscaledValue().bitLength();
    if (bits < Integer.SIZE) {
      return exact.intValue();
    }
    return bits < Long.SIZE ? (Number) exact.longValue() : exact;
  }

  static Literal binary(String token, Position position) {
    String digits = token.substring(2, token.length() - 1);
    try {
      return Literal.of(HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits));
    } catch (IllegalArgumentException _) {
      throw position.error(
          ErrorCode.SYNTAX_ERROR, "A binary constant holds only hexadecimal digits.");
    }
  }

  /** Removes the quotes and, unless the string is raw, reads its escapes. */
  static String string(String token) {
    char quote = token.charAt(0);
    int end = token.length() - 1;
    if (quote != '\'' && quote != '"') {
      return token.substring(2, end);
    }
    StringBuilder text = new StringBuilder(end);
    for (int at = 1; at < end; ) {
      char next = token.charAt(at++);
      if (next == '\\') {
        at = escape(token, at, text);
      } else {
        text.append(next);
        at += next == quote ? 1 : 0;
      }
    }
    return text.toString();
  }

  /** Appends what follows a backslash, and returns the position after it. */
  private static int escape(String token, int at, StringBuilder text) {
    char first = token.charAt(at);
    int digits = first == 'u' ? 4 : first == 'U' ? 8 : 0;
    long code =
        digits > 0 ? code(token, at + 1, digits, 16) : first <= '1' ? code(token, at, 3, 8) : -1;
    if (code >= 0 && code <= Character.MAX_CODE_POINT) {
      text.appendCodePoint((int) code);
      return at + (digits > 0 ? digits + 1 : 3);
    }
    int known = "0bnrtZ".indexOf(first);
    // LIKE needs the backslash before its wildcards.
    text.append(first == '%' || first == '_' ? "\\" : "")
        .append(known < 0 ? first : "\0\b\n\r\t\032".charAt(known));
    return at + 1;
  }

  private static long code(String token, int from, int digits, int radix) {
    long code = 0;
    for (int at = from; at < from + digits; at++) {
      // The closing quote is no digit, so this never passes the end.
      int digit = Character.digit(token.charAt(at), radix);
      if (digit < 0) {
        return -1;
      }
      code = code * radix + digit;
    }
    return code;
  }
}
