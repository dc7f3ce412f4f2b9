package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.alias;
import static dev.weir.expressions.function.Signature.BOOLEAN;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.Chars;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.vectors.Views;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Java's regular expressions, which are Spark's. Each takes the text and then the pattern. */
public final class RegularExpressions {
  private static final Pattern PLAIN = Pattern.compile("[\\w ,:;/@#=-]*");

  private static final String SPECIAL = "\\^$.|?*+()[]{}";

  private RegularExpressions() {}

  public static List<Definition> functions() {
    return List.of(
        Signature.of(BOOLEAN, "rlike", STRING, STRING).means(RegularExpressions::matches),
        alias("regexp", "rlike"),
        define(
            Signature.of(BOOLEAN, "regexp_like", STRING, STRING),
            (site, out, value, pattern, _) ->
                Numbers.putFlag(out, find(start(site, value, pattern)))),
        define(
            Signature.of(STRING, "regexp_extract", STRING, STRING, INT).orElse(1),
            RegularExpressions::extract),
        define(
            Signature.of(new ArrayType(STRING), "regexp_extract_all", STRING, STRING, INT)
                .orElse(1),
            RegularExpressions::extractAll),
        Signature.of(STRING, "regexp_replace", STRING, STRING, STRING, INT)
            .orElse(1)
            .means(RegularExpressions::replaceFrom),
        define(
            Signature.of(STRING, "regexp_replace all", STRING, STRING, STRING),
            RegularExpressions::replace),
        define(Signature.of(INT, "regexp_count", STRING, STRING), RegularExpressions::count),
        define(
            Signature.of(INT, "regexp_instr", STRING, STRING, INT).orElse(0),
            RegularExpressions::position),
        define(
            Signature.of(new ArrayType(STRING), "split", STRING, STRING, INT).orElse(-1),
            (site, out, value, pattern, limit) ->
                isPlain(pattern)
                    ? splitAtText(site, out, value, pattern, limit)
                    : split(site, out, value, pattern, limit)),
        Signature.of(STRING, "regexp_substr", STRING, STRING)
            .means(all ->
                all.apply(
                    "nullif",
                    all.apply("regexp_extract", all.get(0), all.get(1), Literal.of(0)),
                    Literal.of(""))));
  }

  private record Compiled(
      ParsedArgument<Matcher> pattern, ParsedArgument<Replacement> replacement) {}

  /** The text that replaces a match, and at most how many times it refers to a group. */
  private record Replacement(String text, long references) {
    Replacement(String text) {
      this(text, text.chars().filter(character -> character == '$').count());
    }

    /**
     * Returns the most characters that it may come to. A group in a lookaround can outgrow its
     * match.
     */
    long longest(Matcher match) {
      int longestGroup = 0;
      for (int group = 0; references > 0 && group <= match.groupCount(); group++) {
        longestGroup = Math.max(longestGroup, match.end(group) - match.start(group));
      }
      return text.length() + references * longestGroup;
    }
  }

  private static Definition define(Signature signature, Scalar operation) {
    return signature
        .with(STRICT, MAY_FAIL)
        .is(
            workspace ->
                new Compiled(
                    ParsedArgument.pattern(workspace, RegularExpressions::compile),
                    ParsedArgument.text(workspace, Replacement::new)),
            operation);
  }

