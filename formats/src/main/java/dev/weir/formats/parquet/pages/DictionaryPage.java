package dev.weir.formats.parquet.pages;

import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import org.apache.parquet.format.Encoding;

/** A column chunk's dictionary. Strings keep their codes; other values are looked up at once. */
final class DictionaryPage implements AutoCloseable {
  private static final String NO_ENTRY = "a code is not in the dictionary";

  final PageInput input;

  private final DecoderBuffers buffers;
  private final Vector entries;

  private int count;
  private int longest;
  private long id;

  DictionaryPage(DataType type, PageContext context) {
    input = new PageInput(context);
    buffers = new DecoderBuffers(context.workspace);
    entries = new Vector(type, context.workspace);
  }

  void clear() {
    count = 0;
    longest = 0;
  }

  /** Decodes the entries that {@link #input} holds, all in memory. */
  void load(ColumnFormat format, int size) {
    int leastBits =
        switch (format.physical()) {
          case BOOLEAN -> 1;
          case BYTE_ARRAY -> Integer.SIZE;
          default -> Byte.SIZE * format.physicalWidth();
        };
    Damage.require(size >= 0, "a dictionary's size is negative");
    input.expect((long) size * leastBits / Byte.SIZE);
    // One more, for the null that may be needed.
    long to = entries.start(size + 1);
    entries.truncate(size);
    ValueDecoder decoder = ValueDecoder.open(Encoding.PLAIN, format, input, size, buffers);
    for (int done = 0; done < size; ) {
      int batch = Math.min(size - done, buffers.workspace().batchRows());
      int fitted = decoder.fit(batch, Workspace.BATCH_STRING_BYTES);
      long at = to + (long) done * entries.width();
      format.convert(decoder.decode(fitted), fitted, at, entries.heap());
      done += fitted;
    }
    longest = 0;
    for (long entry = 0; keepsCodes() && entry < size; entry++) {
      longest = Math.max(longest, Views.outsideBytes(to + entry * Views.BYTES));
    }
    count = size;
    id = Vector.newDictionaryId();
  }

  boolean keepsCodes() {
    return Storage.of(entries.type()) == Storage.VIEW;
  }

  /** Fails unless some codes are all in the dictionary. It tests two at a time. */
  void check(long codes, int wanted) {
    long last = Integer.toUnsignedLong(count - 1) * 0x1_0000_0001L;
    long signs = 0;
    for (int pair = 0; pair < wanted / 2; pair++) {
      long two = Raw.getLong(codes + 8L * pair);
      signs |= two | (last - two);
    }
    if (wanted % 2 != 0) {
      int code = Raw.getInt(codes + 4L * (wanted - 1));
      signs |= code | (count - 1 - code);
    }
    Damage.require((signs & 0x8000_0000_8000_0000L) == 0 && (count > 0 || wanted == 0), NO_ENTRY);
  }

  /** Returns whether any entries of this number stand for no more than these bytes. */
  boolean alwaysFits(int wanted, int bytes) {
    return (long) longest * wanted <= bytes;
  }

  /** Returns how many of some codes, one at least, stand for no more than these bytes. */
  int fit(long codes, int wanted, int bytes) {
    check(codes, wanted);
    long views = entries.values();
    long outside = 0;
    for (int index = 0; index < wanted; index++) {
      outside += Views.outsideBytes(views + (long) Raw.getInt(codes + 4L * index) * Views.BYTES);
      if (outside > bytes) {
        return Math.max(1, index);
      }
    }
    return wanted;
  }

  void lookUp(long codes, int wanted, long to) {
    check(codes, wanted);
    ValueMover.of(entries.width()).gather(entries.values(), entries.width(), codes, wanted, to);
  }

  void lookUp(RunDecoder codes, int wanted, long to) {
    Damage.require(codes.lookUp(entries, count, to, wanted), NO_ENTRY);
  }

  /** Fills a vector with what some codes stand for. */
  void show(long codes, int rows, Vector into) {
    if (keepsCodes()) {
      check(codes, rows);
      Raw.copy(codes, start(rows, into), 4L * rows);
    } else {
      lookUp(codes, rows, into.start(rows));
    }
  }

  /** Starts a vector of codes, and returns their address. */
  long start(int rows, Vector into) {
    return into.startDictionary(rows, entries, id);
  }

  /** Returns the address of the entries. */
  long values() {
    return entries.values();
  }

  /**
   * Gives null an entry if the codes are kept. That waits for the first null, since readers are
   * faster without one.
   */
  void admitNull() {
    if (keepsCodes() && entries.size() == count) {
      entries.truncate(count + 1);
      entries.setNull(count);
      id = Vector.newDictionaryId();
    }
  }

  int nullCode() {
    return count;
  }

  @Override
  public void close() {
    input.close();
  }
}
