package dev.weir.formats.parquet.pages;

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
  final PageInput input;

  private final DecoderBuffers buffers;
  private final Vector entries;
  private boolean loaded;
  private int count;
  private int longest;
  private long id;

  DictionaryPage(DataType type, PageContext context) {
    input = new PageInput(context);
    buffers = new DecoderBuffers(context.workspace);
    entries = new Vector(type, context.workspace);
  }

  void clear() {
    loaded = false;
  }

  boolean isLoaded() {
    return loaded;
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
    loaded = true;
  }

  boolean keepsCodes() {
    return Storage.of(entries.type()) == Storage.VIEW;
  }

  /** Checks some codes, and returns how many, one at least, stand for no more than these bytes. */
  int fit(long codes, int wanted, int bytes) {
    int last = count - 1;
    int signs = 0;
    for (int index = 0; index < wanted; index++) {
      int code = Raw.getInt(codes + 4L * index);
      signs |= code | (last - code);
    }
    Damage.require(signs >= 0, "a code is not in the dictionary");
    if ((long) longest * wanted <= bytes) {
      return wanted;
    }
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
    ValueMover.of(entries.width()).gather(entries.values(), entries.width(), codes, wanted, to);
  }

  /** Starts a vector of codes into this dictionary, and returns where to write them. */
  long startCodes(Vector vector, int rows) {
    return vector.startDictionary(rows, entries, id);
  }

  /** Returns the code of null. It gets an entry only now, since readers are faster without one. */
  int nullCode() {
    if (entries.size() == count) {
      entries.truncate(count + 1);
      entries.setNull(count);
      id = Vector.newDictionaryId();
    }
    return count;
  }

  @Override
  public void close() {
    input.close();
  }
}
