package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.decoding.BitPacking;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.memory.Raw;
import dev.weir.vectors.Vector;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Walks the entries of a chunk within a nested column: two levels each, and perhaps a value. */
public final class LeafCursor implements AutoCloseable {
  private static final int BLOCK = 512;
  private static final long LEVEL_BYTES = 4L * BLOCK + BitPacking.FILL_SLACK;

  /** About what it needs beside its pages. */
  public static final int OWN_BYTES = 48 * BLOCK;

  private final PageContext context;
  private final PageInput repetitionInput;
  private final PageInput definitionInput;
  private final PageInput input;
  private final RunDecoder repetitionRuns;
  private final RunDecoder definitionRuns;
  private final RunDecoder codeRuns;
  private final DecoderBuffers buffers;
  private final DictionaryPage dictionary;
  private final Vector vector;
  private final long repetitions;
  private final long definitions;
  private ColumnFormat format;
  private @Nullable PageReader pages;
  private DataPage page = DataPage.NONE;
  private @Nullable ValueDecoder decoder;
  private boolean started;
  private int mostRepetition;
  private int mostDefinition;
  private long chunkLeft;
  private int pageLeft;

  // The block of levels, and those of its values that are still to be decoded or taken.
  private int next;
  private int size;
  private int undecoded;
  private boolean dense;

  /** The values of the page that were skipped, and that its decoder has still to pass. */
  private int skipped;

  private long value;
  private long valuesEnd;

  public LeafCursor(ColumnFormat format, PageContext context) {
    this.format = format;
    this.context = context;
    repetitionInput = new PageInput(context);
    definitionInput = new PageInput(context);
    input = new PageInput(context);
    repetitionRuns = new RunDecoder(repetitionInput);
    definitionRuns = new RunDecoder(definitionInput);
    codeRuns = new RunDecoder(input);
    buffers = new DecoderBuffers(context.workspace);
    dictionary = new DictionaryPage(format.type(), context);
    vector = new Vector(format.type(), context.workspace);
    repetitions = context.workspace.buffer().ensure(2 * LEVEL_BYTES);
    definitions = repetitions + LEVEL_BYTES;
  }

  /** Starts on a chunk, whose format may differ from the last one's in anything but its type. */
  public void start(
      OpenFile file,
      ColumnMetaData chunk,
      ColumnFormat chunkFormat,
      int greatestRepetition,
      int greatestDefinition) {
    format = chunkFormat;
    mostRepetition = greatestRepetition;
    mostDefinition = greatestDefinition;
    pages = new PageReader(file, chunk);
    page = DataPage.NONE;
    chunkLeft = chunk.getNum_values();
    pageLeft = next = size = 0;
    value = valuesEnd;
    dictionary.clear();
    Raw.zero(repetitions, 2 * LEVEL_BYTES);
  }

  /** Returns the next entry's repetition level, or 0 if there is none. */
  public int repetition() {
    if (next == size) {
      if (chunkLeft == 0) {
        return 0;
      }
      decodeLevels();
    }
    return Raw.getInt(repetitions + 4L * next);
  }

  /**
   * Moves past some rows. It decodes only their levels, and the values of those in the last page.
   */
  public void skipRows(long rows) {
    for (long left = rows; next < size || chunkLeft > 0; ) {
      if (next == size) {
        context.workspace.cancellation().check();
        decodeLevels();
      }
      int passed = 0;
      for (; next < size && (Raw.getInt(repetitions()) != 0 || left-- > 0); next++) {
        passed += Raw.getInt(definitions()) == mostDefinition ? 1 : 0;
      }
      int decoded = Math.min(passed, decodedValues());
      advance(0, decoded);
      undecoded -= passed - decoded;
      skipped += passed - decoded;
      if (next < size) {
        return;
      }
    }
  }

