package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.ANY;
import static dev.weir.expressions.function.Definition.alias;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;
import static dev.weir.expressions.function.Signature.BINARY;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.LONG;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.nested.ArrayOrder;
import dev.weir.expressions.kernel.Chars;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Functions that measure, rearrange or put together the characters of strings. */
public final class Texts {
  private static final Literal ZERO = Literal.of(0);
  private static final Literal ONE = Literal.of(1);

  private Texts() {}

  public static List<Definition> functions() {
    return List.of(
        rewrite("octet_length", 1, 1, all -> all.apply("length", Casts.cast(all.bytes(0), BINARY))),
        rewrite(
            "bit_length",
            1,
            1,
            all -> all.apply("shiftleft", all.apply("octet_length", all.all()), Literal.of(3))),
        rewrite("left", 2, 2, all -> all.apply("substring", all.bytes(0), ONE, all.get(1))),
        Signature.of(STRING, "right", STRING, INT).with(STRICT, PURE).is(Texts::right),
        Signature.of(STRING, "space", INT)
            .means(all -> all.apply("repeat", Literal.of(" "), all.get(0))),
        rewrite("overlay", 3, 4, Texts::overlay),
        rewrite("elt", 2, ANY, Texts::pick),
        Signature.of(INT, "elt index", INT, INT).with(STRICT, MAY_FAIL).is(Texts::checkIndex),
        Definition.scalar(
            function("reverse", STRICT, PURE),
            1,
            1,
            all ->
                all.type(0) instanceof ArrayType
                    ? all.apply(ArrayOrder.REVERSED, all.all())
                    : all.call(all.bytes(0).type(), all.bytes(0)),
            call -> new Reverse(call.type().equals(STRING))),
        Signature.of(STRING, "initcap", STRING)
            .means(all -> all.apply("capitalize words", all.apply("lower", all.all()))),
        Signature.of(STRING, "capitalize words", STRING).with(STRICT, PURE).is(Texts::capitalize),
        Signature.of(INT, "ascii", STRING).with(STRICT, PURE).is(Texts::ascii),
        Signature.of(STRING, "chr", LONG).with(STRICT, PURE).is(Texts::character),
        alias("char", "chr"),
        Signature.of(STRING, "translate", STRING, STRING, STRING)
            .with(STRICT, PURE)
            .is(Translation::new, Texts::translate),
        Signature.of(INT, "levenshtein", STRING, STRING, INT)
            .orElse(Integer.MAX_VALUE)
            .with(STRICT, PURE)
            .is(Workspace::buffer, Texts::editDistance),
        Signature.of(INT, "find_in_set", STRING, STRING).with(STRICT, PURE).is(Texts::findInSet),
        new Definition(
            function("concat_ws", NULL_IF_FIRST, PURE),
            1,
            ANY,
            all ->
                all.call(
                    STRING,
                    IntStream.range(0, all.size()).mapToObj(at -> joinedPart(all, at)).toList()),
            (call, context) -> new RowEvaluator(call, Texts::join, context)));
  }

  /** An array stands for its elements, so one that has only nulls adds no separator. */
  private static Expression joinedPart(Arguments all, int at) {
    if (at == 0
        || !(all.type(at) instanceof ArrayType array)
        || array.elementType().kind().isNested()) {
      return all.string(at);
    }
    Expression parts = all.apply("array_compact", all.repeated(at, 2));
    return all.apply(
        "case",
        all.apply(">", all.apply("size", parts), ZERO),
        all.apply("array_join", parts, all.repeated(0, all.size())));
  }

  private static boolean right(Site site, long out, long value, long count, long third) {
    long data = Views.data(value);
    long end = data + Views.length(value);
    long start =
        Utf8.skip(data, end, (long) Utf8.characters(data, Views.length(value)) - Raw.getInt(count));
    Views.point(out, start, (int) (end - start));
    return true;
  }

  private static Expression overlay(Arguments arguments) {
    Arguments all =
        arguments.with(
            "overlay",
            IntStream.range(0, arguments.size())
                .mapToObj(at -> arguments.repeated(at, 2))
                .toList());
    Expression length = arguments.apply("length", all.bytes(1));
    if (all.size() == 4) {
      length =
          arguments.apply("if", arguments.apply("<", all.integer(3), ZERO), length, all.integer(3));
    }
    return arguments.apply(
        "concat",
        arguments.apply("substring", all.bytes(0), ONE, arguments.apply("-", all.integer(2), ONE)),
        all.bytes(1),
        arguments.apply("substring", all.bytes(0), arguments.apply("+", all.integer(2), length)));
  }

  private static Expression pick(Arguments arguments) {
    List<Expression> parts =
        new ArrayList<>(
            List.of(
                arguments.apply("elt index", arguments.get(0), Literal.of(arguments.size() - 1))));
    boolean binary =
        arguments.all().stream().skip(1).allMatch(value -> value.type().equals(BINARY));
    for (int at = 1; at < arguments.size(); at++) {
      parts.add(Literal.of(at));
      parts.add(binary ? arguments.get(at) : arguments.string(at));
    }
    return arguments.apply("case of", parts);
  }

  private static boolean checkIndex(Site site, long out, long index, long count, long third) {
    return (Raw.getInt(index) >= 1 && Raw.getInt(index) <= Raw.getInt(count))
        ? Numbers.putExact(out, 4, Raw.getInt(index))
        : site.fail(ErrorCode.INVALID_ARGUMENT);
  }

