package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.decoding.Thrift;
import dev.weir.memory.Raw;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Walks the headers of one column chunk's pages. A page's bytes are read only when it is opened, so
 * that passing over one costs next to nothing.
 */
public final class PageReader {
  /** A header is small, but for the two values that its statistics may hold. */
  private static final int USUAL_HEADER = 256;

  private static final int LARGEST_HEADER = 16 << 20;

  /**
   * Some writers get a chunk's total size wrong, so it limits only a page that is costly to try.
   */
  private static final int TRUSTED_PAGE = 1 << 20;

  private static final String HEADER = "a page's header";

  private final OpenFile file;
  private final ColumnMetaData chunk;
  private final CompressionCodec chunkCodec;
  private long position;
  private @Nullable StoredPage unreadDictionary;
  private @Nullable StoredPage current;

  PageReader(OpenFile file, ColumnMetaData chunk) {
    this.file = file;
    this.chunk = chunk;
    chunkCodec = requireNonNull(chunk.getCodec());
    position = start(chunk);
  }

  /** Returns where a chunk's first page is. */
  public static long start(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }

  /** Moves to the next data page that has rows, which start at a row of the chunk. */
  DataPage next(long firstRow) {
    while (true) {
      long offset = position;
      StoredPage page = nextPage();
      DataPage data = null;
      switch (requireNonNull(page.header.getType())) {
        case DICTIONARY_PAGE -> unreadDictionary = page;
        case DATA_PAGE -> {
          DataPageHeader header = Damage.present(page.header.getData_page_header(), HEADER);
          data =
              new DataPage(
                  offset,
                  firstRow,
                  header.getNum_values(),
                  requireNonNull(header.getEncoding()),
                  header.getStatistics());
        }
        case DATA_PAGE_V2 -> {
          DataPageHeaderV2 header = Damage.present(page.header.getData_page_header_v2(), HEADER);
          data =
              new DataPage(
                  offset,
                  firstRow,
                  header.getNum_values(),
                  requireNonNull(header.getEncoding()),
                  header.getStatistics());
        }
        case INDEX_PAGE -> {}
      }
      if (data != null && data.rows() != 0) {
        Damage.require(
            data.rows() > 0 && data.endRow() <= chunk.getNum_values(), "a page has too many rows");
        current = page;
        return data;
      }
    }
  }

  /** Returns the header of the chunk's first page, which is its dictionary if it has one. */
  static PageHeader firstHeader(OpenFile file, ColumnMetaData chunk) {
    return new PageReader(file, chunk).nextPage().header;
  }

  private StoredPage nextPage() {
    long end = file.file().size();
    Damage.require(position > 0 && position < end, "a page lies outside the file");
    PageHeader header = new PageHeader();
    int limit = (int) Math.min(end - position, LARGEST_HEADER);
    position += Thrift.read(header, file, position, limit, USUAL_HEADER);
    int stored = header.getCompressed_page_size();
    int size = header.getUncompressed_page_size();
    Damage.require(
        stored >= 0
            && stored <= end - position
            && size >= 0
            && size <= Math.max(TRUSTED_PAGE, chunk.getTotal_uncompressed_size())
            && size <= Codecs.mostBytes(chunkCodec, stored),
        "a page's size is out of range");
    position += stored;
    return new StoredPage(file, position - stored, header);
  }

  /** Loads the dictionary that has been passed, unless that is done. */
  void loadDictionary(DictionaryPage into, ColumnFormat format) {
    StoredPage page = unreadDictionary;
    if (page != null) {
      into.input.load(chunkCodec, page, 0, page.header.getUncompressed_page_size());
      into.load(
          format, Damage.present(page.header.getDictionary_page_header(), HEADER).getNum_values());
      unreadDictionary = null;
    }
  }

  /**
   * Readies the bytes of the current page, and returns the encoding of its definition levels.
   *
   * @param repetitions null unless the column is within a list
   */
  Encoding open(
      boolean optional, @Nullable PageInput repetitions, PageInput levels, PageInput values) {
    StoredPage page = requireNonNull(current);
    return page.header.getType() == PageType.DATA_PAGE
        ? openFirstVersion(page, optional, repetitions, levels, values)
        : openSecondVersion(page, repetitions, levels, values);
  }

  /** The levels are compressed with the values, and follow their length. */
  private Encoding openFirstVersion(
      StoredPage page,
      boolean optional,
      @Nullable PageInput repetitions,
      PageInput levels,
      PageInput values) {
    DataPageHeader header = requireNonNull(page.header.getData_page_header());
    Encoding encoding = requireNonNull(header.getDefinition_level_encoding());
    values.open(chunkCodec, page, 0, page.header.getUncompressed_page_size());
    if (repetitions != null) {
      if (header.getRepetition_level_encoding() != Encoding.RLE) {
        throw Damage.unsupported(
            "lists in the " + header.getRepetition_level_encoding() + " encoding");
      }
      long length = values.takeUnsignedInt();
      Raw.copy(values.take(length), repetitions.fill(length), length);
    }
    if (optional) {
      Damage.require(
          encoding == Encoding.RLE || encoding == Encoding.BIT_PACKED,
          "its nulls are in an encoding of values");
      long length =
          encoding == Encoding.RLE
              ? values.takeUnsignedInt()
              : Math.ceilDiv(header.getNum_values(), Byte.SIZE);
      Raw.copy(values.take(length), levels.fill(length), length);
    }
    return encoding;
  }

  /** The levels come first, and are never compressed. */
  private Encoding openSecondVersion(
      StoredPage page, @Nullable PageInput lists, PageInput levels, PageInput values) {
    DataPageHeaderV2 header = requireNonNull(page.header.getData_page_header_v2());
    int size = page.header.getUncompressed_page_size();
    int repetitions = header.getRepetition_levels_byte_length();
    int definitions = header.getDefinition_levels_byte_length();
    Damage.require(
        repetitions >= 0
            && definitions >= 0
            && (long) repetitions + definitions <= Math.min(size, page.size()),
        "a page's levels are longer than the page");
    int length = repetitions + definitions;
    page.read(0, levels.fill(length), length);
    long start = levels.take(repetitions);
    if (lists != null) {
      Raw.copy(start, lists.fill(repetitions), repetitions);
    }
    values.open(
        header.isIs_compressed() ? chunkCodec : CompressionCodec.UNCOMPRESSED,
        page,
        length,
        size - length);
    return Encoding.RLE;
  }
}
