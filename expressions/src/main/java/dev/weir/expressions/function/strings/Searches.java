package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import java.util.List;

/** Functions that find one string in another, and cut or replace there. */
public final class Searches {
  private Searches() {}

  public static List<Definition> functions() {
    return List.of(
        Signature.of(INT, "locate", STRING, STRING, INT)
            .orElse(1)
            .means(Searches::locateFromAnywhere),
        Signature.of(INT, "locate from", STRING, STRING, INT)
            .with(STRICT, PURE)
            .is(Searches::locate),
        Definition.alias("position", "locate"),
        new Definition(
            function("instr", STRICT, MAY_FAIL),
            2,
            4,
            all ->
                all.size() == 2
                    ? all.apply("locate", all.string(1), all.string(0))
                    : all.call(
                        INT,
                        all.string(0),
                        all.string(1),
                        all.as(2, INT),
                        all.size() == 4 ? all.as(3, INT) : Literal.of(1)),
            (call, context) -> new RowEvaluator(call, Searches::occurrence, context)),
        Signature.of(STRING, "replace", STRING, STRING, STRING)
            .orElse("")
            .with(STRICT, MAY_FAIL)
            .is(Searches::replace),
        Signature.of(STRING, "split_part", STRING, STRING, INT)
            .with(STRICT, MAY_FAIL)
            .is(Searches::splitPart),
        Signature.of(STRING, "substring_index", STRING, STRING, INT)
            .with(STRICT, PURE)
            .is(Searches::substringIndex),
        trim("trim", true, true),
        trim("ltrim", true, false),
        trim("rtrim", false, true),
        Definition.rewrite("btrim", 1, 2, all -> all.apply("trim", all.all().reversed())));
  }

  private static long end(long view) {
    return Views.data(view) + Views.length(view);
  }

  private static boolean slice(long out, long start, long end) {
    Views.point(out, start, (int) (end - start));
    return true;
  }

  /** As in Spark, a null position finds nothing. */
  private static Expression locateFromAnywhere(Arguments arguments) {
    Expression found = arguments.apply("locate from", arguments.all());
    return arguments.get(2).nullable()
        ? arguments.apply(
            "if", arguments.apply("isnull", arguments.repeated(2, 2)), Literal.of(0), found)
        : found;
  }

  private static boolean locate(Site site, long out, long part, long value, long position) {
    int first = Raw.getInt(position);
    if (first < 1 || Views.length(part) == 0) {
      return Numbers.putExact(out, 4, first < 1 ? 0 : 1);
    }
    long data = Views.data(value);
    long found = Utf8.find(site, Utf8.skip(data, end(value), first - 1L), end(value), part);
    return Numbers.putExact(
        out, 4, found == 0 ? 0 : Utf8.characters(data, (int) (found - data)) + 1);
  }

