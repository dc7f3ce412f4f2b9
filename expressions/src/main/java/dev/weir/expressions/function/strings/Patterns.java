package dev.weir.expressions.function.strings;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.SearchEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** {@code LIKE}, and the plain searches that its simplest patterns become. */
public final class Patterns {

  private Patterns() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(Builtin.LIKE, 2, 3, Patterns::like, Patterns::compile),
        Definition.rewrite("ilike", 2, 3, Patterns::likeInAnyCase),
        Definition.scalar(Builtin.STARTS_WITH, 2, 2, Patterns::search, _ -> Patterns::startsWith),
        Definition.scalar(Builtin.ENDS_WITH, 2, 2, Patterns::search, _ -> Patterns::endsWith),
        new Definition(Builtin.CONTAINS, 2, 2, Patterns::search, Patterns::compileContains));
  }

  private static Expression search(Arguments arguments) {
    return arguments.call(DataTypes.BooleanType, arguments.string(0), arguments.string(1));
  }

  private static Expression likeInAnyCase(Arguments arguments) {
    List<Expression> lower = new ArrayList<>(arguments.all());
    lower.set(0, arguments.apply("lower", lower.get(0)));
    // A pattern that stays a constant can become a plain search.
    lower.set(
        1,
        lower.get(1) instanceof Literal(String text, DataType _)
            ? Literal.of(text.toLowerCase(Locale.ROOT))
            : arguments.apply("lower", lower.get(1)));
    return arguments.apply("like", lower);
  }

  private static Expression like(Arguments arguments) {
    Expression escape = arguments.size() == 3 ? arguments.get(2) : Literal.of("\\");
    if (!(escape instanceof Literal(String mark, DataType _))
        || mark.length() != 1
        || mark.charAt(0) > 127) {
      throw arguments.mismatch("needs one ASCII character as its escape");
    }
    Expression value = arguments.string(0);
    Expression pattern = arguments.string(1);
    if (!(pattern instanceof Literal(String text, DataType _))) {
      return arguments.call(DataTypes.BooleanType, value, pattern, escape);
    }
    List<String> parts = plainParts(text, mark.charAt(0));
    boolean openStart = parts.size() > 1 && parts.getFirst().isEmpty();
    boolean openEnd = parts.size() > (openStart ? 2 : 1) && parts.getLast().isEmpty();
    List<String> middle = parts.subList(openStart ? 1 : 0, parts.size() - (openEnd ? 1 : 0));
    if (middle.size() != 1) {
      return arguments
          .call(DataTypes.BooleanType, value, pattern, escape)
          .failsOnlyIf(text.contains(mark));
    }
    String search =
        openStart ? (openEnd ? "contains" : "endswith") : (openEnd ? "startswith" : "=");
    return arguments.apply(search, value, Literal.of(middle.getFirst()));
  }

  /** Returns the texts that % separates, or none if a pattern has a _ or a misplaced escape. */
  private static List<String> plainParts(String pattern, char escape) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    boolean escaped = false;
    for (int at = 0; at < pattern.length(); at++) {
      char symbol = pattern.charAt(at);
      if (escaped) {
        if (symbol != escape && symbol != '%' && symbol != '_') {
          return List.of();
        }
        part.append(symbol);
        escaped = false;
      } else if (symbol == escape) {
        escaped = true;
      } else if (symbol == '_') {
        return List.of();
      } else if (symbol == '%') {
        parts.add(part.toString());
        part.setLength(0);
      } else {
        part.append(symbol);
      }
    }
    parts.add(part.toString());
    return escaped ? List.of() : parts;
  }

  private static Evaluator compile(Call call, CompileContext context) {
    if (call.effect() != Effect.PURE) {
      return new ScalarEvaluator(call, Patterns::checkAndMatchRow, context);
    }
    if (call.argument(1) instanceof Literal(String text, DataType _)
        && text.contains("%")
        && !text.contains("_")) {
      int[] lengths =
          Arrays.stream(text.split("%", -1)).mapToInt(part -> (int) Utf8.encode(part, 0)).toArray();
      String longest =
          Arrays.stream(text.split("%", -1))
              .max(Comparator.comparingInt(String::length))
              .orElseThrow();
      if (longest.isEmpty() || !text.startsWith("%")) {
        return new ScalarEvaluator(call, Patterns::matchParts, context, lengths);
      }
      Call ofFound =
          call.withArguments(
              List.of(
                  new ColumnRef(0, "value", call.argument(0).type(), false),
                  call.argument(1),
                  call.argument(2)));
      return new SearchEvaluator(
          call.argument(0),
          longest,
          new ScalarEvaluator(ofFound, Patterns::matchParts, context, lengths),
          context);
    }
    return new ScalarEvaluator(call, Patterns::matchRow, context);
  }

  private static Evaluator compileContains(Call call, CompileContext context) {
    return call.argument(1) instanceof Literal(String part, DataType _)
            && !part.isEmpty()
            && !Expressions.isConstant(call.argument(0))
        ? new SearchEvaluator(call.argument(0), part, null, context)
        : new ScalarEvaluator(call, Patterns::contains, context);
  }

  /** Matches a pattern of plain parts with a % between each two, whose lengths the site has. */
  private static boolean matchParts(Site site, long out, long value, long pattern, long mark) {
    int[] lengths = site.attachment(int[].class);
    int last = lengths.length - 1;
    long part = Views.data(pattern);
    long start = Views.data(value);
    long at = start + lengths[0];
    long end = start + Views.length(value) - lengths[last];
    boolean matches = at <= end && Utf8.same(start, part, lengths[0]);
    part += lengths[0] + 1;
    for (int number = 1; matches && number < last; part += lengths[number++] + 1) {
      long found = Utf8.find(site, at, end, part, lengths[number]);
      matches = found != 0;
      at = found + lengths[number];
    }
    return Numbers.putFlag(out, matches && Utf8.same(end, part, lengths[last]));
  }

  private static boolean startsWith(Site site, long out, long value, long part, long third) {
    return Numbers.putFlag(out, occursAt(value, part, 0));
  }

  private static boolean endsWith(Site site, long out, long value, long part, long third) {
    return Numbers.putFlag(out, occursAt(value, part, Views.length(value) - Views.length(part)));
  }

  private static boolean occursAt(long value, long part, int offset) {
    return Views.length(part) <= Views.length(value)
        && Utf8.same(Views.data(value) + offset, Views.data(part), Views.length(part));
  }

  private static boolean contains(Site site, long out, long value, long part, long third) {
    long data = Views.data(value);
    boolean found = Utf8.find(site, data, data + Views.length(value), part) != 0;
    return Numbers.putFlag(out, found);
  }

  private static boolean checkAndMatchRow(
      Site site, long out, long value, long pattern, long mark) {
    long start = Views.data(pattern);
    return isWellFormed(start, start + Views.length(pattern), Raw.getByte(Views.data(mark)))
        ? matchRow(site, out, value, pattern, mark)
        : site.fail(ErrorCode.INVALID_ARGUMENT);
  }

  private static boolean matchRow(Site site, long out, long value, long pattern, long mark) {
    long start = Views.data(pattern);
    return Numbers.putFlag(
        out,
        matches(site, value, start, start + Views.length(pattern), Raw.getByte(Views.data(mark))));
  }

  /** Returns how many bytes of a pattern come before its next wildcard or escape. */
  private static int plainRun(long pattern, long patternEnd, byte escape) {
    long at = pattern;
    for (byte symbol;
        at < patternEnd
            && (symbol = Raw.getByte(at)) != '%'
            && symbol != '_'
            && symbol != escape; ) {
      at++;
    }
    return (int) (at - pattern);
  }

  /** An escape must come before a wildcard or another escape. */
  private static boolean isWellFormed(long start, long end, byte escape) {
    for (long at = start; at < end; at++) {
      if (Raw.getByte(at) == escape) {
        int next = ++at < end ? Raw.getByte(at) : -1;
        if (next != escape && next != '%' && next != '_') {
          return false;
        }
      }
    }
    return true;
  }

  /** Only the latest % is ever retried, so the time is at most the product of the lengths. */
  private static boolean matches(
      Site site, long value, long pattern, long patternEnd, byte escape) {
    long at = Views.data(value);
    long end = at + Views.length(value);
    long next = pattern;
    long retryPattern = 0;
    long retryAt = 0;
    int run = 0;
    while (at < end || next < patternEnd) {
      if (next == retryPattern && run > 0) {
        // The plain text after a % is searched for, which is many times quicker than trying each
        // place.
        retryAt = Utf8.find(site, at, end, next, run);
        if (retryAt == 0) {
          return false;
        }
        at = retryAt + run;
        next += run;
        continue;
      }
      if (next < patternEnd) {
        byte symbol = Raw.getByte(next++);
        boolean escaped = symbol == escape;
        if (!escaped && symbol == '%') {
          if (next == patternEnd) {
            return true;
          }
          retryPattern = next;
          retryAt = at;
          run = plainRun(next, patternEnd, escape);
          continue;
        }
        if (at == end) {
          return false;
        }
        if (!escaped && symbol == '_') {
          at = Utf8.next(at, end);
          continue;
        }
        if (Raw.getByte(at++) == (escaped ? Raw.getByte(next++) : symbol)) {
          continue;
        }
      }
      if (retryPattern == 0) {
        return false;
      }
      site.spend(next - retryPattern + 1);
      retryAt = Utf8.next(retryAt, end);
      at = retryAt;
      next = retryPattern;
    }
    return true;
  }
}
