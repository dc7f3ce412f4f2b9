package dev.weir.formats.parquet.writing;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/**
 * One column of one driver's row group. It starts with a dictionary, and goes on in plain pages if
 * too few values repeat.
 */
final class ColumnWriter {
  static final int PAGE_BYTES = 128 * 1024;
  private static final int PAGE_ROWS = 32 * 1024;

  private final ColumnType type;
  private final PageWriter pageWriter;
  private final ValueDictionary dictionary;
  private final WrittenBounds bounds;
  private final WrittenBounds pageBounds;
  private final Buffer present;

  /**
   * The page being filled: values or codes and, once a row is null, a byte for each row that is 1
   * if it has a value. Within a nested column, each entry has a byte for each of its two levels.
   */
  private final Bytes levels;

  private final Bytes repetitions;
  private final Bytes values;
  private int pageRows;
  private int pageNulls;

  /** The rows of the table so far, and before the page. In a list a row has many entries. */
  private long records;

  private long recordsBefore;
  private long stringBytes;
  private ChunkIndex index = new ChunkIndex();

  private final Bytes pages;
  private final Bytes dictionaryPage;
  private final Set<Encoding> encodings = java.util.EnumSet.noneOf(Encoding.class);
  private boolean coding;
  private long rows;
  private long nulls;

  /** How many values differ, if the dictionary has them all; and else 0. */
  private int distinct;

  private long uncompressed;

  ColumnWriter(ColumnType type, PageWriter pageWriter, Workspace workspace) {
    this.type = type;
    this.pageWriter = pageWriter;
    dictionary = new ValueDictionary(type.storage(), workspace);
    bounds = new WrittenBounds(type, workspace);
    pageBounds = new WrittenBounds(type, workspace);
    present = pageWriter.present;
    levels = new Bytes(workspace);
    repetitions = new Bytes(workspace);
    values = new Bytes(workspace);
    pages = new Bytes(workspace);
    dictionaryPage = new Bytes(workspace);
    clear();
  }

  void add(Vector vector, int from, int to) {
    int count = to - from;
    if (coding && ValueDictionary.canTranslate(vector)) {
      addLevels(count);
      dictionary.translate(vector, from, count, values.extend(4L * count));
    } else {
      long start = vector.values() + (long) from * vector.width();
      if (type.optional() && vector.nulls() != 0) {
        long packed = present.ensure((long) count * vector.width());
        count = dropNulls(start, vector.nulls() + from, count, packed);
        start = packed;
      } else {
        addLevels(count);
      }
      addValues(start, count);
    }
    added(to - from, to - from, count);
  }

  /** Adds the entries that some whole rows have in a leaf of a nested column. */
  void addEntries(Bytes repetitionLevels, Bytes definitionLevels, Bytes present, int wholeRows) {
    repetitions.add(repetitionLevels.address(), repetitionLevels.size());
    levels.add(definitionLevels.address(), definitionLevels.size());
    int count = (int) (present.size() / type.storage().width());
    addValues(present.address(), count);
    added(wholeRows, (int) definitionLevels.size(), count);
  }

  private void added(int wholeRows, int entries, int count) {
    records += wholeRows;
    pageNulls += entries - count;
    pageRows += entries;
    rows += entries;
    nulls += entries - count;
    if (coding && !dictionary.pays(rows - nulls)) {
      endDictionary();
    } else if (values.size() >= PAGE_BYTES || pageRows >= PAGE_ROWS) {
      endPage();
    }
  }

  private void addLevels(int count) {
    if (levels.size() > 0) {
      Raw.fill(levels.extend(count), count, (byte) 1);
    }
  }

  private void addValues(long start, int count) {
    if (coding) {
      dictionary.encode(start, count, values.extend(4L * count));
    } else {
      long before = values.size();
      type.addPlain(start, count, values);
      stringBytes += values.size() - before - 4L * count;
      pageBounds.add(start, count);
    }
  }

  /** Takes the entries that the page's codes stand for into its bounds, and counts their bytes. */
  private void measureCodes() {
    long uses = present.ensure(4L * dictionary.size());
    Raw.zero(uses, 4L * dictionary.size());
    boolean strings = type.storage() == Storage.VIEW;
    long entries = dictionary.entries();
    long bytes = 0;
    for (long at = values.address(), end = at + values.size(); at < end; at += 4) {
      long code = Raw.getInt(at);
      Raw.putInt(uses + 4 * code, 1);
      bytes += strings ? Views.length(entries + code * Views.BYTES) : 0;
    }
    stringBytes += bytes;
    int width = type.storage().width();
    for (int first = 0, end = 0; first < dictionary.size(); first = ++end) {
      while (end < dictionary.size() && Raw.getInt(uses + 4L * end) != 0) {
        end++;
      }
      pageBounds.add(entries + (long) first * width, end - first);
    }
  }

