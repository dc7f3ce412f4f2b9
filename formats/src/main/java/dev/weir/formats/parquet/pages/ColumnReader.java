package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.OpenFile;
import dev.weir.memory.Raw;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads the chunks of one column into a vector. A batch never spans two pages, so that its values
 * have one encoding and can be used where they lie. For each batch, every column is first asked to
 * {@link #offer} rows, and then to {@link #read} as many as all of them offered.
 */
public final class ColumnReader implements AutoCloseable {
  private final PageContext context;
  private final Vector vector;
  private final PageReader.Targets page;
  private final DecoderBuffers buffers;
  private final RunDecoder levelRuns;
  private final RunDecoder codeRuns;
  private final Lookahead nullFlags;
  private final Lookahead codes;
  private ColumnFormat format;
  private @Nullable PageReader pages;
  private long chunkRowsLeft;
  private int pageRowsLeft;
  private Encoding encoding = Encoding.PLAIN;
  private boolean decoderStarted;
  private ValueDecoder decoder = _ -> 0;

  public ColumnReader(ColumnFormat format, PageContext context) {
    this.format = format;
    this.context = context;
    Workspace workspace = context.workspace;
    vector = new Vector(format.type(), workspace);
    DictionaryPage dictionary = new DictionaryPage(format.type(), context);
    page = new PageReader.Targets(new PageInput(context), new PageInput(context), dictionary);
    buffers = new DecoderBuffers(workspace);
    levelRuns = new RunDecoder(page.levels());
    codeRuns = new RunDecoder(page.values());
    nullFlags =
        new Lookahead(workspace.buffer(), 1, (to, count) -> levelRuns.decodeFlags(to, count, 1));
    codes = new Lookahead(workspace.buffer(), Integer.BYTES, codeRuns::decodeInts);
  }

  /** Starts on a chunk, whose format may differ from the last one's in anything but its type. */
  public void start(OpenFile file, ColumnMetaData chunk, ColumnFormat chunkFormat) {
    format = chunkFormat;
    pages = new PageReader(file, chunk, format, context.largestWholePage);
    chunkRowsLeft = chunk.getNum_values();
    pageRowsLeft = 0;
    page.dictionary().clear();
  }

  /** Returns how many of the rows wanted, one at least, the next batch can have. */
  public int offer(int wanted) {
    if (pageRowsLeft == 0) {
      nextPage();
    }
    int rows = Math.min(wanted, pageRowsLeft);
    long nulls = format.optional() ? nullFlags.peek(rows) : 0;
    int values = nulls == 0 ? rows : rows - Flags.count(nulls, rows);
    int fitted = values == 0 ? 0 : fit(values);
    if (fitted == values) {
      return rows;
    }
    return nulls == 0 ? fitted : context.present.where(nulls, rows, false).get(fitted);
  }

  private void nextPage() {
    PageReader.DataPage next = requireNonNull(pages).next(page);
    Damage.require(next.rows() > 0 && next.rows() <= chunkRowsLeft, "a page has too many rows");
    pageRowsLeft = next.rows();
    chunkRowsLeft -= pageRowsLeft;
    encoding = next.encoding();
    decoderStarted = false;
    levelRuns.start(1);
    nullFlags.clear();
    codes.clear();
  }

  private boolean hasCodes() {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  private int fit(int values) {
    // Not before the first value: a page of nulls may lack even its encoding's header.
    if (!decoderStarted) {
      startDecoder();
    }
    int bytes = context.stringBytesEach;
    if (hasCodes()) {
      return page.dictionary().fit(codes.peek(values), values, bytes);
    }
    boolean fixedBytes = format.physical() == Type.FIXED_LEN_BYTE_ARRAY;
    return decoder.fit(
        fixedBytes ? Math.clamp(bytes / format.physicalWidth(), 1, values) : values, bytes);
  }

  private void startDecoder() {
    if (hasCodes()) {
      Damage.require(page.dictionary().isLoaded(), "a page has codes but no dictionary");
      codeRuns.start(Raw.getByte(page.values().take(1)));
    } else {
      decoder = ValueDecoder.open(encoding, format, page.values(), pageRowsLeft, buffers);
    }
    decoderStarted = true;
  }

  /**
   * Returns the next rows, no more than were offered, in a vector that is good until next offer.
   */
  public Vector read(int rows) {
    pageRowsLeft -= rows;
    long nulls = format.optional() ? nullFlags.take(rows) : 0;
    int values = nulls == 0 ? rows : rows - Flags.count(nulls, rows);
    if (values == 0) {
      vector.setConstantNull(rows);
    } else if (hasCodes() && page.dictionary().keepsCodes()) {
      readCodes(rows, values, nulls);
    } else if (values < rows) {
      long to = vector.start(rows);
      Raw.copy(nulls, vector.startNulls(), rows);
      Raw.zero(to, (long) rows * vector.width());
      long dense = readValues(values, context.dense.ensure((long) values * vector.width()));
      spread(dense, vector.width(), nulls, rows, to);
    } else if (hasCodes() || format.converter() != null) {
      readValues(rows, vector.start(rows));
    } else {
      vector.wrap(rows, decoder.decode(rows), 0);
    }
    return vector;
  }

  private void readCodes(int rows, int values, long nulls) {
    long dense = codes.take(values);
    if (values == rows) {
      Raw.copy(dense, page.dictionary().startCodes(vector, rows), 4L * rows);
    } else {
      int nullCode = page.dictionary().nullCode();
      long to = page.dictionary().startCodes(vector, rows);
      BitPacking.fillInts(to, rows, nullCode);
      spread(dense, Integer.BYTES, nulls, rows, to);
    }
  }

  /** Returns the address of the next values, which is {@code to} unless they need no writing. */
  private long readValues(int count, long to) {
    if (hasCodes()) {
      page.dictionary().lookUp(codes.take(count), count, to);
    } else if (format.converter() != null) {
      format.converter().convert(decoder.decode(count), count, to, vector.heap());
    } else {
      return decoder.decode(count);
    }
    return to;
  }

  private void spread(long dense, int width, long nulls, int rows, long to) {
    Selection present = context.present.where(nulls, rows, false);
    ValueMover.of(width).scatter(dense, present.address(), present.size(), to);
  }

  @Override
  public void close() {
    page.values().close();
  }
}
