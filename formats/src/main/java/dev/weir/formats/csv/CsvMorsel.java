package dev.weir.formats.csv;

import dev.weir.formats.FileScan;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.objects.Prefetch;
import java.util.List;

/** A range of a file that holds whole records. */
record CsvMorsel(CsvFile file, long start, long end) implements FileScan.Morsel {
  @Override
  public InputFile input() {
    return file.input();
  }

  @Override
  public long bytes() {
    return end - start;
  }

  @Override
  public List<Prefetch.Extent> extents() {
    return List.of(new Prefetch.Extent(start, end));
  }

  /** Returns how many of its records are titles and header. */
  int recordsBefore() {
    return start == file.encoded().start() ? file.layout().recordsBefore() : 0;
  }

  static CsvMorsel whole(CsvFile file) {
    return new CsvMorsel(file, file.encoded().start(), file.end());
  }
}
