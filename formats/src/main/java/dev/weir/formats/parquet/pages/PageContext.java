package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Sizes;
import dev.weir.memory.Buffer;
import dev.weir.types.StructType;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Workspace;
import org.apache.parquet.format.ColumnMetaData;

/** What the column readers of one lane share. */
public final class PageContext {
  /** About what a column needs to stream its pages; smaller pages are always read whole. */
  private static final int WINDOW_BYTES = 2 * PageStream.LEAST_ROOM;

  final Workspace workspace;
  final Codecs codecs;
  final Buffer dense;
  final Selection present;
  final long largestWholePage;
  final int stringBytesEach;

  /**
   * Divides the lane's memory among its columns.
   *
   * @param spareBytes what the lane may use beyond its needs, to read pages whole and so faster
   */
  public PageContext(Workspace workspace, StructType columns, long spareBytes) {
    this.workspace = workspace;
    codecs = new Codecs(workspace);
    dense = workspace.buffer();
    present = new Selection(workspace);
    largestWholePage = Math.max(WINDOW_BYTES - PageInput.SLACK, spareBytes / (columns.size() + 1));
    long strings =
        columns.fields().stream()
            .filter(field -> Storage.of(field.dataType()) == Storage.VIEW)
            .count();
    stringBytesEach = (int) (Workspace.BATCH_STRING_BYTES / Math.max(1, strings));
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