  private int dropNulls(long from, long flags, int count, long to) {
    if (levels.size() == 0) {
      Raw.fill(levels.extend(pageRows), pageRows, (byte) 1);
    }
    int width = type.storage().width();
    long level = levels.extend(count);
    int kept = 0;
    for (int row = 0; row < count; row++, from += width) {
      long slot = to + (long) kept * width;
      Raw.put(slot, Math.min(width, 8), Raw.get(from, Math.min(width, 8)));
      if (width > 8) {
        Raw.putLong(slot + 8, Raw.getLong(from + 8));
      }
      int has = Raw.getByte(flags + row) ^ 1;
      Raw.putByte(level + row, (byte) has);
      kept += has;
    }
    return kept;
  }

  private void addLevels(Bytes each, int greatest, Bytes body) {
    if (greatest == 0) {
      return;
    }
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
    long start = body.size();
    body.extend(Integer.BYTES);
    if (each.size() == 0) {
      RunEncoder.addRun(greatest, pageRows, bits, body);
    } else {
      RunEncoder.hybrid(each.address(), 1, pageRows, bits, body);
    }
    Raw.putInt(body.address() + start, (int) (body.size() - start) - Integer.BYTES);
    encodings.add(Encoding.RLE);
  }

  private void endPage() {
    if (pageRows == 0) {
      return;
    }
    Bytes body = pageWriter.body;
    addLevels(repetitions, type.place().repetition(), body);
    addLevels(levels, type.place().definition(), body);
    Encoding encoding = coding && dictionary.size() > 0 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    if (encoding == Encoding.RLE_DICTIONARY) {
      int bits = Integer.SIZE - Integer.numberOfLeadingZeros((dictionary.size() - 1) | 1);
      measureCodes();
      body.add((char) bits);
      RunEncoder.hybrid(values.address(), 4, (int) (values.size() / 4), bits, body);
    } else if (type.physical() == Type.BOOLEAN) {
      RunEncoder.pack(values.address(), 1, (int) values.size(), 1, body);
    } else {
      body.add(values.address(), values.size());
    }
    encodings.add(encoding);
    long offset = pages.size();
    uncompressed += pageWriter.addDataPage(pageRows, encoding, pages);
    index.add(
        new PageLocation(offset, (int) (pages.size() - offset), recordsBefore),
        pageRows,
        pageBounds.statistics().setNull_count(pageNulls));
    bounds.add(pageBounds);
    pageBounds.clear();
    pageNulls = 0;
    recordsBefore = records;
    repetitions.clear();
    levels.clear();
    values.clear();
    pageRows = 0;
  }

  private void endDictionary() {
    endPage();
    if (dictionary.size() > 0) {

      type.addPlain(dictionary.entries(), dictionary.size(), pageWriter.body);
      uncompressed += pageWriter.addDictionaryPage(dictionary.size(), dictionaryPage);
      encodings.add(Encoding.PLAIN);
    }
    dictionary.release();
    coding = false;
  }

  long bytes() {
    return levels.size()
        + values.size()
        + pages.size()
        + dictionaryPage.size()
        + dictionary.bytes();
  }

  void seal() {
    if (coding) {
      distinct = dictionary.size();
      endDictionary();
    }
    endPage();
  }

  /** Writes the sealed pages, which start at a position in the file. */
  ColumnMetaData writeTo(OutputStream out, long position, byte[] transfer) throws IOException {
    dictionaryPage.writeTo(out, transfer);
    pages.writeTo(out, transfer);
    ColumnMetaData metadata =
        new ColumnMetaData(
            type.physical(),
            List.copyOf(encodings),
            type.place().path(),
            pageWriter.codec,
            rows,
            uncompressed,
            dictionaryPage.size() + pages.size(),
            position + dictionaryPage.size());
    Statistics statistics = bounds.statistics().setNull_count(nulls);
    // Floats with other bits may be one value.
    boolean counted = distinct > 0 && !statistics.isSetNan_count();
    metadata.setStatistics(counted ? statistics.setDistinct_count(distinct) : statistics);
    if (type.storage() == Storage.VIEW) {
      metadata.setSize_statistics(
          new SizeStatistics().setUnencoded_byte_array_data_bytes(stringBytes));
    }
    return dictionaryPage.size() > 0 ? metadata.setDictionary_page_offset(position) : metadata;
  }

  ChunkIndex index() {
    return index;
  }

  /** Frees the memory too, or each column would keep the most that it ever needed. */
  void clear() {
    records = recordsBefore = 0;
    List.of(levels, repetitions, values, pages, dictionaryPage).forEach(Bytes::release);
    bounds.clear();
    encodings.clear();
    index = new ChunkIndex();
    stringBytes = 0;
    distinct = 0;
    coding = type.physical() != Type.BOOLEAN;
    rows = 0;
    nulls = 0;
    uncompressed = 0;
  }
}