  /**
   * Returns how many entries can be looked at by {@link #repetitions} and {@link #definitions}, one
   * at least. Their values are decoded, and lie side by side from {@link #values}.
   */
  public int lookAhead() {
    if (next == size) {
      decodeLevels();
    }
    if (value == valuesEnd && undecoded > 0) {
      decodeValues();
    }
    return undecoded == 0 ? size - next : Math.min(size - next, decodedValues());
  }

  public int decodedValues() {
    return (int) ((valuesEnd - value) / vector.width());
  }

  /** Returns the address of the next entries' levels, of 32 bits each. */
  public long repetitions() {
    return repetitions + 4L * next;
  }

  public long definitions() {
    return definitions + 4L * next;
  }

  /** Returns whether every entry that can be looked at has a value. */
  public boolean isDense() {
    return dense;
  }

  public long values() {
    return value;
  }

  /** Returns whether the bytes of the next long strings last to the end of the chunk. */
  public boolean keepsStrings() {
    return decoder == null;
  }

  /** Moves past some of the entries that were looked at, and the values that they have. */
  public void advance(int entries, int values) {
    next += entries;
    value += (long) values * vector.width();
  }

  private void decodeLevels() {
    Damage.require(chunkLeft > 0, "a column has too few values for its rows");
    if (pageLeft == 0) {
      openPage(requireNonNull(pages));
    }
    size = Math.min(pageLeft, BLOCK);
    pageLeft -= size;
    chunkLeft -= size;
    next = 0;
    if (mostRepetition > 0) {
      repetitionRuns.decodeInts(repetitions, size);
    }
    if (mostDefinition > 0) {
      definitionRuns.decodeInts(definitions, size);
    }
    int present = 0;
    int signs = 0;
    for (long at = definitions; at < definitions + 4L * size; at += 4) {
      int below = mostDefinition - Raw.getInt(at);
      present += (below - 1) >>> 31;
      signs |= below;
    }
    Damage.require(signs >= 0, "a level is out of range");
    undecoded = present;
    dense = present == size;

    value = valuesEnd;
  }

  private void openPage(PageReader reader) {
    page = reader.next(page.endRow());
    pageLeft = page.rows();
    skipped = 0;
    if (page.hasCodes()) {
      reader.loadDictionary(dictionary, format);
    }
    if (reader.open(
                mostDefinition > 0,
                mostRepetition > 0 ? repetitionInput : null,
                definitionInput,
                input)
            != Encoding.RLE
        && mostDefinition > 0) {
      throw Damage.unsupported("nested values whose levels are in the BIT_PACKED encoding");
    }
    repetitionRuns.start(Integer.SIZE - Integer.numberOfLeadingZeros(mostRepetition));
    definitionRuns.start(Integer.SIZE - Integer.numberOfLeadingZeros(mostDefinition));
    started = false;
  }

  private void decodeValues() {
    if (!started) {
      started = true;
      decoder =
          page.hasCodes()
              ? null
              : ValueDecoder.open(page.encoding(), format, input, page.rows(), buffers);
      if (decoder == null) {
        codeRuns.start(Raw.getByte(input.take(1)));
      }
    }
    while (skipped > 0) {
      skipped -= pass(Math.min(skipped, BLOCK));
    }
    int count =
        decoder == null
            ? undecoded
            : decoder.fit(context.mostRows(format, undecoded), context.stringBytesEach);
    if (decoder == null) {
      value = vector.start(count);
      dictionary.lookUp(codeRuns, count, value);
    } else if (format.converter() == null) {
      value = decoder.decode(count);
    } else {
      value = vector.start(count);
      format.convert(decoder.decode(count), count, value, vector.heap());
    }
    undecoded -= count;
    valuesEnd = value + (long) count * vector.width();
  }

  /** Has the decoder pass up to some number of values, and returns how many it did. */
  private int pass(int most) {
    if (decoder == null) {
      codeRuns.skip(most);
      return most;
    }
    int count = decoder.fit(context.mostRows(format, most), context.stringBytesEach);
    decoder.decode(count);
    return count;
  }

  @Override
  public void close() {
    input.close();
  }
}
