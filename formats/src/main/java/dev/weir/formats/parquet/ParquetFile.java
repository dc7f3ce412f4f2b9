package dev.weir.formats.parquet;

import dev.weir.formats.FileScan;
import dev.weir.formats.InputFile;
import dev.weir.formats.OpenFile;
import org.jspecify.annotations.Nullable;

/**
 * One file of a table.
 *
 * @param kept its footer, unless the table has too many to keep them all
 */
record ParquetFile(InputFile input, int rowGroups, @Nullable Footer kept) {
  /** A row group, which is a piece of a scan. */
  record Piece(ParquetFile file, int rowGroup) implements FileScan.Piece {
    @Override
    public InputFile input() {
      return file.input();
    }
  }

  Footer footer(OpenFile file) {
    return kept != null ? kept : Footer.read(file);
  }
}