  private static Matcher compile(String pattern) {
    try {
      return StoppablePattern.matcher(pattern);
    } catch (PatternSyntaxException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "'%s' is not a regular expression: %s."
              .formatted(SqlText.shorten(pattern), e.getDescription()));
    }
  }

  private static Expression matches(Arguments arguments) {
    boolean plain =
        arguments.get(1) instanceof Literal(String text, DataType _)
            && PLAIN.matcher(text).matches();
    return arguments.apply(plain ? "contains" : "regexp_like", arguments.all());
  }

  /** What comes before the position is kept, and the pattern does not see it. */
  private static Expression replaceFrom(Arguments all) {
    if (all.get(3).equals(Literal.of(1))) {
      return all.apply("regexp_replace all", all.all().subList(0, 3));
    }
    if (!(all.get(3) instanceof Literal(var given, DataType _))
        || (given instanceof Integer position && position < 1)) {
      throw all.mismatch("needs a constant above 0 as its position");
    }
    Expression text = all.repeated(0, 3);
    Expression rest = all.apply("substring", text, all.get(3));
    Expression replaced =
        all.apply(
            "if",
            all.apply("=", rest, Literal.of("")),
            all.apply("left", all.apply("concat", all.get(1), all.get(2)), Literal.of(0)),
            all.apply("regexp_replace all", rest, all.get(1), all.get(2)));
    return all.apply(
        "concat", all.apply("left", text, all.apply("-", all.get(3), Literal.of(1))), replaced);
  }

  private static Matcher matcher(Site site, long pattern) {
    return site.attachment(Compiled.class).pattern.of(pattern);
  }

  private static Matcher start(Site site, long value, long pattern) {
    return matcher(site, pattern).reset(site.chars(value));
  }

  private static boolean find(Matcher matcher) {
    try {
      return matcher.find();
    } catch (StackOverflowError _) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "'%s' repeats a group too often in one value. Use a class, as [ab]* for (a|b)*."
              .formatted(SqlText.shorten(StoppablePattern.written(matcher.pattern()))));
    }
  }

  private static boolean extract(Site site, long out, long value, long pattern, long number) {
    Chars text = site.chars(value);
    Matcher matcher = matcher(site, pattern).reset(text);
    if (find(matcher)) {
      return group(site, out, text, matcher, Raw.getInt(number));
    }
    site.startBytes(out, 0);
    return site.finishBytes(out);
  }

  private static boolean group(Site site, long out, Chars text, Matcher matcher, int group) {
    if (group < 0 || group > matcher.groupCount()) {
      return site.fail(ErrorCode.INVALID_ARGUMENT);
    }
    StringBuilder result = site.startText();
    if (matcher.start(group) >= 0) {
      result.append(text, matcher.start(group), matcher.end(group));
    }
    return site.finishText(out);
  }

  private static boolean extractAll(Site site, long out, long value, long pattern, long number) {
    Chars text = site.chars(value);
    Matcher matcher = matcher(site, pattern).reset(text);
    VectorBuilder found = site.startList();
    while (find(matcher)) {
      site.checkListLength();
      if (!group(site, found.add(1), text, matcher, Raw.getInt(number))) {
        return false;
      }
    }
    return site.finishList(out);
  }

  private static boolean replace(Site site, long out, long value, long pattern, long other) {
    Matcher matcher = start(site, value, pattern);
    Replacement replacement = site.attachment(Compiled.class).replacement.of(other);
    StringBuilder result = site.startText();
    while (find(matcher)) {
      long longest = replacement.longest(matcher);
      site.spend(longest + matcher.groupCount());
      site.checkText(result.length() + longest);
      try {
        matcher.appendReplacement(result, replacement.text());
      } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
        return site.fail(ErrorCode.INVALID_ARGUMENT);
      }
    }
    matcher.appendTail(result);
    return site.finishText(out);
  }

  /** Returns whether a pattern is one byte that stands for itself, as most separators are. */
  private static boolean isPlain(long pattern) {
    return Views.length(pattern) == 1 && SPECIAL.indexOf(Raw.getByte(Views.data(pattern))) < 0;
  }

  private static void addPart(Site site, VectorBuilder parts, long start, int length) {
    Views.point(parts.add(1), start, length);
    site.checkListLength();
  }

  private static boolean splitAtText(Site site, long out, long value, long separator, long limit) {
    VectorBuilder parts = site.startList();
    long at = Views.data(value);
    long end = at + Views.length(value);
    long found;
    for (int left = Raw.getInt(limit);
        left != 1 && (found = Utf8.find(site, at, end, separator)) != 0;
        left -= left > 0 ? 1 : 0) {
      addPart(site, parts, at, (int) (found - at));
      at = found + 1;
      site.spend(1);
    }
    addPart(site, parts, at, (int) (end - at));
    return site.finishList(out);
  }

  /** As in Spark, an empty pattern gives each character, and a limit above 0 bounds the parts. */
  private static boolean split(Site site, long out, long value, long pattern, long limit) {
    Chars text = site.chars(value);
    Matcher matcher = matcher(site, pattern).reset(text);
    VectorBuilder parts = site.startList();
    long at = Views.data(value);
    long end = at + Views.length(value);
    int index = 0;
    for (int left = Raw.getInt(limit); left != 1 && find(matcher); ) {
      boolean splitsPair =
          matcher.end() < text.length() && Character.isLowSurrogate(text.charAt(matcher.end()));
      if (matcher.end() > 0
          && !splitsPair
          && (Views.length(pattern) > 0 || matcher.end() < text.length())) {
        long partEnd = Utf8.skip(at, end, Character.codePointCount(text, index, matcher.start()));
        addPart(site, parts, at, (int) (partEnd - at));
        at =
            Utf8.skip(partEnd, end, Character.codePointCount(text, matcher.start(), matcher.end()));
        index = matcher.end();
        left -= left > 0 ? 1 : 0;
      }
    }
    addPart(site, parts, at, (int) (end - at));
    return site.finishList(out);
  }

  private static boolean count(Site site, long out, long value, long pattern, long third) {
    Matcher matcher = start(site, value, pattern);
    int count = 0;
    while (find(matcher)) {
      count++;
    }
    return Numbers.putExact(out, 4, count);
  }

  private static boolean position(Site site, long out, long value, long pattern, long third) {
    Matcher matcher = start(site, value, pattern);
    return Numbers.putExact(out, 4, find(matcher) ? matcher.start() + 1 : 0);
  }
}
