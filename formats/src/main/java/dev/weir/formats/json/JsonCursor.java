package dev.weir.formats.json;

import dev.weir.core.Cancellation;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.formats.Doubles;
import dev.weir.formats.csv.cells.UsualSpellings;
import dev.weir.formats.output.Bytes;
import dev.weir.formats.text.JsonWriter;
import dev.weir.formats.text.TextWindow;
import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * Reads JSON a token at a time from native UTF-8, which {@link TextWindow#PADDING} zeros follow. It
 * throws {@link BadJson} where the text is not JSON. For one thread.
 */
public final class JsonCursor {
  public static final int DEEPEST = 1000;

  /** How JSON's writers spell the numbers that it lacks. */
  private static final List<String> NOT_FINITE =
      List.of("NaN", "Infinity", "+Infinity", "-Infinity", "INF", "+INF", "-INF");

  private static final long ZEROS = '0' * Utf8.ONES;

  private static final int MEMBERS_BETWEEN_CHECKS = 1 << 16;

  private final Set<JsonSyntax> syntax;
  private final Cancellation cancellation;
  private final Buffer copy;
  private final Bytes unescaped;

  /** Whether bytes that are not UTF-8 are an error. */
  boolean checksText;

  /** Whether a line feed ends the text. */
  boolean endsAtLine;

  long at;
  long end;
  int depth;
  private int members;

  /** Counts bytes of the text that were names of fields, and so became no value. */
  long nameBytes;

  /** What to add to an address in the text to get one that lasts as long as the batch. */
  long distance;

  // The last string or number.
  long text;
  int length;
  private boolean wasEscaped;

  // The last number: its digits, which fit if they are at most 18, and how many follow the point.
  long mantissa;
  int digits;
  int scale;
  boolean negative;

  /** Whether it has no exponent, and is finite. */
  boolean plain;

  public JsonCursor(Set<JsonSyntax> syntax, Workspace workspace) {
    this.syntax = syntax;
    cancellation = workspace.cancellation();
    copy = workspace.buffer();
    unescaped = new Bytes(workspace);
  }

  /** Starts on a copy of a string. */
  public JsonCursor open(long view) {
    int size = Views.length(view);
    at = copy.ensure((long) size + TextWindow.PADDING);
    end = Utf8.copy(Views.data(view), size, at);
    for (int word = 0; word < TextWindow.PADDING; word += Long.BYTES) {
      Raw.putLong(end + word, 0);
    }
    distance = Views.data(view) - at;
    depth = 0;
    return this;
  }

  public boolean atEnd() {
    return peek() == 0 && at >= end;
  }

  /** Moves to the next token and returns its first byte, or 0 at the end. */
  public int peek() {
    int next = Raw.getByte(at);
    return next > ' ' && next != '/' ? next : skipSpace();
  }

  private int skipSpace() {
    for (; ; at++) {
      int next = Raw.getByte(at);
      if (next == '/' && syntax.contains(JsonSyntax.COMMENTS)) {
        skipComment();
      } else if (next != ' ' && next != '\t' && next != '\r' && (next != '\n' || endsAtLine)) {
        return next;
      }
    }
  }

  /** Stops at its last byte. */
  private void skipComment() {
    int kind = Raw.getByte(++at);
    if (kind == '/') {
      while (at + 1 < end && Raw.getByte(at + 1) != '\n') {
        at++;
      }
      return;
    }
    do {
      at++;
      if (kind != '*' || at >= end || (endsAtLine && Raw.getByte(at) == '\n')) {
        throw unexpected("the end of a comment");
      }
    } while (Raw.getShort(at) != ('*' | '/' << 8));
    at++;
  }

  BadJson unexpected(String wanted) {
    int next = at >= end ? -1 : Utf8.codePoint(at, Utf8.next(at, end));
    String found =
        next < 0
            ? "the text ends"
            : next == '\n' || (next == '\r' && Raw.getByte(at + 1) == '\n')
                ? "the line ends"
                : next < ' '
                    ? "there is a control character"
                    : "there is '" + Character.toString(next) + "'";
    String advice =
        next == '/' && !syntax.contains(JsonSyntax.COMMENTS)
            ? " If that starts a comment, set the option `allowComments`."
            : "";
    return new BadJson(
        "it is not valid JSON: " + found + " where " + wanted + " should be." + advice);
  }

  /** Moves into the array or object that it is at, and returns true; or past it, if it is empty. */
  public boolean enter(char close) {
    at++;
    if (depth >= DEEPEST) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "JSON is nested deeper than the limit of 1,000 levels.");
    }
    if (peek() == close) {
      at++;
      return false;
    }
    depth++;
    return true;
  }

  /** Moves past a comma and returns true, or past the end of the array or object. */
  public boolean more(char close) {
    if ((++members & (MEMBERS_BETWEEN_CHECKS - 1)) == 0) {
      cancellation.check();
    }
    int next = peek();
    if (next != ',') {
      if (next != close) {
        throw unexpected("',' or '" + close + "'");
      }
      depth--;
    }
    at++;
    return next == ',';
  }

  /** Reads a name, and the colon after it. */
  public void name() {
    if (isString(peek())) {
      string();
    } else {
      bareName();
    }
    if (peek() != ':') {
      throw unexpected("':'");
    }
    at++;
  }

  private void bareName() {
    text = at;
    wasEscaped = false;
    for (int next;
        syntax.contains(JsonSyntax.BARE_NAMES)
            && ((next = Raw.getByte(at)) < 0
                || (next > ' ' && Character.isJavaIdentifierPart(next))); ) {
      at++;
    }
    length = (int) (at - text);
    if (length == 0) {
      throw unexpected("a name in quotes");
    }
  }

  /** Returns whether a token that starts with a byte is a string. */
  public boolean isString(int first) {
    return first == '"' || (first == '\'' && syntax.contains(JsonSyntax.SINGLE_QUOTES));
  }

  /** Reads the string that it is at. */
  public void string() {
    long start = at + 1;
    long next = plainEnd(start);
    if (Raw.getByte(next) != '"' || Raw.getByte(at) != '"') {
      unusualString();
      return;
    }
    text = start;
    length = (int) (next - start);
    wasEscaped = false;
    at = next + 1;
  }

  /**
   * Returns the address of the first quote, backslash, control character or byte that is not ASCII.
   */
  static long plainEnd(long start) {
    long next = start;
    long found;
    while ((found = JsonWriter.specials(Raw.getLong(next)) | (Raw.getLong(next) & Utf8.TOP_BITS))
        == 0) {
      next += Long.BYTES;
    }
    return next + (Long.numberOfTrailingZeros(found) >>> 3);
  }

  private void unusualString() {
    int quote = Raw.getByte(at++);
    long start = at;
    long run = at;
    unescaped.clear();
    for (int next; (next = Raw.getByte(at)) != quote; ) {
      if (next == '\\') {
        unescaped.add(run, at - run);
        unescape();
        run = at;
      } else if (next < 0 && checksText) {
        passCharacter();
      } else if (next >= 0
          && next < ' '
          && (at >= end
              || (next == '\n' && endsAtLine)
              || !syntax.contains(JsonSyntax.CONTROL_CHARACTERS))) {
        throw unexpected("the rest of a string");
      } else {
        at++;
      }
    }
    wasEscaped = run != start;
    if (wasEscaped) {
      unescaped.add(run, at - run);
    }
    text = wasEscaped ? unescaped.address() : start;
    length = (int) (wasEscaped ? unescaped.size() : at - start);
    at++;
  }

  private void passCharacter() {
    long next = Utf8.next(at, end);
    if (Utf8.encode(Utf8.codePoint(at, next), 0) != next - at
        || (Utf8.codePoint(at, next) == 0xFFFD && Views.load(at, 3) != 0xBDBFEF)) {
      throw new BadJson("the text is not valid UTF-8, which JSON must be.");
    }
    at = next;
  }

  private void unescape() {
    int letter = Raw.getByte(++at);
    int known = "\"\\/bfnrt".indexOf(letter);
    if (letter == 'u') {
      int point = hexadecimal();
      long second = at;
      if (Character.isHighSurrogate((char) point) && Raw.getShort(at) == ('\\' | 'u' << 8)) {
        at++;
        char low = (char) hexadecimal();
        if (Character.isLowSurrogate(low)) {
          point = Character.toCodePoint((char) point, low);
        } else {
          at = second;
        }
      }
      // JSON can escape half of a surrogate pair, which is no character.
      point = point >> 11 == Character.MIN_SURROGATE >> 11 ? 0xFFFD : point;
      Utf8.encode(point, unescaped.extend(Utf8.encode(point, 0)));
    } else if (known >= 0
        || isString(letter)
        || (at < end && letter != '\n' && syntax.contains(JsonSyntax.ANY_ESCAPE))) {
      unescaped.add(known < 0 ? (char) letter : "\"\\/\b\f\n\r\t".charAt(known));
      at++;
    } else {
      throw unexpected("an escape");
    }
  }

  private int hexadecimal() {
    int value = 0;
    for (int digit = 0; digit < 4; digit++) {
      int next = Raw.getByte(++at);
      if (!HexFormat.isHexDigit(next & 0xFF)) {
        throw unexpected("a hexadecimal digit");
      }
      value = value << 4 | HexFormat.fromHexDigit(next);
    }
    at++;
    return value;
  }

  /** Writes a view of the last string, which lasts as long as the batch and the heap. */
  public void view(long to, ByteHeap heap) {
    if (wasEscaped) {
      Views.copy(to, text, length, heap);
    } else {
      Views.point(to, text + distance, length);
    }
  }

  /** Returns whether the last string is the one that a view holds. */
  public boolean is(long view) {
    return length == Views.length(view) && Utf8.same(text, Views.data(view), length);
  }

  /** Returns the last string or number, or the start of a long one. */
  String shown() {
    byte[] bytes = new byte[Math.min(length, 1 << 16)];
    Raw.copyToArray(text, bytes, 0, bytes.length);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  /** Returns whether a token that starts with a byte can only be a number. */
  static boolean isNumber(int first) {
    return (first >= '0' && first <= '9')
        || first == '-'
        || first == '+'
        || first == 'N'
        || first == 'I';
  }

  /** Reads the number that it is at. */
  void number() {
    text = at;
    negative = Raw.getByte(at) == '-';
    at += negative ? 1 : 0;
    boolean zero = Raw.getByte(at) == '0';
    mantissa = 0;
    digits = takeDigits();
    scale = 0;
    plain = true;
    if (digits == 0 || (zero && digits > 1 && !syntax.contains(JsonSyntax.LEADING_ZEROS))) {
      notFinite();
      return;
    }
    if (Raw.getByte(at) == '.') {
      at++;
      scale = requireDigits();
      digits += scale;
    }
    if ((Raw.getByte(at) | ' ') == 'e') {
      exponent();
    }
    length = (int) (at - text);
  }

  boolean isInteger() {
    return plain && scale == 0;
  }

  boolean isFinite() {
    return digits > 0;
  }

  private void exponent() {
    at++;
    at += Raw.getByte(at) == '-' || Raw.getByte(at) == '+' ? 1 : 0;
    requireDigits();
    plain = false;
  }

  private int requireDigits() {
    int count = takeDigits();
    if (count == 0) {
      throw unexpected("a digit");
    }
    return count;
  }

  /**
   * Adds digits to the mantissa, up to eight at a time, so that how many there are is no branch.
   */
  private int takeDigits() {
    long start = at;
    int count;
    do {
      long word = Raw.getLong(at) ^ ZEROS;
      count =
          Long.numberOfTrailingZeros((word | (word + (0x7F - 9) * Utf8.ONES)) & Utf8.TOP_BITS)
              >>> 3;
      mantissa =
          mantissa * Decimals.power(count)
              + UsualSpellings.valueOfDigits(word << (32 - 4 * count) << (32 - 4 * count));
      at += count;
    } while (count == Long.BYTES);
    return (int) (at - start);
  }

  private void notFinite() {
    at = text;
    if (!syntax.contains(JsonSyntax.NOT_FINITE) || NOT_FINITE.stream().noneMatch(this::skip)) {
      throw unexpected("a value");
    }
    length = (int) (at - text);
    plain = false;
  }

  private boolean skip(String word) {
    for (int index = 0; index < word.length(); index++) {
      if (Raw.getByte(at + index) != word.charAt(index)) {
        return false;
      }
    }
    at += word.length();
    return true;
  }

  /** Moves past the null, true or false that it should be at. */
  void word() {
    int first = Raw.getByte(at);
    int letters = Raw.getInt(at + (first == 'f' ? 1 : 0));
    if (letters
        != (first == 'n'
            ? 0x6C6C756E
            : first == 't' ? 0x65757274 : first == 'f' ? 0x65736C61 : ~letters)) {
      throw unexpected("a value");
    }
    at += first == 'f' ? 5 : 4;
  }

  /** Moves past the next value, and checks it. */
  public void skip() {
    int first = peek();
    if (isString(first)) {
      string();
    } else if (first == '{' || first == '[') {
      char close = (char) (first + 2);
      for (boolean more = enter(close); more; more = more(close)) {
        if (first == '{') {
          name();
        }
        skip();
      }
    } else if (isNumber(first)) {
      number();
    } else {
      word();
    }
  }

  /**
   * Writes the next value as JSON with no spaces.
   *
   * @param keepsNumbers whether a fraction stays as it was written, and is not that of the nearest
   *     double
   */
  public void copy(Bytes out, boolean keepsNumbers) {
    int first = peek();
    long start = at;
    if (isString(first)) {
      string();
      JsonWriter.addString(text, length, out);
    } else if (first == '{' || first == '[') {
      char close = (char) (first + 2);
      out.add((char) first);
      for (boolean more = enter(close); more; ) {
        if (first == '{') {
          name();
          JsonWriter.addString(text, length, out);
          out.add(':');
        }
        copy(out, keepsNumbers);
        more = more(close);
        out.add(more ? "," : "");
      }
      out.add(close);
    } else {
      skip();
      if (keepsNumbers || !isNumber(first) || isAsPrinted()) {
        out.add(start, at - start);
      } else {
        addAsDouble(out);
      }
    }
  }

  /** Returns whether the last number is sure to be spelled as Java would print it. */
  private boolean isAsPrinted() {
    if (isInteger()) {
      return Raw.getByte(text + (negative ? 1 : 0)) != '0' || length == 1;
    }
    return plain
        && digits <= Doubles.SAFE_DIGITS
        && digits - scale <= 7
        && (scale == 1 || mantissa % 10 != 0)
        && (scale <= 3 || mantissa >= Decimals.power(scale - 3));
  }

  private void addAsDouble(Bytes out) {
    String number = shown().replace("INF", "Infinity");
    if (isInteger()) {
      out.add(new BigInteger(number).toString());
      return;
    }
    double value = Double.parseDouble(number);
    out.add(Double.isFinite(value) ? Double.toString(value) : "\"" + value + "\"");
  }
}
