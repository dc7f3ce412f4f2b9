package dev.weir.formats.parquet.writing;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/** Where a column chunk's pages lie and what they hold, by which readers pass over some. */
final class ChunkIndex {
  private final List<PageLocation> places = new ArrayList<>();
  private final List<Statistics> bounds = new ArrayList<>();
  private boolean bounded = true;

  /** Takes a page, whose offset is counted from the first data page. */
  void add(PageLocation place, int rows, Statistics statistics) {
    places.add(place);
    bounds.add(statistics);
    bounded &= statistics.isSetMin_value() || statistics.getNull_count() == rows;
  }

  int pages() {
    return places.size();
  }

  /** Writes the index at a position in the file, notes that in the chunk, and returns its size. */
  int writeTo(OutputStream out, long position, ColumnChunk chunk) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (bounded) {
      Util.writeColumnIndex(columnIndex(), bytes);
      chunk.setColumn_index_offset(position).setColumn_index_length(bytes.size());
    }
    int before = bytes.size();
    long firstPage = requireNonNull(chunk.getMeta_data()).getData_page_offset();
    Util.writeOffsetIndex(
        new OffsetIndex(
            places.stream()
                .map(place -> place.deepCopy().setOffset(firstPage + place.getOffset()))
                .toList()),
        bytes);
    chunk.setOffset_index_offset(position + before).setOffset_index_length(bytes.size() - before);
    bytes.writeTo(out);
    return bytes.size();
  }

  private ColumnIndex columnIndex() {
    ColumnIndex index = new ColumnIndex().setBoundary_order(BoundaryOrder.UNORDERED);
    for (Statistics page : bounds) {
      index.addToNull_pages(!page.isSetMin_value());
      index.addToMin_values(
          Objects.requireNonNullElseGet(page.bufferForMin_value(), () -> ByteBuffer.allocate(0)));
      index.addToMax_values(
          Objects.requireNonNullElseGet(page.bufferForMax_value(), () -> ByteBuffer.allocate(0)));
      index.addToNull_counts(page.getNull_count());
      if (page.isSetNan_count()) {
        index.addToNan_counts(page.getNan_count());
      }
    }
    return index;
  }
}
