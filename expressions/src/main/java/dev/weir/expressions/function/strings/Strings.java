package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.alias;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.scalar;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.ConcatEvaluator;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DataTypes;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.Views;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Functions of strings, which count in characters, and of binary values, which count in bytes. */
public final class Strings {
  private static final int CASE_PIECE_BYTES = 1024;
  private static final int CASE_CONTEXT_BYTES = 64;

  private Strings() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(Builtin.CONCAT, 0, Definition.ANY, Strings::concat, ConcatEvaluator::new),
        new Definition(
            function("length", STRICT, PURE),
            1,
            1,
            all -> all.call(DataTypes.IntegerType, all.bytes(0)),
            byCharactersOrBytes(Length::new)),
        alias("len", "length"),
        alias("char_length", "length"),
        alias("character_length", "length"),
        scalar(
            function("upper", STRICT, PURE),
            1,
            1,
            all -> all.call(DataTypes.StringType, all.string(0)),
            _ -> new ChangeCase(true)),
        scalar(
            function("lower", STRICT, PURE),
            1,
            1,
            all -> all.call(DataTypes.StringType, all.string(0)),
            _ -> new ChangeCase(false)),
        alias("ucase", "upper"),
        alias("lcase", "lower"),
        new Definition(
            function("substring", STRICT, PURE),
            2,
            3,
            Strings::substring,
            byCharactersOrBytes(Substring::new)),
        alias("substr", "substring"),
        scalar(
            function("lpad", STRICT, MAY_FAIL),
            2,
            3,
            Strings::pad,
            call -> new Pad(isText(call), true)),
        scalar(
            function("rpad", STRICT, MAY_FAIL),
            2,
            3,
            Strings::pad,
            call -> new Pad(isText(call), false)),
        scalar(
            function("repeat", STRICT, MAY_FAIL),
            2,
            2,
            all -> all.call(DataTypes.StringType, all.string(0), all.integer(1)),
            _ -> Strings::repeat));
  }

  private static boolean isText(Call call) {
    return call.argument(0).type().kind() == Kind.STRING;
  }

  private static Expression concat(Arguments arguments) {
    if (arguments.size() == 0) {
      return Literal.of("");
    }
    if (arguments.all().stream().anyMatch(part -> part.type() instanceof ArrayType)) {
      return arguments.apply("array concat", arguments.all());
    }
    boolean binary = arguments.all().stream().allMatch(part -> part.type().kind() == Kind.BINARY);
    DataType type = binary ? DataTypes.BinaryType : DataTypes.StringType;
    List<Expression> parts = arguments.all().stream().map(part -> Casts.cast(part, type)).toList();
    return arguments.call(type, parts);
  }

  private static Expression substring(Arguments arguments) {
    Expression value = arguments.bytes(0);
    Expression length =
        arguments.size() == 3 ? arguments.integer(2) : Literal.of(Integer.MAX_VALUE);
    return arguments.call(value.type(), value, arguments.integer(1), length);
  }

  private static Expression pad(Arguments arguments) {
    boolean given = arguments.size() == 3;
    boolean binary =
        arguments.type(0).kind() == Kind.BINARY
            && (!given || arguments.type(2).kind() == Kind.BINARY);
    DataType type = binary ? DataTypes.BinaryType : DataTypes.StringType;
    Expression filler =
        given ? Casts.cast(arguments.get(2), type) : Literal.of(binary ? new byte[1] : " ");
    return arguments.call(type, Casts.cast(arguments.get(0), type), arguments.integer(1), filler);
  }

  /**
   * Takes the operation on text, given true, or on bytes. A batch of a column that is known to be
   * ASCII counts as bytes, which need not be read to count them.
   */
  private static Definition.Compiler byCharactersOrBytes(Function<Boolean, Scalar> operation) {
    return (call, context) -> {
      Evaluator usual = new ScalarEvaluator(call, operation.apply(isText(call)), context);
      if (!(call.argument(0) instanceof ColumnRef column)
          || call.arguments().stream().anyMatch(Call.class::isInstance)) {
        return usual;
      }
      Evaluator bytes = new ScalarEvaluator(call, operation.apply(false), context);
      return input -> {
        ColumnBounds known = input.bounds(column.index());
        return (known != null && known.isAscii() ? bytes : usual).evaluate(input);
      };
    };
  }

  private static int count(boolean text, long view) {
    return text ? Utf8.characters(Views.data(view), Views.length(view)) : Views.length(view);
  }

  private static long skip(boolean text, long from, long end, long units) {
    return text ? Utf8.skip(from, end, units) : Math.clamp(from + units, from, end);
  }

  /** Returns the size in bytes of a value's first characters or bytes. */
  private static long prefixBytes(boolean text, long view, long units) {
    long data = Views.data(view);
    return skip(text, data, data + Views.length(view), units) - data;
  }

  private record Length(boolean text) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putExact(out, 4, count(text, value));
    }
  }

  private record ChangeCase(boolean upper) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      int length = Views.length(value);
      long from = Views.data(value);
      long to = site.startBytes(out, length);
      long seen = 0;
      // The last word may overlap the one before. A result shorter than a word has room for one.
      for (int next = 0; next < length; next += 8) {
        int at = Math.clamp(length - 8L, 0, next);
        long word = Utf8.word(from + at, from + length);
        long fromFirst = word + (128 - (upper ? 'a' : 'A')) * Utf8.ONES;
        long pastLast = word + (127 - (upper ? 'z' : 'Z')) * Utf8.ONES;
        Raw.putLong(to + at, word ^ ((fromFirst & ~pastLast & Utf8.TOP_BITS) >>> 2));
        seen |= word;
      }
      if ((seen & Utf8.TOP_BITS) == 0) {
        return site.finishBytes(out);
      }
      return length <= CASE_PIECE_BYTES
          ? site.put(out, DataTypes.StringType, change(site, from, from + length))
          : inPieces(site, out, from, from + length);
    }

    /**
     * The JDK takes quadratic time over some letters, so it gets a piece at a time. The small form
     * of a sigma depends on its neighbours, which go with the piece and are then cut off.
     */
    private boolean inPieces(Site site, long out, long from, long end) {
      site.checkText(end - from);
      StringBuilder result = site.startText();
      for (long at = from, next; at < end; at = next) {
        next = boundary(at + CASE_PIECE_BYTES, end);
        long before = at == from ? at : boundary(at - CASE_CONTEXT_BYTES, at);
        long after = boundary(next + CASE_CONTEXT_BYTES, end);
        String changed = change(site, before, after);
        site.checkText((long) result.length() + changed.length());
        result.append(
            changed,
            change(site, before, at).length(),
            changed.length() - change(site, next, after).length());
      }
      return site.finishText(out);
    }

    /** Returns the start of the first character from an address on, or the end. */
    private static long boundary(long at, long end) {
      return at >= end ? end : Utf8.next(at - 1, Math.min(end, at + 3));
    }

    private String change(Site site, long from, long to) {
      byte[] bytes = new byte[(int) (to - from)];
      Raw.copyToArray(from, bytes, 0, bytes.length);
      site.spend((long) bytes.length * bytes.length);
      String text = new String(bytes, StandardCharsets.UTF_8);
      return upper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
    }
  }

  /** Positions count from 1, or back from the end when negative; 0 is the same as 1. */
  private record Substring(boolean text) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long position, long length) {
      long first = Raw.getInt(position);
      first = first < 0 ? count(text, value) + first : Math.max(first - 1, 0);
      long start = Views.data(value) + prefixBytes(text, value, first);
      long units = Raw.getInt(length) + Math.min(first, 0);
      long limit = Views.data(value) + Views.length(value);
      long end = units >= limit - start ? limit : skip(text, start, limit, units);
      Views.point(out, start, (int) (end - start));
      return true;
    }
  }

  private record Pad(boolean text, boolean left) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long length, long filler) {
      long missing = (long) Raw.getInt(length) - count(text, value);
      int period = count(text, filler);
      if (missing <= 0 || period == 0) {
        Views.point(out, Views.data(value), (int) prefixBytes(text, value, Raw.getInt(length)));
        return true;
      }
      long padding =
          missing / period * Views.length(filler) + prefixBytes(text, filler, missing % period);
      int size = Views.length(value);
      long to = site.startBytes(out, padding + size);
      fill(left ? to : to + size, padding, filler);
      Utf8.copy(Views.data(value), size, left ? to + padding : to);
      return site.finishBytes(out);
    }
  }

  private static boolean repeat(Site site, long out, long value, long times, long third) {
    long size = (long) Views.length(value) * Math.max(Raw.getInt(times), 0);
    fill(site.startBytes(out, size), size, value);
    return site.finishBytes(out);
  }

  /** Fills some bytes with copies of a value, doubling what is there each time. */
  private static void fill(long to, long size, long view) {
    long filled = Math.min(size, Views.length(view));
    Utf8.copy(Views.data(view), filled, to);
    for (; filled < size; filled *= 2) {
      Utf8.copy(to, Math.min(filled, size - filled), to + filled);
    }
  }
}
