package dev.weir.operators.sort;

import dev.weir.expressions.relation.SortKey;
import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.rows.RowLayout;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;

/**
 * A row's sort key as a sequence of signed 64-bit words, whose order is the rows' order. Most
 * columns are one word, and a string is one for every seven bytes. A cursor names a word: the key's
 * number in its high half, and the part of that key in its low half. Rows that tie on every word so
 * far have the same next cursor. Immutable.
 */
public final class SortWords {

  /** The cursor after the last word: rows that get here are equal. */
  public static final long END = -1;

  /** The low byte of a string's word when more words follow. */
  static final int STRING_GOES_ON = 9;

  /** How many of a string's bytes a word holds. */
  static final int STRING_WORD_BYTES = 7;

  /** Limits the reading that is wasted when only the last of many long strings differs early. */
  private static final int MOST_SKIPPED_WORDS = 16;

  record Shape(Storage storage, boolean nullable) {}

  /** Reads the words of one kind of column. */
  interface Reader {
    /** Writes a word for each of the rows that some 32-bit indexes name. */
    void read(Key key, int part, long rows, long width, long indexes, int count, long into);

    long word(Key key, int part, long row);
  }

  /**
   * One sort key.
   *
   * @param flip all ones if descending, to invert each word
   * @param nullWord the least or the greatest word
   */
  record Key(Shape shape, int offset, int nullOffset, long flip, long nullWord, Reader reader) {}

  private static final KernelTemplate<Shape, Reader> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), SortWordKernel.class, Reader.class);

  public final RowLayout layout;
  private final Key[] keys;

  public SortWords(RowLayout layout, List<SortKey> order) {
    this.layout = layout;
    keys = order.stream().map(key -> key(layout, key)).toArray(Key[]::new);
  }

  private static Key key(RowLayout layout, SortKey key) {
    int nullOffset = layout.nullOffset(key.column());
    Shape shape = new Shape(layout.storage(key.column()), nullOffset >= 0);
    return new Key(
        shape,
        layout.offset(key.column()),
        nullOffset,
        key.descending() ? -1 : 0,
        key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE,
        TEMPLATE.get(shape));
  }

  /** Returns the first cursor, which is {@link #END} if there are no keys. */
  public long first() {
    return keys.length == 0 ? END : 0;
  }

  /** Returns the cursor at which a key starts, which is {@link #END} for one past the last. */
  public long startOf(int key) {
    return key == keys.length ? END : (long) key << 32;
  }

  /** Returns whether the first word is always the whole key. */
  public boolean isOneWord() {
    return keys.length == 1
        && !keys[0].shape().nullable()
        && keys[0].shape().storage().width() <= 8;
  }

  /** Compares a row's key with that of another row, as read by words of the same types. */
  public int compare(long row, SortWords others, long otherRow) {
    for (long cursor = first(); cursor != END; ) {
      long word = word(cursor, row);
      long other = others.word(cursor, otherRow);
      if (word != other) {
        return word < other ? -1 : 1;
      }
      cursor = next(cursor, word);
    }
    return 0;
  }

  /** Writes the word at a cursor for each of the rows that some 32-bit indexes name. */
  public void read(long cursor, long rows, long indexes, int count, long into) {
    Key key = keys[(int) (cursor >> 32)];
    key.reader().read(key, (int) cursor, rows, layout.width(), indexes, count, into);
  }

  /**
   * Passes over the words of one string key that some rows all share with a model row, reading each
   * string once instead of once for each word. Returns the cursor itself if there is nothing to
   * skip.
   */
  long skipShared(long cursor, long model, long rows, long indexes, int count) {
    Key key = keys[(int) (cursor >> 32)];
    if (key.shape().storage() != Storage.VIEW || !isLongString(key, model)) {
      return cursor;
    }
    int start = STRING_WORD_BYTES * (int) cursor;
    int length = Views.length(model + key.offset());
    long bytes = Views.data(model + key.offset());
    int shared = Math.min(length, start + MOST_SKIPPED_WORDS * STRING_WORD_BYTES + 1);
    boolean equal = true;
    for (int at = 0; at < count; at++) {
      long row = rows + (long) Raw.getInt(indexes + 4L * at) * layout.width();
      if (!isLongString(key, row)) {
        return cursor;
      }
      int own = Views.length(row + key.offset());
      shared = mismatch(bytes, Views.data(row + key.offset()), start, Math.min(shared, own));
      equal &= own == length && shared == length;
      if (!equal && shared <= start + STRING_WORD_BYTES) {
        return cursor;
      }
    }
    // The word with the last shared byte is still to be read: it says which strings end there.
    return equal
        ? startOf((int) (cursor >> 32) + 1)
        : cursor + (shared - 1 - start) / STRING_WORD_BYTES;
  }

  private static boolean isLongString(Key key, long row) {
    return Views.length(row + key.offset()) > Views.INLINE
        && (key.nullOffset() < 0 || Raw.getByte(row + key.nullOffset()) == 0);
  }

  /**
   * Returns where two strings that tie up to a start first differ, or an end, which is at least 8.
   */
  private static int mismatch(long left, long right, int start, int end) {
    int last = end - 8;
    for (int at = start; at < last; at += 8) {
      long difference = Raw.getLong(left + at) ^ Raw.getLong(right + at);
      if (difference != 0) {
        return at + (Long.numberOfTrailingZeros(difference) >> 3);
      }
    }
    return last
        + (Long.numberOfTrailingZeros(Raw.getLong(left + last) ^ Raw.getLong(right + last)) >> 3);
  }

  /** Returns a row's first words, up to some number of them. */
  public long[] leading(long row, int most) {
    long[] words = new long[most];
    int count = 0;
    for (long cursor = first(); cursor != END && count < most; count++) {
      words[count] = word(cursor, row);
      cursor = next(cursor, words[count]);
    }
    return Arrays.copyOf(words, count);
  }

  long word(long cursor, long row) {
    Key key = keys[(int) (cursor >> 32)];
    return key.reader().word(key, (int) cursor, row);
  }

  /** Returns the cursor that follows one, for rows whose word there is the one given. */
  public long next(long cursor, long word) {
    int number = (int) (cursor >> 32);
    Key key = keys[number];
    boolean first = (int) cursor == 0;
    boolean maybeNull = first && key.shape().nullable() && word == key.nullWord();
    boolean goesOn =
        switch (key.shape().storage()) {
          // A bigint can be the very word that stands for null, so a second word tells them apart.
          case INT64 -> maybeNull;
          case INT128 ->
              first
                  ? word == Long.MIN_VALUE || word == Long.MAX_VALUE
                  : (int) cursor == 1 && word != key.nullWord();
          case VIEW -> ((word ^ key.flip()) & 0xFF) == STRING_GOES_ON;
          default -> false;
        };
    if (goesOn) {
      return cursor + 1;
    }
    return startOf(number + 1);
  }
}
