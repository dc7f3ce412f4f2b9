package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.decoding.Thrift;
import dev.weir.formats.parquet.pages.DataPage;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of one column chunk's pages: from its index if it has one, or else their headers.
 */
final class PageIndex {
  /** A larger index would take too much of the heap. */
  private static final int LARGEST = 1 << 20;

  private final ColumnIndex bounds = new ColumnIndex();
  private List<PageLocation> places = List.of();
  private int next;

  PageIndex(OpenFile file, ColumnChunk chunk) {
    // In an object the pages' own headers are at hand, and the index is a request away.
    if (!file.file().isObject()
        && isUsable(chunk.getColumn_index_length())
        && isUsable(chunk.getOffset_index_length())) {
      OffsetIndex offsets = new OffsetIndex();
      read(offsets, file, chunk.getOffset_index_offset(), chunk.getOffset_index_length());
      read(bounds, file, chunk.getColumn_index_offset(), chunk.getColumn_index_length());
      int pages = offsets.getPage_locationsSize();
      if (bounds.getNull_pagesSize() == pages
          && bounds.getMin_valuesSize() == pages
          && bounds.getMax_valuesSize() == pages) {
        places = requireNonNull(offsets.getPage_locations());
      }
    }
  }

  private static boolean isUsable(int length) {
    return length > 0 && length <= LARGEST;
  }

  private static void read(
      shaded.parquet.org.apache.thrift.TBase<?, ?> into, OpenFile file, long offset, int length) {
    Damage.require(
        offset > 0 && offset <= file.file().size() - length, "an index lies outside the file");
    Thrift.read(into, file, offset, length, Math.min(length, 32 * 1024));
  }

  /** Returns what is known of a page. Pages are asked about in their order. */
  @Nullable Statistics of(DataPage page) {
    while (next < places.size() && places.get(next).getOffset() < page.offset()) {
      next++;
    }
    if (next == places.size() || places.get(next).getOffset() != page.offset()) {
      return page.statistics();
    }
    Statistics known = new Statistics();
    if (!requireNonNull(bounds.getNull_pages()).get(next)) {
      known.setMin_value(requireNonNull(bounds.getMin_values()).get(next));
      known.setMax_value(requireNonNull(bounds.getMax_values()).get(next));
    }
    count(bounds.getNull_counts()).ifPresent(known::setNull_count);
    count(bounds.getNan_counts()).ifPresent(known::setNan_count);
    return known;
  }

  /** A writer that did not count gives -1. */
  private Optional<Long> count(@Nullable List<Long> counts) {
    return Optional.ofNullable(counts)
        .filter(all -> all.size() == places.size())
        .map(all -> all.get(next))
        .filter(count -> count >= 0);
  }
}
