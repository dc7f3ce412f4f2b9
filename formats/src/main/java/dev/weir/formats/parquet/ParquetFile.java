package dev.weir.formats.parquet;

import dev.weir.core.Cancellation;
import dev.weir.formats.FileScan;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import java.io.Serializable;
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
record ParquetFile(
    InputFile input,
    List<Long> groupRows,
    @Nullable Footer kept,
    FooterOptions options,
    ListedFile.@Nullable Deletions deletions)
    implements Serializable {
  /**
   * A row group is cut if it has more than this part of a scan's rows, down to a size that pays.
   */
  private static final int FEWEST_MORSELS = 32;

  private static final long LEAST_MORSEL_ROWS = 256 * 1024;

  /**
   * Some consecutive rows of a row group.
   *
   * @param groupStart how many of the file's rows come before the group
   */
  record Morsel(ParquetFile file, int rowGroup, long groupStart, long firstRow, long endRow)
      implements FileScan.Morsel {
    @Override
    public InputFile input() {
      return file.input();
    }

    @Override
    public long rows() {
      return endRow - firstRow;
    }
  }

  /** Returns its row groups, with those that are large for a scan of so many rows cut evenly. */
  Stream<Morsel> morsels(long scanRows) {
    // Each part of a row group would have to fetch all of it.
    long mostRows =
        input.isObject() ? Long.MAX_VALUE : Math.max(LEAST_MORSEL_ROWS, scanRows / FEWEST_MORSELS);
    long[] ends = new long[groupRows.size()];
    for (int group = 0; group < ends.length; group++) {
      ends[group] = (group == 0 ? 0 : ends[group - 1]) + groupRows.get(group);
    }
    return IntStream.range(0, groupRows.size())
        .boxed()
        .flatMap(group -> {
          long rows = groupRows.get(group);
          long step =
              Math.ceilDiv(rows, Math.max(1, Math.round((double) rows / (double) mostRows)));
          return LongStream.iterate(0, first -> first < rows, first -> first + step)
              .mapToObj(first ->
                  new Morsel(this, group, ends[group] - rows, first, Math.min(rows, first + step)));
        });
  }

  /** Another process reads the footer for itself. */
  private Object writeReplace() {
    return new ParquetFile(input, groupRows, null, options, deletions);
  }

  /** Returns it with its footer. */
  ParquetFile withFooter(Cancellation cancellation) {
    try (OpenFile file = new OpenFile(input, cancellation)) {
      return new ParquetFile(input, groupRows, footer(file), options, deletions);
    }
  }

  Footer footer(OpenFile file) {
    return kept != null ? kept : Footer.read(file, options);
  }
}
