package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.BOOLEAN;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.Chars;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import java.util.List;
import java.util.stream.IntStream;

/** Hiding the letters and digits of text, checking a card's number, and quoting. */
public final class Masks {
  private static final List<Expression> DEFAULTS =
      List.of(Literal.of("X"), Literal.of("x"), Literal.of("n"), new Literal(null, STRING));

  private Masks() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            function("mask", NULL_IF_FIRST, MAY_FAIL),
            1,
            5,
            Masks::resolve,
            (call, context) -> new RowEvaluator(call, new Mask(), context)),
        Signature.of(BOOLEAN, "luhn_check", STRING).with(STRICT, PURE).is(Masks::luhn),
        Signature.of(STRING, "quote", STRING)
            .means(all ->
                all.apply(
                    "concat",
                    Literal.of("'"),
                    all.apply("replace", all.get(0), Literal.of("'"), Literal.of("\\'")),
                    Literal.of("'"))));
  }

  private static Expression resolve(Arguments given) {
    List<Expression> arguments =
        IntStream.range(0, 5)
            .mapToObj(at -> at < given.size() ? given.string(at) : DEFAULTS.get(at - 1))
            .toList();
    if (!arguments.stream().skip(1).allMatch(Expressions::isConstant)) {
      throw given.mismatch("needs a constant for each character");
    }
    return given.call(STRING, arguments);
  }

  /**
   * Takes the text, and then what stands for capitals, small letters, digits and the rest; a null
   * keeps them.
   */
  private static final class Mask implements RowEvaluator.Operation {
    private static final int KEPT = -1;

    private final int[] masks = new int[4];
    private final byte[] ascii = new byte[128];
    private boolean isPrepared;
    private boolean isAscii = true;

    private void prepare(long[] values) {
      for (int at = 0; at < masks.length; at++) {
        long view = values[at + 1];
        String mask = view == 0 ? null : Views.length(view) > 4 ? "" : Views.toText(view);
        if (mask != null && mask.codePointCount(0, mask.length()) != 1) {
          throw new WeirException(
              ErrorCode.INVALID_ARGUMENT,
              "Each replacement that `mask` is given must be one character, or null.");
        }
        masks[at] = mask == null ? KEPT : mask.codePointAt(0);
        isAscii &= masks[at] < ascii.length;
      }
      for (char character = 0; character < ascii.length; character++) {
        ascii[character] = (byte) masked(character);
      }
      isPrepared = true;
    }

    private int masked(int character) {
      int mask =
          masks[
              switch (Character.getType(character)) {
                case Character.UPPERCASE_LETTER -> 0;
                case Character.LOWERCASE_LETTER -> 1;
                case Character.DECIMAL_DIGIT_NUMBER -> 2;
                default -> 3;
              }];
      return mask == KEPT ? character : mask;
    }

    @Override
    public boolean apply(Site site, long out, long[] values) {
      long text = values[0];
      if (text == 0) {
        return false;
      }
      if (!isPrepared) {
        prepare(values);
      }
      if (isAscii && CharacterSets.isAscii(text)) {
        long from = Views.data(text);
        long to = site.startBytes(out, Views.length(text));
        for (int at = 0, length = Views.length(text); at < length; at++) {
          Raw.putByte(to + at, ascii[Raw.getByte(from + at) & 127]);
        }
        return site.finishBytes(out);
      }
      Chars characters = site.chars(text);
      StringBuilder result = site.startText();
      for (int at = 0, length = characters.length(), point;
          at < length;
          at += Character.charCount(point)) {
        point = Character.codePointAt(characters, at);
        result.appendCodePoint(masked(point));
      }
      return site.finishText(out);
    }
  }

  private static boolean luhn(Site site, long out, long text, long second, long third) {
    long data = Views.data(text);
    int length = Views.length(text);
    long sum = 0;
    for (int at = 0; at < length; at++) {
      int digit = Raw.getByte(data + at) - '0';
      if (digit < 0 || digit > 9) {
        return Numbers.putFlag(out, false);
      }
      sum += (length - at) % 2 == 0 ? 2 * digit - 9 * (digit / 5) : digit;
    }
    return Numbers.putFlag(out, length > 0 && sum % 10 == 0);
  }
}