  private record Reverse(boolean text) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      long end = Views.data(value) + Views.length(value);
      long to = site.startBytes(out, Views.length(value)) + Views.length(value);
      for (long at = Views.data(value); at < end; ) {
        if (end - at >= 8 && (Raw.getLong(at) & Utf8.TOP_BITS) == 0) {
          to -= 8;
          Raw.putLong(to, Long.reverseBytes(Raw.getLong(at)));
          at += 8;
        } else {
          long next = (!text || Raw.getByte(at) >= 0) ? at + 1 : Utf8.next(at, end);
          to -= next - at;
          Utf8.copy(at, next - at, to);
          at = next;
        }
      }
      return site.finishBytes(out);
    }
  }

  private static boolean capitalize(Site site, long out, long value, long second, long third) {
    Chars text = site.chars(value);
    StringBuilder result = site.startText();
    for (int at = 0, previous = ' '; at < text.length(); at += Character.charCount(previous)) {
      int point = Character.codePointAt(text, at);
      int title = previous == ' ' ? Character.toTitleCase(point) : point;
      if (previous == ' ' && title == point && point > 127 && Character.isLowerCase(point)) {
        // A letter such as ß has no capital of its own, and becomes several letters.
        String capitals = Character.toString(point).toUpperCase(Locale.ROOT);
        int rest = capitals.offsetByCodePoints(0, 1);
        result.append(capitals, 0, rest).append(capitals.substring(rest).toLowerCase(Locale.ROOT));
      } else {
        result.appendCodePoint(title);
      }
      previous = point;
    }
    return site.finishText(out);
  }

  private static boolean ascii(Site site, long out, long value, long second, long third) {
    long data = Views.data(value);
    int length = Views.length(value);
    return Numbers.putExact(
        out, 4, length == 0 ? 0 : Utf8.codePoint(data, Utf8.next(data, data + length)));
  }

  private static boolean character(Site site, long out, long value, long second, long third) {
    StringBuilder text = site.startText();
    if (Raw.getLong(value) >= 0) {
      text.append((char) (Raw.getLong(value) & 0xFF));
    }
    return site.finishText(out);
  }

  /** The two lists of characters of {@code translate}. */
  private record Translation(ParsedArgument<String> from, ParsedArgument<int[]> to) {
    Translation(Workspace workspace) {
      this(
          ParsedArgument.text(workspace, text -> text),
          ParsedArgument.text(workspace, text -> text.codePoints().toArray()));
    }
  }

  private static boolean translate(Site site, long out, long value, long second, long third) {
    Translation lists = site.attachment(Translation.class);
    String from = lists.from.of(second);
    int[] to = lists.to.of(third);
    Chars text = site.chars(value);
    StringBuilder result = site.startText();
    for (int at = 0, point; at < text.length(); at += Character.charCount(point)) {
      point = Character.codePointAt(text, at);
      site.spend(from.length());
      int found = from.indexOf(point);
      int place = found < 0 ? -1 : from.codePointCount(0, found);
      if (place < to.length) {
        result.appendCodePoint(place < 0 ? point : to[place]);
      }
    }
    return site.finishText(out);
  }

  /** Keeps one row of the table of distances, each entry beside a character of the second value. */
  private static boolean editDistance(Site site, long out, long first, long second, long third) {
    long row = site.attachment(Buffer.class).ensure(8L * Views.length(second) + 8);
    long last = row;
    long end = Views.data(second) + Views.length(second);
    Raw.putInt(row, 0);
    for (long at = Views.data(second), next; at < end; at = next) {
      next = Utf8.next(at, end);
      last += 8;
      Raw.putInt(last, (int) ((last - row) / 8));
      Raw.putInt(last + 4, Utf8.codePoint(at, next));
    }
    end = Views.data(first) + Views.length(first);
    for (long at = Views.data(first), next; at < end; at = next) {
      next = Utf8.next(at, end);
      site.spend(last - row + 1);
      nextDistances(row, last, Utf8.codePoint(at, next));
    }
    return Numbers.putExact(out, 4, Raw.getInt(last) > Raw.getInt(third) ? -1 : Raw.getInt(last));
  }

  private static boolean findInSet(Site site, long out, long value, long list, long third) {
    int length = Views.length(value);
    long start = Views.data(list);
    long end = start + Views.length(list);
    int item = 1;
    for (long at = start; at <= end; at++) {
      if (at == end || Raw.getByte(at) == ',') {
        if (at - start == length && Utf8.same(start, Views.data(value), length)) {
          return Numbers.putExact(out, 4, item);
        }
        item++;
        start = at + 1;
      }
    }
    return Numbers.putExact(out, 4, 0);
  }

  private static void nextDistances(long row, long last, int point) {
    int diagonal = Raw.getInt(row);
    int left = diagonal + 1;
    Raw.putInt(row, left);
    for (long cell = row + 8; cell <= last; cell += 8) {
      int above = Raw.getInt(cell);
      left =
          Math.min(Math.min(left, above) + 1, diagonal + (Raw.getInt(cell + 4) == point ? 0 : 1));
      Raw.putInt(cell, left);
      diagonal = above;
    }
  }

  /** The first value separates those of the rest that are not null. */
  private static boolean join(Site site, long out, long[] views) {
    long separator = views[0];
    if (separator == 0) {
      return false;
    }
    long length = -Views.length(separator);
    for (int at = 1; at < views.length; at++) {
      length += views[at] == 0 ? 0 : (long) Views.length(separator) + Views.length(views[at]);
    }
    long to = site.startBytes(out, Math.max(length, 0));
    for (int at = 1, gap = 0; at < views.length; at++) {
      if (views[at] != 0) {
        to =
            Utf8.copy(
                Views.data(views[at]),
                Views.length(views[at]),
                Utf8.copy(Views.data(separator), gap, to));
        gap = Views.length(separator);
      }
    }
    return site.finishBytes(out);
  }
}
