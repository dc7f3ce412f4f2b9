package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Sizes;
import dev.weir.formats.files.OpenFile;
import dev.weir.memory.Buffer;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Workspace;
import java.nio.ByteBuffer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** What the column readers of one driver share. */
public final class PageContext {
  /** About what a column needs to stream its pages; smaller pages are always read whole. */
  private static final int WINDOW_BYTES = 2 * PageStream.LEAST_ROOM;

  final Workspace workspace;
  final Codecs codecs;
  final Buffer dense;
  final Selection listed;
  final long largestWholePage;
  public final int stringBytesEach;

  /** How much of a column within a list to decode at a time. */
  public final long listBytesEach;

  /**
   * Divides the driver's memory among its columns.
   *
   * @param spareBytes what the driver may use beyond its needs, to read pages whole and so faster
   */
  public PageContext(Workspace workspace, StructType columns, long spareBytes) {
    this.workspace = workspace;
    codecs = new Codecs(workspace);
    dense = workspace.buffer();
    listed = new Selection(workspace);
    largestWholePage = Math.max(WINDOW_BYTES - PageInput.SLACK, spareBytes / (leaves(columns) + 1));
    stringBytesEach = Workspace.BATCH_STRING_BYTES / Math.max(1, strings(columns));
    int leaves = Math.max(1, leaves(columns));
    listBytesEach =
        Math.clamp(
            spareBytes / leaves,
            Workspace.BATCH_STRING_BYTES / leaves,
            Workspace.BATCH_STRING_BYTES);
  }

  private static int strings(DataType type) {
    return type.kind().isNested()
        ? type.memberTypes().stream().mapToInt(PageContext::strings).sum()
        : Storage.of(type) == Storage.VIEW ? 1 : 0;
  }

  /** Returns how many stored columns a type takes. */
  public static int leaves(DataType type) {
    return type.kind().isNested()
        ? type.memberTypes().stream().mapToInt(PageContext::leaves).sum()
        : 1;
  }

  /** Returns how many of the rows wanted a batch can have, going by the width of a column. */
  int mostRows(ColumnFormat format, int wanted) {
    return format.physical() == Type.FIXED_LEN_BYTE_ARRAY
        ? Math.clamp(stringBytesEach / format.physicalWidth(), 1, wanted)
        : wanted;
  }

  /** Returns about how long a chunk's byte arrays are once they are decoded. */
  public static double averageLength(OpenFile file, ColumnMetaData chunk) {
    double values = (double) chunk.getNum_values();
    SizeStatistics sizes = chunk.getSize_statistics();
    if (sizes != null && sizes.getUnencoded_byte_array_data_bytes() > 0) {
      return (double) sizes.getUnencoded_byte_array_data_bytes() / values;
    }
    PageHeader first = PageReader.firstHeader(file, chunk);
    DictionaryPageHeader dictionary = first.getDictionary_page_header();
    double entry =
        dictionary == null
            ? 0
            : (double) first.getUncompressed_page_size() / Math.max(1, dictionary.getNum_values());
    // The bounds are the only sign of long values that are stored as what they add to the last.
    Statistics bounds = chunk.getStatistics();
    ByteBuffer least = bounds == null ? null : bounds.bufferForMin_value();
    double stored =
        Math.max(entry, (double) chunk.getTotal_uncompressed_size() / values) - Integer.BYTES;
    return Math.max(stored, least == null ? 0 : least.remaining());
  }

  /** Returns about how much memory it takes to read a chunk's pages and hold its dictionary. */
  public static long leastBytes(ColumnMetaData chunk) {
    // Where pages must be read whole, their size is unknown: most writers aim at 1 MiB.
    long page = Codecs.canStream(requireNonNull(chunk.getCodec())) ? WINDOW_BYTES : Sizes.MIB;
    long start = chunk.getDictionary_page_offset();
    long dictionary = start > 0 ? Math.clamp(chunk.getData_page_offset() - start, 0, 1 << 28) : 0;
    // It is held decompressed, and again as a vector.
    return Math.clamp(chunk.getTotal_uncompressed_size(), 0, page) + 3 * dictionary;
  }
}
