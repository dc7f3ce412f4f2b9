package dev.weir.formats.parquet;

import dev.weir.formats.FileScan;
import dev.weir.formats.InputFile;
import dev.weir.formats.OpenFile;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file of a table.
 *
 * @param groupRows the rows of each row group
 * @param kept its footer, unless the table has too many to keep them all
 */
record ParquetFile(InputFile input, List<Long> groupRows, @Nullable Footer kept) {
  /** Some consecutive rows of a row group. */
  record Piece(ParquetFile file, int rowGroup, long firstRow, long endRow)
      implements FileScan.Piece {
    @Override
    public InputFile input() {
      return file.input();
    }

    @Override
    public long rows() {
      return endRow - firstRow;
    }
  }

  /** Returns its row groups, with those of more than about this many rows cut evenly. */
  Stream<Piece> pieces(long mostRows) {
    return IntStream.range(0, groupRows.size())
        .boxed()
        .flatMap(group -> {
          long rows = groupRows.get(group);
          long step =
              Math.ceilDiv(rows, Math.max(1, Math.round((double) rows / (double) mostRows)));
          return LongStream.iterate(0, first -> first < rows, first -> first + step)
              .mapToObj(first -> new Piece(this, group, first, Math.min(rows, first + step)));
        });
  }

  Footer footer(OpenFile file) {
    return kept != null ? kept : Footer.read(file);
  }
}