  /**
   * Takes a text, a part, where to start, and which occurrence to find. These may overlap, and a
   * start below zero searches back from the end.
   */
  private static boolean occurrence(Site site, long out, long[] values) {
    if (values[0] == 0 || values[1] == 0 || values[2] == 0 || values[3] == 0) {
      return false;
    }
    int start = Raw.getInt(values[2]);
    int left = Raw.getInt(values[3]);
    int length = Views.length(values[1]);
    if (left < 1) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The occurrence that `instr` finds is counted from 1, and cannot be " + left + ".");
    }
    long data = Views.data(values[0]);
    long end = end(values[0]);
    long skipped =
        start > 0 ? start - 1L : (long) Utf8.characters(data, Views.length(values[0])) + start;
    if (length == 0 || start == 0 || skipped < 0) {
      return Numbers.putExact(out, 4, length == 0 ? 1 : 0);
    }
    for (long at = Utf8.skip(data, end, skipped);
        at >= data && (start < 0 || at + length <= end);
        at += Integer.signum(start)) {
      site.spend(length / 8 + 1);
      if (at + length <= end && Utf8.same(at, Views.data(values[1]), length) && --left == 0) {
        return Numbers.putExact(out, 4, Utf8.characters(data, (int) (at - data)) + 1);
      }
    }
    return Numbers.putExact(out, 4, 0);
  }

  /** Counts the occurrences, which do not overlap, of a part that is not empty. */
  private static long count(Site site, long value, long part) {
    long count = 0;
    for (long at = Views.data(value);
        (at = Utf8.find(site, at, end(value), part)) != 0;
        at += Views.length(part)) {
      count++;
      site.spend(Views.length(part));
    }
    return count;
  }

  private static boolean replace(Site site, long out, long value, long part, long other) {
    long count = Views.length(part) == 0 ? 0 : count(site, value, part);
    long from = Views.data(value);
    if (count == 0) {
      return slice(out, from, end(value));
    }
    long to =
        site.startBytes(
            out, Views.length(value) + count * (Views.length(other) - Views.length(part)));
    for (; count > 0; count--) {
      long found = Utf8.find(site, from, end(value), part);
      site.spend(found - from + Views.length(other) + 1);
      to = Utf8.copy(Views.data(other), Views.length(other), Utf8.copy(from, found - from, to));
      from = found + Views.length(part);
    }
    Utf8.copy(from, end(value) - from, to);
    return site.finishBytes(out);
  }

  private static boolean splitPart(Site site, long out, long value, long separator, long number) {
    long wanted = Raw.getInt(number);
    if (wanted == 0) {
      return site.fail(ErrorCode.INVALID_ARGUMENT);
    }
    long start = Views.data(value);
    if (Views.length(separator) == 0) {
      return slice(out, start, Math.abs(wanted) == 1 ? end(value) : start);
    }
    wanted += wanted < 0 ? count(site, value, separator) + 2 : 0;
    for (; wanted > 0; wanted--) {
      long found = Utf8.find(site, start, end(value), separator);
      if (wanted == 1) {
        return slice(out, start, found == 0 ? end(value) : found);
      } else if (found == 0) {
        break;
      }
      start = found + Views.length(separator);
    }
    return slice(out, start, start);
  }

  /** Unlike in the others, occurrences may overlap here. */
  private static boolean substringIndex(
      Site site, long out, long value, long separator, long number) {
    int count = Raw.getInt(number);
    int length = Views.length(separator);
    long start = Views.data(value);
    if (count == 0 || length == 0) {
      return slice(out, start, start);
    }
    for (long at = start;
        count > 0 && (at = Utf8.find(site, at, end(value), separator)) != 0;
        at++) {
      site.spend(length);
      if (--count == 0) {
        return slice(out, start, at);
      }
    }
    for (long at = end(value) - length; count < 0 && at >= start; at--) {
      site.spend(length / 8 + 1);
      if (Utf8.same(at, Views.data(separator), length) && ++count == 0) {
        return slice(out, at + length, end(value));
      }
    }
    return slice(out, start, end(value));
  }

  /** With two arguments, the characters to remove come first. */
  private static Definition trim(String name, boolean leading, boolean trailing) {
    return Definition.scalar(
        function(name, STRICT, PURE),
        1,
        2,
        all ->
            all.size() == 1
                ? all.call(STRING, all.string(0))
                : all.call(STRING, all.string(0), all.string(1)),
        call -> new Trim(leading, trailing, call.arguments().size() == 1));
  }

  private record Trim(boolean leading, boolean trailing, boolean spaces) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      long value = spaces ? first : second;
      long start = Views.data(value);
      long end = end(value);
      while (leading && start < end && isRemoved(site, start, next(start, end), first)) {
        start = next(start, end);
      }
      while (trailing && start < end && isRemoved(site, previous(start, end), end, first)) {
        end = previous(start, end);
      }
      return slice(out, start, end);
    }

    private long next(long at, long end) {
      return spaces ? at + 1 : Utf8.next(at, end);
    }

    private long previous(long start, long at) {
      return spaces ? at - 1 : Utf8.previous(start, at);
    }

    private boolean isRemoved(Site site, long from, long to, long set) {
      if (!spaces) {
        site.spend(Views.length(set));
      }
      return spaces
          ? Raw.getByte(from) == ' '
          : Utf8.find(site, Views.data(set), end(set), from, (int) (to - from)) != 0;
    }
  }
}
