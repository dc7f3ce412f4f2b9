package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.DOUBLE;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.expressions.JavaValues;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.Chars;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** How words sound, how alike they are, and where they end. */
public final class Words {
  /** The code of each letter from A. A vowel, 0, parts two equal codes, and H and W, 7, do not. */
  private static final String SOUNDS = "01230127022455012623017202";

  private static final int LONGEST_PREFIX = 4;
  private static final DataType SENTENCES = new ArrayType(new ArrayType(STRING));

  private Words() {}

  public static List<Definition> functions() {
    return List.of(
        Signature.of(STRING, "soundex", STRING).with(STRICT, PURE).is(Words::soundex),
        Signature.of(DOUBLE, "jaro_winkler_similarity", STRING, STRING)
            .with(STRICT, PURE)
            .is(Scratch::new, Words::similarity),
        new Definition(
            function("sentences", NULL_IF_FIRST, PURE),
            1,
            3,
            all ->
                all.call(
                    SENTENCES,
                    IntStream.range(0, 3)
                        .mapToObj(at -> at < all.size() ? all.string(at) : Literal.of(""))
                        .toList()),
            (call, context) -> new RowEvaluator(call, Words::sentences, context)));
  }

  /** Returns a letter's place in the alphabet, or -1. */
  private static int letter(long at) {
    int place = (Raw.getByte(at) | 32) - 'a';
    return place >= 0 && place < SOUNDS.length() ? place : -1;
  }

  private static boolean soundex(Site site, long out, long text, long second, long third) {
    long data = Views.data(text);
    long end = data + Views.length(text);
    if (data == end || letter(data) < 0) {
      return CharacterSets.same(out, text);
    }
    long to = site.startBytes(out, 4);
    Raw.putInt(to, 0x3030_3000 | ('A' + letter(data)));
    char last = SOUNDS.charAt(letter(data));
    for (long at = data + 1, done = 1; at < end && done < 4; at++) {
      char sound = letter(at) < 0 ? '0' : SOUNDS.charAt(letter(at));
      if (sound != '7' && sound != '0' && sound != last) {
        Raw.putByte(to + done++, (byte) sound);
      }
      last = sound == '7' ? last : sound;
    }
    return site.finishBytes(out);
  }

  /** Writes a view's text as UTF-16, and returns how many units that has. */
  private static int widen(Site site, long view, long to) {
    Chars text = site.chars(view);
    int length = text.length();
    for (int at = 0; at < length; at++) {
      Raw.putShort(to + 2L * at, (short) text.charAt(at));
    }
    return length;
  }

  /**
   * Room for long texts; and for a short one, the places of each character as bits, which are left
   * clear.
   */
  private static final class Scratch {
    final Buffer buffer;
    final long[] places = new long[128];

    Scratch(Workspace workspace) {
      buffer = workspace.buffer();
    }
  }

  private static boolean similarity(Site site, long out, long left, long right, long third) {
    boolean leftIsLonger = Views.length(left) > Views.length(right);
    int most = Views.length(leftIsLonger ? left : right);
    int least = Views.length(leftIsLonger ? right : left);
    if (most > Long.SIZE || !CharacterSets.isAscii(left) || !CharacterSets.isAscii(right)) {
      return similarityOfAny(site, out, left, right);
    }
    long longer = Views.data(leftIsLonger ? left : right);
    long shorter = Views.data(leftIsLonger ? right : left);
    long[] places = site.attachment(Scratch.class).places;
    for (int at = 0; at < most; at++) {
      places[Raw.getByte(longer + at) & 127] |= 1L << at;
    }
    int reach = Math.max(most / 2 - 1, 0);
    long near = (2L << reach) - 1;
    long taken = 0;
    long matched = 0;
    for (int at = 0; at < least; at++) {
      long free = places[Raw.getByte(shorter + at) & 127] & near & ~taken;
      taken |= Long.lowestOneBit(free);
      matched |= ((free | -free) >>> 63) << at;
      near = near << 1 | (at < reach ? 1 : 0);
    }
    for (int at = 0; at < most; at++) {
      places[Raw.getByte(longer + at) & 127] = 0;
    }
    int matches = Long.bitCount(taken);
    int swapped = 0;
    for (; taken != 0; taken &= taken - 1, matched &= matched - 1) {
      swapped +=
          Raw.getByte(longer + Long.numberOfTrailingZeros(taken))
                  == Raw.getByte(shorter + Long.numberOfTrailingZeros(matched))
              ? 0
              : 1;
    }
    int compared = Math.min(LONGEST_PREFIX, least);
    int prefix =
        Math.min(
            compared,
            Long.numberOfTrailingZeros(Views.load(longer, compared) ^ Views.load(shorter, compared))
                / Byte.SIZE);
    return putSimilarity(out, least, most, matches, swapped, prefix);
  }

