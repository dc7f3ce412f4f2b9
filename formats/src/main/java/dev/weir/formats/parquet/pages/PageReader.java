package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.OpenFile;
import dev.weir.memory.Raw;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;

/** Walks the pages of one column chunk, and readies each one's bytes for decoding. */
final class PageReader {
  /** A header is small, but for the two values that its statistics may hold. */
  private static final int USUAL_HEADER = 256;

  private static final int LARGEST_HEADER = 16 << 20;

  /**
   * Some writers get a chunk's total size wrong, so it limits only a page that is costly to try.
   */
  private static final int TRUSTED_PAGE = 1 << 20;

  private static final String HEADER = "a page's header";

  /** A data page whose bytes are ready. */
  record DataPage(int rows, Encoding encoding) {}

  /** Where the parts of a page go. */
  record Targets(PageInput levels, PageInput values, DictionaryPage dictionary) {}

  private final OpenFile file;
  private final ColumnMetaData chunk;
  private final CompressionCodec chunkCodec;
  private final ColumnFormat format;
  private final long largestWholePage;
  private long position;

  PageReader(OpenFile file, ColumnMetaData chunk, ColumnFormat format, long largestWholePage) {
    this.file = file;
    this.chunk = chunk;
    chunkCodec = requireNonNull(chunk.getCodec());
    this.format = format;
    this.largestWholePage = largestWholePage;
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    position = dictionary > 0 && dictionary < data ? dictionary : data;
  }

  /** Moves to the next data page that has rows, loading any dictionary on the way. */
  DataPage next(Targets into) {
    while (true) {
      PageHeader header = readHeader();
      StoredPage page = new StoredPage(file, position, header);
      position += page.size();
      int size = header.getUncompressed_page_size();
      DataPage data = null;
      switch (requireNonNull(header.getType())) {
        case DICTIONARY_PAGE -> {
          into.dictionary.input.load(chunkCodec, page, 0, size);
          into.dictionary.load(
              format, Damage.present(header.getDictionary_page_header(), HEADER).getNum_values());
        }
        case DATA_PAGE ->
            data =
                openFirstVersion(
                    Damage.present(header.getData_page_header(), HEADER), page, size, into);
        case DATA_PAGE_V2 ->
            data =
                openSecondVersion(
                    Damage.present(header.getData_page_header_v2(), HEADER), page, size, into);
        case INDEX_PAGE -> {}
      }
      if (data != null && data.rows != 0) {
        return data;
      }
    }
  }

  private PageHeader readHeader() {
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
            && size <= Math.max(TRUSTED_PAGE, chunk.getTotal_uncompressed_size()),
        "a page's size is out of range");
    return header;
  }

  /** The levels are compressed with the values, and follow their length. */
  private DataPage openFirstVersion(
      DataPageHeader header, StoredPage page, int size, Targets into) {
    open(into.values, chunkCodec, page, 0, size);
    if (format.optional() && header.getNum_values() != 0) {
      if (header.getDefinition_level_encoding() != Encoding.RLE) {
        throw Damage.unsupported(
            "nulls in the " + header.getDefinition_level_encoding() + " encoding");
      }
      long length = into.values.takeUnsignedInt();
      Raw.copy(into.values.take(length), into.levels.fill(length), length);
    }
    return new DataPage(header.getNum_values(), requireNonNull(header.getEncoding()));
  }

  /** The levels come first, and are never compressed. */
  private DataPage openSecondVersion(
      DataPageHeaderV2 header, StoredPage page, int size, Targets into) {
    int repetitions = header.getRepetition_levels_byte_length();
    int definitions = header.getDefinition_levels_byte_length();
    Damage.require(
        repetitions >= 0
            && definitions >= 0
            && (long) repetitions + definitions <= Math.min(size, page.size()),
        "a page's levels are longer than the page");
    int levels = repetitions + definitions;
    page.read(0, into.levels.fill(levels), levels);
    into.levels.take(repetitions);
    CompressionCodec codec = header.isIs_compressed() ? chunkCodec : CompressionCodec.UNCOMPRESSED;
    open(into.values, codec, page, levels, size - levels);
    return new DataPage(header.getNum_values(), requireNonNull(header.getEncoding()));
  }

  private void open(
      PageInput input, CompressionCodec codec, StoredPage page, int offset, int size) {
    if (size > largestWholePage && Codecs.canStream(codec)) {
      input.stream(codec, page, offset, size);
    } else {
      input.load(codec, page, offset, size);
    }
  }
}
