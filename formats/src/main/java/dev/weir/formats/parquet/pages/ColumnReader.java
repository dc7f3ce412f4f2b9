package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.decoding.Spreader;
import dev.weir.memory.Raw;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads the chunks of one column, doing as little as it is asked to: a page is decompressed, and a
 * batch decoded, only once some of its values are wanted.
 *
 * <p>A batch never spans two pages, so that its values have one encoding and can be used where they
 * lie.
 */
public final class ColumnReader implements ChunkReader {
  /** With up to one row in this many wanted, the codes of the others are not unpacked. */
  private static final int SPARSE = 3;

  private final PageContext context;
  private final Vector vector;
  private final DictionaryPage dictionary;
  private final PageValues values;
  private ColumnFormat format;
  private @Nullable PageReader pages;
  private DataPage page = DataPage.NONE;
  private boolean opened;

  // The batch.
  private long firstRow;
  private int rows;
  private Progress progress = Progress.SHOWN;

  private enum Progress {
    SHOWN,
    DECODED,
    IN_VECTOR
  }

  public ColumnReader(ColumnFormat format, PageContext context) {
    this.format = format;
    this.context = context;
    vector = new Vector(format.type(), context.workspace);
    dictionary = new DictionaryPage(format.type(), context);
    values = new PageValues(format, context);
  }

  /** Starts on a chunk, whose format may differ from the last one's in anything but its type. */
  public void start(OpenFile file, ColumnMetaData chunk, ColumnFormat chunkFormat) {
    start(file, chunk, chunkFormat, chunkFormat.optional() ? 1 : 0);
  }

  /**
   * Starts on a chunk that may be a field of structs, and has a value where its definition level is
   * the one given.
   */
  public void start(OpenFile file, ColumnMetaData chunk, ColumnFormat chunkFormat, int defined) {
    values.defined = defined;
    format = chunkFormat;
    pages = new PageReader(file, chunk);
    page = DataPage.NONE;
    dictionary.clear();
  }

  /** Moves to the page that has a row. */
  public DataPage pageOf(long row) {
    while (row >= page.endRow()) {
      page = requireNonNull(pages).next(page.endRow());
      opened = false;
    }
    return page;
  }

  @Override
  public int offer(long row, int wanted) {
    int offered = context.mostRows(format, (int) Math.min(wanted, pageOf(row).endRow() - row));
    if (format.physical() != Type.BYTE_ARRAY) {
      return offered;
    }
    if (page.hasCodes()) {
      requireNonNull(pages).loadDictionary(dictionary, format);
      if (dictionary.alwaysFits(offered, context.stringBytesEach)) {
        return offered;
      }
    }
    reach(row);
    return values.fit(offered, dictionary);
  }

  private void reach(long row) {
    if (!opened) {
      if (page.hasCodes()) {
        requireNonNull(pages).loadDictionary(dictionary, format);
      }
      values.open(requireNonNull(pages), page, format);
      opened = true;
    }
    values.skipTo(row);
  }

  @Override
  public void show(long row, int count) {
    firstRow = row;
    rows = count;
    progress = Progress.SHOWN;
  }

  private void decode() {
    if (progress == Progress.SHOWN) {
      reach(firstRow);
      if (!page.hasCodes() && format.physical() == Type.FIXED_LEN_BYTE_ARRAY) {
        values.fit(rows, null);
      }
      values.take(rows);
      progress = Progress.DECODED;
    }
  }

  @Override
  public Vector column() {
    if (progress == Progress.SHOWN && page.hasCodes() && !dictionary.keepsCodes()) {
      reach(firstRow);
      progress = values.tryLookUp(rows, dictionary, vector) ? Progress.IN_VECTOR : progress;
    }
    if (progress != Progress.IN_VECTOR) {
      decode();
      if (values.count == 0) {
        vector.setConstantNull(rows);
      } else if (values.nulls != 0) {
        spread();
      } else if (page.hasCodes()) {
        dictionary.show(values.dense, rows, vector);
      } else if (format.converter() != null) {
        format.convert(values.dense, rows, vector.start(rows), vector.heap());
      } else {
        vector.wrap(rows, values.dense, 0);
      }
      progress = Progress.IN_VECTOR;
    }
    return vector;
  }

  /** Looks up no other values if it can. */
  @Override
  public void gather(Selection wanted, Vector into) {
    if (progress == Progress.SHOWN && page.hasCodes() && wanted.size() <= rows / SPARSE) {
      reach(firstRow);
      long codes = context.dense.ensure(4L * wanted.size());
      if (values.tryPick(rows, wanted, codes)) {
        dictionary.show(codes, wanted.size(), into);
        return;
      }
    }
    // Looking all up as they are unpacked is the quicker way to get most of them.
    if (wanted.size() > rows / 2 && !(page.hasCodes() && dictionary.keepsCodes())) {
      column();
    }
    decode();
    if (progress == Progress.IN_VECTOR || values.count == 0 || !(page.hasCodes() || isNumber())) {
      into.gather(column(), wanted);
      return;
    }
    int count = wanted.size();
    long picked = context.dense.ensure(13L * count + Spreader.scratchBytes(rows) + Long.BYTES);
    long places = values.nulls == 0 ? wanted.address() : picked + 8L * count;
    long flags = picked + 12L * count;
    if (values.nulls != 0) {
      Spreader.places(values.nulls, rows, wanted, flags + count, places, flags);
    }
    boolean hasNulls = values.nulls != 0 && Flags.any(flags, count);
    int width = page.hasCodes() ? Integer.BYTES : format.physicalWidth();
    ValueMover.of(width).gather(values.dense, width, places, count, picked);
    if (page.hasCodes()) {
      if (hasNulls) {
        dictionary.admitNull();
      }
      dictionary.show(picked, count, into);
    } else {
      format.convert(picked, count, into.start(count), into.heap());
    }
    if (hasNulls) {
      setNulls(flags, into);
    }
  }

  private boolean isNumber() {
    return switch (format.physical()) {
      case INT32, INT64, FLOAT, DOUBLE -> true;
      default -> false;
    };
  }

  private void setNulls(long flags, Vector into) {
    Selection absent = context.listed.where(flags, into.size(), true);
    for (int at = 0; at < absent.size(); at++) {
      if (into.encoding() == Vector.Encoding.DICTIONARY) {
        Raw.putInt(into.codes() + 4L * absent.get(at), dictionary.nullCode());
      } else {
        into.setNull(absent.get(at));
      }
    }
  }

  /** Puts the values into the rows that are not null. */
  private void spread() {
    long dense = values.dense;
    if (page.hasCodes()) {
      dictionary.check(dense, values.count);
    }
    if (page.hasCodes() && dictionary.keepsCodes()) {
      dictionary.admitNull();
      spreader(Integer.BYTES, false)
          .spread(
              dense, values.nulls, rows, 0, dictionary.nullCode(), dictionary.start(rows, vector));
      return;
    }
    long to = vector.start(rows);
    Raw.copy(values.nulls, vector.startNulls(), rows);
    if (!page.hasCodes() && format.converter() != null) {
      dense = context.dense.ensure((long) values.count * vector.width());
      format.convert(values.dense, values.count, dense, vector.heap());
    }
    spreader(vector.width(), page.hasCodes())
        .spread(dense, values.nulls, rows, page.hasCodes() ? dictionary.values() : 0, 0, to);
  }

  private static Spreader spreader(int width, boolean coded) {
    return Spreader.TEMPLATE.get(new Spreader.Shape(width, coded));
  }

  @Override
  public void close() {
    values.input.close();
  }
}