  /** As in Spark, a common prefix adds to the similarity however low that is. */
  private static boolean putSimilarity(
      long out, int least, int most, int matches, int swapped, int prefix) {
    if (matches == 0) {
      return Numbers.putFloating(out, 8, most == 0 ? 1 : 0);
    }
    double jaro =
        ((double) matches / least + (double) matches / most + (matches - swapped / 2.0) / matches)
            / 3;
    return Numbers.putFloating(out, 8, jaro + 0.1 * prefix * (1 - jaro));
  }

  private static boolean similarityOfAny(Site site, long out, long left, long right) {
    long bytes = (long) Views.length(left) + Views.length(right);
    long first = site.attachment(Scratch.class).buffer.ensure(5 * bytes + 8);
    int firstLength = widen(site, left, first);
    long second = first + 2L * firstLength;
    int secondLength = widen(site, right, second);
    boolean firstIsLonger = firstLength > secondLength;
    long longer = firstIsLonger ? first : second;
    long shorter = firstIsLonger ? second : first;
    int most = Math.max(firstLength, secondLength);
    int least = Math.min(firstLength, secondLength);
    long matched = first + 2 * bytes;
    long taken = matched + 2L * least;
    Raw.zero(taken, most);
    int reach = Math.max(most / 2 - 1, 0);
    int matches = 0;
    for (int at = 0; at < least; at++) {
      short wanted = Raw.getShort(shorter + 2L * at);
      for (int other = Math.max(at - reach, 0), end = Math.min(at + reach + 1, most);
          other < end;
          other++) {
        if (Raw.getShort(longer + 2L * other) == wanted && Raw.getByte(taken + other) == 0) {
          Raw.putByte(taken + other, (byte) 1);
          Raw.putShort(matched + 2L * matches++, wanted);
          break;
        }
      }
      site.spend(reach);
    }
    int swapped = 0;
    for (int other = 0, match = 0; match < matches; other++) {
      int isTaken = Raw.getByte(taken + other);
      swapped +=
          Raw.getShort(longer + 2L * other) == Raw.getShort(matched + 2L * match) ? 0 : isTaken;
      match += isTaken;
    }
    int prefix = 0;
    while (prefix < Math.min(LONGEST_PREFIX, least)
        && Raw.getShort(first + 2L * prefix) == Raw.getShort(second + 2L * prefix)) {
      prefix++;
    }
    return putSimilarity(out, least, most, matches, swapped, prefix);
  }

  private static boolean sentences(Site site, long out, long[] values) {
    if (values[0] == 0) {
      return false;
    }
    Locale locale =
        values[1] == 0
            ? Locale.US
            : Locale.of(
                (String) site.read(STRING, values[1]),
                values[2] == 0 ? "" : (String) site.read(STRING, values[2]));
    // Each word becomes an object.
    site.checkText(8L * Views.length(values[0]));
    BreakIterator words = BreakIterator.getWordInstance(locale);
    List<List<String>> sentences =
        split(site, Views.toText(values[0]), BreakIterator.getSentenceInstance(locale)).stream()
            .map(sentence ->
                split(site, sentence, words).stream()
                    .filter(word -> Character.isLetterOrDigit(word.charAt(0)))
                    .toList())
            .toList();
    return site.put(out, SENTENCES, JavaValues.convert(sentences, SENTENCES));
  }

  private static List<String> split(Site site, String text, BreakIterator breaks) {
    List<String> parts = new ArrayList<>();
    breaks.setText(text);
    for (int start = 0, end; (end = breaks.next()) != BreakIterator.DONE; start = end) {
      parts.add(text.substring(start, end));
      site.spend(16L * (end - start));
    }
    return parts;
  }
}
