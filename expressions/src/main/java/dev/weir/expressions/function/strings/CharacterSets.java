package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Signature.BINARY;
import static dev.weir.expressions.function.Signature.BOOLEAN;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.compose.VectorList;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Text to and from the bytes of a character set, and the checking of UTF-8. */
public final class CharacterSets {
  private static final List<String> NAMES =
      List.of("iso-8859-1", "us-ascii", "utf-16", "utf-16be", "utf-16le", "utf-32", "utf-8");
  private static final int SHORT = 1024;
  private static final int REPLACEMENT = 0xFFFD;

  private CharacterSets() {}

  public static List<Definition> functions() {
    return List.of(
        coding("encode", STRING, BINARY, CharacterSets::encode),
        coding("decode bytes", BINARY, STRING, CharacterSets::decode),
        Signature.of(BOOLEAN, "is_valid_utf8", STRING)
            .with(STRICT, PURE)
            .is((_, out, text, _, _) -> Numbers.putFlag(out, isValid(text))),
        Signature.of(STRING, "make_valid_utf8", STRING)
            .with(STRICT, MAY_FAIL)
            .is((site, out, text, _, _) -> makeValid(site, out, text)),
        Signature.of(STRING, "validate_utf8", STRING)
            .with(STRICT, MAY_FAIL)
            .is(CharacterSets::validate),
        Control.lenient("validate_utf8"));
  }

  private static Definition coding(String name, DataType from, DataType to, Scalar operation) {
    return new Definition(
        Definition.function(name, STRICT, MAY_FAIL),
        2,
        2,
        all -> all.call(to, all.as(0, from), all.string(1)),
        (call, context) -> compile(call, operation, context));
  }

  /** A batch of ASCII is the same bytes in UTF-8, and is passed on as it is. */
  private static Evaluator compile(Call call, Scalar operation, CompileContext context) {
    Object names = ParsedArgument.text(context.workspace(), CharacterSets::named);
    if (!(call.argument(1) instanceof Literal(String set, DataType _)
        && set.equalsIgnoreCase("utf-8"))) {
      return new ScalarEvaluator(call, operation, context, names);
    }
    Expression given = call.argument(0);
    Evaluator operand = context.compile(given);
    Evaluator general =
        new ScalarEvaluator(
            call.withArguments(
                List.of(
                    new ColumnRef(0, SqlText.brief(given), given.type(), true), call.argument(1))),
            operation,
            context,
            names);
    VectorList column = new VectorList(1);
    Vector result = new Vector(call.type(), context.workspace());
    return input -> {
      Vector values = operand.evaluate(input);
      ColumnBounds known = given instanceof ColumnRef stored ? input.bounds(stored.index()) : null;
      if (values.encoding() == Vector.Encoding.CONSTANT
          || !((known != null && known.isAscii())
              || areShortAscii(values.values(), input.size()))) {
        return general.evaluate(column.set(0, values).resize(input.size()));
      }
      result.wrap(input.size(), values.values(), values.nulls());
      return result;
    };
  }

  /** A pass over long values is left to a loop that can be cancelled. */
  private static boolean areShortAscii(long views, int rows) {
    for (int row = 0; row < rows; row++) {
      long view = views + (long) row * Views.BYTES;
      if (Views.length(view) > SHORT || !isAscii(view)) {
        return false;
      }
    }
    return true;
  }

  private static boolean validate(Site site, long out, long view, long second, long third) {
    return isValid(view) ? same(out, view) : site.fail(ErrorCode.INVALID_CAST);
  }

