package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.parquet.decoding.BitPacking;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** A cursor over the rows of the page that a column has open: their nulls, and codes or values. */
final class PageValues {
  final PageInput input;
  private final PageInput levels;
  private final PageContext context;
  private final DecoderBuffers buffers;
  private final RunDecoder levelRuns;
  private final RunDecoder codeRuns;
  private final Lookahead nullFlags;
  private final Lookahead codes;
  private ColumnFormat format;
  private DataPage page = DataPage.NONE;
  private final Buffer wideLevels;

  /** The definition level of a row that has a value. */
  int defined;

  private boolean hasNulls;
  private boolean started;
  private ValueDecoder decoder = _ -> 0;

  /** The next row, counted from the start of the row group. */
  private long row;

  // What the last call of take found.
  /** A flag for each row, or 0 if none is null. */
  long nulls;

  int count;

  /** The codes or the physical values of the rows that are not null. */
  long dense;

  PageValues(ColumnFormat format, PageContext context) {
    this.format = format;
    this.context = context;
    input = new PageInput(context);
    levels = new PageInput(context);
    buffers = new DecoderBuffers(context.workspace);
    levelRuns = new RunDecoder(levels);
    codeRuns = new RunDecoder(input);
    wideLevels = context.workspace.buffer();
    nullFlags = new Lookahead(context.workspace.buffer(), 1, this::decodeNulls);
    codes = new Lookahead(context.workspace.buffer(), Integer.BYTES, codeRuns::decodeInts);
  }

  private void decodeNulls(long to, int wanted) {
    if (defined == 1) {
      levelRuns.decodeFlags(to, wanted, 1);
      return;
    }
    long decoded = wideLevels.ensure(4L * wanted + BitPacking.FILL_SLACK);
    levelRuns.decodeInts(decoded, wanted);
    for (int at = 0; at < wanted; at++) {
      Raw.putByte(to + at, (byte) ((Raw.getInt(decoded + 4L * at) - defined) >>> 31));
    }
  }

  /** Opens the page that a reader is at. */
  void open(PageReader pages, DataPage next, ColumnFormat nextFormat) {
    format = nextFormat;
    page = next;
    row = next.firstRow();
    started = false;
    nullFlags.clear();
    codes.clear();
    Encoding levelEncoding = pages.open(defined > 0, null, levels, input);
    hasNulls = defined > 0;
    if (hasNulls && levelEncoding == Encoding.BIT_PACKED) {
      if (defined > 1) {
        throw Damage.unsupported("nested values whose levels are in the BIT_PACKED encoding");
      }
      BitPacking.mirror(levels.peek(0), levels.remaining());
      levelRuns.startBareBits();
    } else if (hasNulls) {
      levelRuns.start(Integer.SIZE - Integer.numberOfLeadingZeros(defined));
      hasNulls = !levelRuns.repeats(defined, next.rows());
    }
  }

  /** Passes over the rows before one. */
  void skipTo(long target) {
    while (row < target) {
      int rows = (int) Math.min(target - row, context.workspace.batchRows());
      if (page.hasCodes()) {
        int values = peekNulls(rows);
        start(values);
        nullFlags.take(hasNulls ? rows : 0);
        codeRuns.skip(codes.discard(values));
        row += rows;
      } else {
        take(fit(rows, null));
      }
    }
  }

  /** Sets {@link #nulls} for the next rows, and returns how many of them have values. */
  private int peekNulls(int rows) {
    nulls = hasNulls ? nullFlags.peek(rows) : 0;
    int values = hasNulls ? rows - Flags.count(nulls, rows) : rows;
    nulls = values == rows ? 0 : nulls;
    return values;
  }

  /** Not before the first value: a page of nulls may lack even its encoding's header. */
  private void start(int values) {
    if (started || values == 0) {
      return;
    }
    if (page.hasCodes()) {
      codeRuns.start(Raw.getByte(input.take(1)));
    } else {
      decoder = ValueDecoder.open(page.encoding(), format, input, page.rows(), buffers);
    }
    started = true;
  }

  /**
   * Returns how many of the next rows, one at least, have few enough bytes for a batch. Unless the
   * page has codes, it must be called before {@link #take}.
   *
   * @param dictionary what the page's codes stand for, if it has any
   */
  int fit(int wanted, @Nullable DictionaryPage dictionary) {
    int rows = context.mostRows(format, wanted);
    int values = peekNulls(rows);
    start(values);
    if (values == 0) {
      return rows;
    }
    int fitted =
        page.hasCodes()
            ? requireNonNull(dictionary).fit(codes.peek(values), values, context.stringBytesEach)
            : decoder.fit(values, context.stringBytesEach);
    if (fitted == values) {
      return rows;
    }
    return nulls == 0 ? fitted : context.listed.where(nulls, rows, false).get(fitted);
  }

  /** Writes what the next rows' codes stand for, or returns false if a row is null. */
  boolean tryLookUp(int rows, DictionaryPage dictionary, Vector into) {
    if (peekNulls(rows) < rows) {
      return false;
    }
    start(rows);
    nullFlags.take(hasNulls ? rows : 0);
    dictionary.lookUp(codeRuns, rows, into.start(rows));
    row += rows;
    return true;
  }

  /**
   * Writes the codes of some of the next rows, unchecked, and stays where it is. Returns false if a
   * row is null, or they cannot be had without decoding the others.
   */
  boolean tryPick(int rows, Selection wanted, long to) {
    if (!codes.isEmpty() || peekNulls(rows) < rows) {
      return false;
    }
    start(rows);
    return codeRuns.pick(wanted, rows, to);
  }

  /** Decodes the next rows. Their codes are not yet checked against the dictionary. */
  void take(int rows) {
    count = peekNulls(rows);
    start(count);
    nullFlags.take(hasNulls ? rows : 0);
    if (count > 0 && page.hasCodes()) {
      dense = codes.peek(count);
      codes.take(count);
    } else if (count > 0) {
      dense = decoder.decode(count);
    }
    row += rows;
  }
}
