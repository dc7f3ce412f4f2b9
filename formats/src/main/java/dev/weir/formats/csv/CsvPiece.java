package dev.weir.formats.csv;

/** A range of a file that holds whole records. */
record CsvPiece(CsvFile file, long start, long end) {
  static CsvPiece whole(CsvFile file) {
    return new CsvPiece(file, file.encoded().start(), file.input().size());
  }
}
