package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values written by a pattern, or in another base. */
public final class Formatting {
  private static final String WHOLE = "#,##0";

  /** A {@link DecimalFormat} writes no more decimals of a double than this. */
  private static final int MOST_DECIMALS = 340;

  /** The start of a conversion, with its argument's number, flags, width and precision. */
  private static final Pattern CONVERSION = Pattern.compile("%[-#+ ,(<$.\\d]*+");

  private static final Pattern NUMBER = Pattern.compile("[1-9]\\d*+");

  /** The most characters that a number takes, before any width or precision. */
  private static final int LONGEST_NUMBER = 512;

  private Formatting() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            function("format_number", STRICT, MAY_FAIL),
            2,
            2,
            Formatting::number,
            (call, context) ->
                new ScalarEvaluator(
                    call,
                    new Grouped(call.argument(0).type()),
                    context,
                    ParsedArgument.pattern(context.workspace(), Formatting::numberFormat))),
        new Definition(
            function("format_string", MAY_BE_NULL, MAY_FAIL),
            1,
            Definition.ANY,
            Formatting::string,
            (call, context) ->
                new RowEvaluator(
                    call,
                    new Filled(
                        call, ParsedArgument.pattern(context.workspace(), Formatting::template)),
                    context)),
        Definition.alias("printf", "format_string"),
        Signature.of(STRING, "conv", STRING, INT, INT)
            .with(MAY_BE_NULL, MAY_FAIL)
            .is(Formatting::convert));
  }

  private static Expression number(Arguments arguments) {
    Expression pattern = arguments.repeated(1, 3);
    if (!pattern.type().equals(STRING)) {
      Expression decimals = arguments.integer(1);
      Expression zeros =
          arguments.apply(
              "repeat",
              Literal.of("0"),
              arguments.apply("least", decimals, Literal.of(MOST_DECIMALS)));
      pattern =
          arguments.apply(
              "case",
              arguments.apply("=", decimals, Literal.of(0)),
              Literal.of(WHOLE),
              arguments.apply(">", decimals, Literal.of(0)),
              arguments.apply("concat", Literal.of(WHOLE + "."), zeros));
    }
    return arguments.call(STRING, arguments.number(0), pattern);
  }

  /** A pattern, and its decimals if it is the plain one with commas, or else -1. */
  private record NumberPattern(DecimalFormat format, int decimals) {}

  private static NumberPattern numberFormat(String pattern) {
    try {
      DecimalFormat format =
          new DecimalFormat(
              pattern.isEmpty() ? WHOLE : pattern, DecimalFormatSymbols.getInstance(Locale.US));
      return new NumberPattern(
          format, pattern.matches(WHOLE + "(\\.0{1,9})?") ? format.getMaximumFractionDigits() : -1);
    } catch (IllegalArgumentException _) {
      throw badPattern(pattern, "is not a pattern for numbers");
    }
  }

  private static WeirException badPattern(String pattern, String problem) {
    return new WeirException(
        ErrorCode.INVALID_ARGUMENT, "'" + SqlText.shorten(pattern) + "' " + problem + ".");
  }

  private record Grouped(DataType type) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long pattern, long third) {
      NumberPattern form = site.prepared(pattern, NumberPattern.class);
      if (form.decimals >= 0 && type.kind() == DataType.Kind.DOUBLE) {
        double scaled = Math.abs(Decimals.scaleAndRound(Raw.getDouble(value), form.decimals));
        if (scaled < 1e15) {
          return plain(site, out, (long) scaled, form.decimals, Raw.getLong(value) < 0);
        }
      }
      site.startText().append(form.format.format(Values.read(type, value)));
      return site.finishText(out);
    }

    private static boolean plain(Site site, long out, long digits, int decimals, boolean negative) {
      StringBuilder text = site.startText();
      for (int place = -decimals; digits > 0 || place <= 0; place++, digits /= 10) {
        if (place >= 0 && place % 3 == 0 && !text.isEmpty()) {
          text.append(place == 0 ? '.' : ',');
        }
        text.append((char) ('0' + digits % 10));
      }
      text.append(negative ? "-" : "").reverse();
      return site.finishText(out);
    }
  }

  private static Expression string(Arguments arguments) {
    List<Expression> values = new ArrayList<>(arguments.all());
    values.set(0, arguments.string(0));
    if (values.stream()
        .map(Expression::type)
        .anyMatch(type ->
            Coercion.isTime(type) || type.kind().isInterval() || type.equals(Signature.BINARY))) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "`format_string` does not take times, intervals or bytes. Cast them to strings.");
    }
    return arguments.call(STRING, values);
  }

  /** A format, the number of its conversions, and the sum of their widths and precisions. */
  private record Template(String text, long conversions, long padding) {}

  private static Template template(String text) {
    long conversions = 0;
    long padding = 0;
    for (Matcher conversion = CONVERSION.matcher(text); conversion.find(); conversions++) {
      for (Matcher number = NUMBER.matcher(conversion.group()); number.find(); ) {
        if (number.group().length() > 4) {
          throw badPattern(text, "has a width or precision over 9,999");
        }
        padding += Integer.parseInt(number.group());
      }
    }
    return new Template(text, conversions, padding);
  }

  private record Filled(Call call, ParsedArgument<Template> template)
      implements RowEvaluator.Operation {
    @Override
    public boolean apply(Site site, long out, long[] values) {
      if (values[0] == 0) {
        return false;
      }
      Template format = template.of(values[0]);
      String text = format.text;
      long longest = 0;
      long total = 0;
      for (int at = 1; at < values.length; at++) {
        DataType type = call.argument(at).type();
        if (values[at] != 0 && Storage.of(type) == Storage.VIEW) {
          long length = (type.equals(STRING) ? 1L : 4L) * Views.length(values[at]);
          longest = Math.max(longest, length);
          total += length;
        }
      }
      long characters =
          text.length() + format.padding + format.conversions * (longest + LONGEST_NUMBER);
      site.checkText(Math.max(characters, total));
      site.spend(characters + total);
      @Nullable Object[] fillings = new Object[values.length - 1];
      for (int at = 1; at < values.length; at++) {
        fillings[at - 1] =
            values[at] == 0 ? null : Values.read(call.argument(at).type(), values[at]);
      }
      try {
        new Formatter(site.startText(), Locale.US).format(text, fillings);
      } catch (IllegalFormatException e) {
        throw badPattern(
            text,
            "does not suit its values (" + SqlText.shorten(String.valueOf(e.getMessage())) + ")");
      }
      return site.finishText(out);
    }
  }

  /** Reads digits as an unsigned long, as far as they go. A negative base writes it with a sign. */
  private static boolean convert(Site site, long out, long value, long fromBase, long toBase) {
    int from = Raw.getInt(fromBase);
    int to = Raw.getInt(toBase);
    long at = Views.data(value);
    long end = at + Views.length(value);
    while (at < end && Raw.getByte(at) == ' ') {
      at++;
    }
    if (at == end || !isBase(from) || !isBase(Math.abs(to))) {
      return site.giveNull();
    }
    boolean negative = Raw.getByte(at) == '-';
    long number = 0;
    for (at += negative ? 1 : 0; at < end && Character.digit(Raw.getByte(at), from) >= 0; at++) {
      long next = number * from + Character.digit(Raw.getByte(at), from);
      if (Math.unsignedMultiplyHigh(number, from) != 0
          || Long.compareUnsigned(next, number * from) < 0) {
        return false;
      }
      number = next;
    }
    int sign = to < 0 && (negative || number < 0) ? 1 : 0;
    if (to < 0 ? number < 0 : negative) {
      number = to > 0 && number < 0 ? -1 : -number;
    }
    String digits =
        number < 0
            ? Long.toUnsignedString(number, Math.abs(to))
            : Long.toString(number, Math.abs(to));
    long bytes = site.startBytes(out, (long) sign + digits.length());
    Raw.putByte(bytes, (byte) '-');
    for (int place = 0; place < digits.length(); place++) {
      // Clearing one bit of a small letter makes it a capital, and no digit has the bit above it.
      int digit = digits.charAt(place);
      Raw.putByte(bytes + sign + place, (byte) (digit & ~(digit >> 1 & 32)));
    }
    return site.finishBytes(out);
  }

  private static boolean isBase(int base) {
    return base >= Character.MIN_RADIX && base <= Character.MAX_RADIX;
  }
}
