package dev.weir.expressions.function.logic;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Views;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Searches a string for many constants in one pass, for an OR of {@code LIKE '%word%'}. The first
 * few bytes at each place are looked up in a hash table of the keywords' first bytes.
 */
final class Keywords {
  /** Fewer are found sooner one after another, eight bytes at a time. */
  private static final int LEAST_KEYWORDS = 8;

  private static final int SPREAD = 0x9E3779B9;

  private final byte[][] words;

  /** By the hash of a prefix, the number from 1 of a word that has it, or 0. */
  private final int[] heads;

  /** For each word, the number of the next with the same hash. */
  private final int[] next;

  private final int prefixBytes;
  private final int shift;

  private Keywords(byte[][] words) {
    this.words = words;
    prefixBytes =
        Math.min(
            Integer.BYTES, Arrays.stream(words).mapToInt(word -> word.length).min().orElseThrow());
    heads = new int[Math.clamp(64L * Integer.highestOneBit(words.length), 1 << 10, 1 << 16)];
    shift = Integer.numberOfLeadingZeros(heads.length - 1);
    next = new int[words.length];
    for (int number = 0; number < words.length; number++) {
      int prefix = 0;
      for (int at = 0; at < prefixBytes; at++) {
        prefix = (prefix << 8) | (words[number][at] & 0xFF);
      }
      next[number] = heads[slot(prefix)];
      heads[slot(prefix)] = number + 1;
    }
  }

  /** Returns null unless an OR is of enough searches of one value for constants. */
  static @Nullable Evaluator compile(Call or, CompileContext context) {
    if (or.arguments().size() < LEAST_KEYWORDS
        || !(or.argument(0) instanceof Call first && first.is(Builtin.CONTAINS))
        || Expressions.isVolatile(first)) {
      return null;
    }
    List<byte[]> words = new ArrayList<>();
    for (Expression operand : or.arguments()) {
      String word = word(operand);
      if (word == null || !((Call) operand).argument(0).equals(first.argument(0))) {
        return null;
      }
      words.add(word.getBytes(StandardCharsets.UTF_8));
    }
    return new ScalarEvaluator(
        first, Keywords::search, context, new Keywords(words.toArray(byte[][]::new)));
  }

  /**
   * Gives each value that is searched often enough an OR of its own, where its first search was. So
   * another operand may be reached by fewer rows, but never by more.
   */
  static Call gathered(Call or) {
    if (or.arguments().size() <= LEAST_KEYWORDS) {
      return or;
    }
    List<List<Expression>> groups = new ArrayList<>();
    Map<Expression, List<Expression>> byValue = new HashMap<>();
    for (Expression operand : or.arguments()) {
      List<Expression> group =
          word(operand) == null || !Expressions.isHarmless(operand)
              ? new ArrayList<>()
              : byValue.computeIfAbsent(((Call) operand).argument(0), _ -> new ArrayList<>());
      if (group.isEmpty()) {
        groups.add(group);
      }
      group.add(operand);
    }
    List<Expression> operands = new ArrayList<>();
    for (List<Expression> group : groups) {
      operands.addAll(group.size() < LEAST_KEYWORDS ? group : List.of(Expressions.or(group)));
    }
    return operands.size() == or.arguments().size() ? or : or.withArguments(operands);
  }

  private static @Nullable String word(Expression operand) {
    return operand instanceof Call search
            && search.is(Builtin.CONTAINS)
            && search.argument(1) instanceof Literal(String word, DataType _)
            && !word.isEmpty()
        ? word
        : null;
  }

  private static boolean search(Site site, long out, long value, long second, long third) {
    long start = Views.data(value);
    return Numbers.putFlag(
        out, site.attachment(Keywords.class).anyIn(site, start, start + Views.length(value)));
  }

  private int slot(int lastBytes) {
    return ((lastBytes & (-1 >>> (-Byte.SIZE * prefixBytes))) * SPREAD) >>> shift;
  }

  private boolean anyIn(Site site, long start, long end) {
    int lastBytes = 0;
    for (long at = start; at < end; at++) {
      lastBytes = (lastBytes << 8) | (Raw.getByte(at) & 0xFF);
      for (int number = heads[slot(lastBytes)]; number != 0; number = next[number - 1]) {
        byte[] word = words[number - 1];
        long from = at + 1 - prefixBytes;
        site.spend(word.length);
        if (from >= start && word.length <= end - from && isAt(word, from)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isAt(byte[] word, long address) {
    int at = 0;
    while (at < word.length && word[at] == Raw.getByte(address + at)) {
      at++;
    }
    return at == word.length;
  }
}
