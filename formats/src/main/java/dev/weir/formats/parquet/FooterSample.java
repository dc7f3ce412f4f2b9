package dev.weir.formats.parquet;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.tables.ColumnStatistics;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** The footers of a few of a table's files, from which to estimate for all of them. */
final class FooterSample {
  private static final int FILES = 8;

  private final Map<InputFile, Footer> footers = new HashMap<>();
  private final Map<String, ColumnSummary> summaries = new HashMap<>();
  private final Map<String, Long> readerBytes = new HashMap<>();
  private long rows;

  /** Reads those of the largest file, and of others from the first to the last. */
  FooterSample(List<InputFile> files, StoredNames names) {
    Stream.concat(
            files.stream().max(Comparator.comparingLong(InputFile::size)).stream(),
            IntStream.range(0, files.isEmpty() ? 0 : FILES)
                .mapToObj(at -> files.get((int) ((files.size() - 1L) * at / (FILES - 1)))))
        .distinct()
        .forEach(input -> add(input, names));
  }

  private void add(InputFile input, StoredNames names) {
    try (OpenFile file = new OpenFile(input)) {
      Footer footer = names.read(file);
      footer
          .columns()
          .forEach((name, node) -> {
            readerBytes.merge(name, MergedSchema.readerBytes(node, footer.rowGroups()), Math::max);
            footer
                .rowGroups()
                .forEach(group ->
                    summaries
                        .computeIfAbsent(name, _ -> new ColumnSummary())
                        .add(() -> file, node, group));
          });
      rows += footer.rowGroups().stream().mapToLong(RowGroup::getNum_rows).sum();
      if (footer.size() <= ParquetTable.KEPT_FOOTER_BYTES / FILES) {
        footers.put(input, footer);
      }
    } catch (WeirException e) {
      // Damage is left to the queries that read this file.
      if (e.code() != ErrorCode.MALFORMED_FILE) {
        throw e;
      }
    }
  }

  @Nullable Footer kept(InputFile file) {
    return footers.get(file);
  }

  long readerBytes(String column) {
    return readerBytes.getOrDefault(column, 0L);
  }

  ColumnStatistics statistics(String column, long tableRows) {
    ColumnSummary summary = summaries.get(column);
    if (summary == null) {
      return ColumnStatistics.UNKNOWN;
    }
    ColumnStatistics seen = summary.statistics(rows);
    return new ColumnStatistics(
        seen.distinctValues(),
        seen.nulls().stream()
            .map(nulls -> Math.round((double) nulls / (double) rows * (double) tableRows))
            .findAny(),
        seen.least(),
        seen.greatest(),
        seen.averageBytes());
  }
}
