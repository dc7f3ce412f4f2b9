package dev.weir.tables.index;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of an index's columns as 64-bit words, which compare one after another as the values
 * do. No value's words are the start of another's, so the first columns of a key are a prefix of
 * it. It is for one thread, and is filled again and again.
 *
 * <pre>
 * null:      the least word, then 0; a value that starts with the least word has a 1 after that
 * a number:  one word, or two for a long decimal
 * a string:  seven bytes in each word, and then their count, or 8 if more follow
 * nested:    a 1 before each member, and a 0 after the last
 * </pre>
 */
public final class IndexKey {
  /** The most words in a stored key: those of a string of 16 KiB, and a few more. */
  public static final int MOST_WORDS = 2400;

  private static final int BYTES_PER_WORD = 7;

  long[] words = new long[8];
  int length;

  public IndexKey clear() {
    length = 0;
    return this;
  }

  public int length() {
    return length;
  }

  /** Keeps only the first words. */
  public void truncate(int kept) {
    length = kept;
  }

  public void copyOf(IndexKey other) {
    length = 0;
    for (int at = 0; at < other.length; at++) {
      addWord(other.words[at]);
    }
  }

  void addWord(long word) {
    if (length == words.length) {
      words = Arrays.copyOf(words, 2 * length);
    }
    words[length++] = word;
  }

  public void addNull() {
    addWord(Long.MIN_VALUE);
    addWord(0);
  }

  /** Adds a value that is stored as an integer of any width. */
  public void addInteger(long value) {
    addWord(value);
    if (value == Long.MIN_VALUE) {
      addWord(1);
    }
  }

  /** As in comparisons, -0.0 equals 0.0, and every NaN is the same and above all numbers. */
  private void addFloating(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    addInteger(bits ^ (bits >> 63 >>> 1));
  }

  private void addWide(long high, long low) {
    addInteger(high);
    addWord(low ^ Long.MIN_VALUE);
  }

  /** Adds the next bytes of a string, given as the high ones of a word, of which some are left. */
  private void addPiece(long bytes, int left) {
    addInteger((bytes | Math.min(left, BYTES_PER_WORD + 1)) ^ Long.MIN_VALUE);
  }

  /** Adds the value at an address, which is neither null nor nested. */
  void add(Storage storage, long value) {
    switch (storage) {
      case INT64 -> addInteger(Raw.getLong(value));
      case INT32 -> addInteger(Raw.getInt(value));
      case INT16 -> addInteger(Raw.getShort(value));
      case INT8 -> addInteger(Raw.getByte(value));
      case FLOAT32 -> addFloating(Raw.getFloat(value));
      case FLOAT64 -> addFloating(Raw.getDouble(value));
      case INT128 -> addWide(Raw.getLong(value + 8), Raw.getLong(value));
      case VIEW -> {
        long data = Views.data(value);
        int size = Views.length(value);
        for (int at = 0; at == 0 || at < size; at += BYTES_PER_WORD) {
          addPiece(
              Long.reverseBytes(Views.load(data + at, Math.min(size - at, BYTES_PER_WORD))),
              size - at);
        }
      }
    }
  }

  /** Adds null, or an object of the class that a type uses. */
  public void add(DataType type, @Nullable Object value) {
    switch (value) {
      case null -> addNull();
      case String text -> addText(text);
      case byte[] bytes -> addBytes(bytes);
      case Double number -> addFloating(number);
      case Float number -> addFloating(number);
      case NestedValue nested -> {
        List<DataType> types = type.memberTypes();
        int at = 0;
        for (Object member : nested.members()) {
          addWord(1);
          add(types.get(at++ % types.size()), member);
        }
        addWord(0);
      }
      case BigDecimal _ when Storage.of(type) == Storage.INT128 ->
          addWide(Values.highBits(type, value), Values.lowBits(type, value));
      default -> addInteger(Values.lowBits(type, value));
    }
  }

  /** Adds a string, with no garbage if it is ASCII. */
  public void addText(String text) {
    int start = length;
    int size = text.length();
    int seen = 0;
    for (int at = 0; at == 0 || at < size; at += BYTES_PER_WORD) {
      long piece = 0;
      for (int next = at; next < Math.min(size, at + BYTES_PER_WORD); next++) {
        seen |= text.charAt(next);
        piece |= (long) text.charAt(next) << (56 - 8 * (next - at));
      }
      addPiece(piece, size - at);
    }
    if (seen >= 0x80) {
      length = start;
      addBytes(Values.bytes(text));
    }
  }

  private void addBytes(byte[] bytes) {
    for (int at = 0; at == 0 || at < bytes.length; at += BYTES_PER_WORD) {
      long piece = 0;
      for (int next = at; next < Math.min(bytes.length, at + BYTES_PER_WORD); next++) {
        piece |= (bytes[next] & 0xFFL) << (56 - 8 * (next - at));
      }
      addPiece(piece, bytes.length - at);
    }
  }
}