  private static Charset named(String name) {
    if (!NAMES.contains(name.toLowerCase(Locale.ROOT))) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The character set '"
              + SqlText.shorten(name)
              + "' is not one of "
              + String.join(", ", NAMES)
              + ".");
    }
    return Charset.forName(name);
  }

  /** Makes a value the result, as it is. */
  static boolean same(long out, long view) {
    long second = Raw.getLong(view + 8);
    Raw.putLong(out, Raw.getLong(view));
    Raw.putLong(out + 8, second);
    return true;
  }

  static boolean isAscii(long view) {
    int length = Views.length(view);
    if (length <= Views.INLINE) {
      return ((Raw.getLong(view) >>> 32 | Raw.getLong(view + 8)) & Utf8.TOP_BITS) == 0;
    }
    long data = Views.data(view);
    // Up to four words, which may overlap, need no loop.
    long seen =
        Raw.getLong(data)
            | Raw.getLong(data + Math.min(8, length - 8))
            | Raw.getLong(data + Math.max(0, length - 16))
            | Raw.getLong(data + length - 8);
    for (int at = 16; at < length - 16; at += 8) {
      seen |= Raw.getLong(data + at);
    }
    return (seen & Utf8.TOP_BITS) == 0;
  }

  /**
   * Returns the bytes of the character at an address; or if it is none, minus the bytes that could
   * have begun one.
   */
  private static int measure(long at, long end) {
    int first = Raw.getByte(at) & 0xFF;
    if (first < 0xC2 || first > 0xF4) {
      return first < 0x80 ? 1 : -1;
    }
    int length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    // The second byte's range rules out long forms, surrogates, and what is past the last
    // character.
    int least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    int most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    for (int done = 1; done < length; done++, least = 0x80, most = 0xBF) {
      int next = at + done < end ? Raw.getByte(at + done) & 0xFF : 0;
      if (next < least || next > most) {
        return -done;
      }
    }
    return length;
  }

  private static boolean isValid(long view) {
    return isAscii(view) || isValidBeyondAscii(view);
  }

  private static boolean isValidBeyondAscii(long view) {
    long end = Views.data(view) + Views.length(view);
    for (long at = Views.data(view), size; at < end; at += size) {
      size = measure(at, end);
      if (size < 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Gives text with the replacement character for whatever is not UTF-8. The result may take the
   * view's own place.
   */
  static boolean makeValid(Site site, long out, long view) {
    return isValid(view) ? same(out, view) : replaceInvalid(site, out, view);
  }

  private static boolean replaceInvalid(Site site, long out, long view) {
    long end = Views.data(view) + Views.length(view);
    site.checkText(Views.length(view));
    StringBuilder text = site.startText();
    for (long at = Views.data(view), size; at < end; at += Math.abs(size)) {
      size = measure(at, end);
      text.appendCodePoint(size < 0 ? REPLACEMENT : Utf8.codePoint(at, at + size));
    }
    return site.finishText(out);
  }

  private static boolean isSameInAscii(Charset charset) {
    return charset.equals(StandardCharsets.US_ASCII) || charset.equals(StandardCharsets.ISO_8859_1);
  }

  private static boolean encode(Site site, long out, long text, long name, long third) {
    Charset charset = site.prepared(name, Charset.class);
    if (charset.equals(StandardCharsets.UTF_8) || (isSameInAscii(charset) && isAscii(text))) {
      return makeValid(site, out, text);
    }
    try {
      site.checkText(4L * Views.length(text));
      ByteBuffer bytes = charset.newEncoder().encode(CharBuffer.wrap(site.chars(text)));
      Raw.copyFromArray(
          bytes.array(), bytes.arrayOffset(), site.startBytes(out, bytes.limit()), bytes.limit());
      return site.finishBytes(out);
    } catch (CharacterCodingException _) {
      return site.fail(ErrorCode.INVALID_CAST);
    }
  }

  private static boolean decode(Site site, long out, long bytes, long name, long third) {
    Charset charset = site.prepared(name, Charset.class);
    if (charset.equals(StandardCharsets.UTF_8) || (isSameInAscii(charset) && isAscii(bytes))) {
      return validate(site, out, bytes, 0, 0);
    }
    try {
      site.checkText(2L * Views.length(bytes));
      site.startText().append(charset.newDecoder().decode(ByteBuffer.wrap(Views.toBytes(bytes))));
      return site.finishText(out);
    } catch (CharacterCodingException _) {
      return site.fail(ErrorCode.INVALID_CAST);
    }
  }
}
