package dev.weir.formats.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.FileScan;
import dev.weir.formats.csv.cells.CellParser;
import dev.weir.formats.csv.cells.ColumnGuess;
import dev.weir.formats.csv.cells.NullText;
import dev.weir.formats.csv.records.Cell;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.csv.records.RecordReader;
import dev.weir.memory.Raw;
import dev.weir.vectors.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values of columns that were empty throughout the sample, so that their types do not
 * depend on where it ended. Each is followed for a sample's worth of text from its first value.
 */
final class LateValues implements RowReader.Cells {
  /** The columns that are still followed. */
  private final Map<Integer, ColumnGuess> guesses;

  /** For those that have shown a value, the place in the text at which to leave them. */
  private final Map<Integer, Long> ends = new HashMap<>();

  private final CsvOptions options;
  private final CellParser parser;
  private final Workspace workspace;
  private final NullText nullText;
  private @Nullable RowReader reader;

  /** The text of the files before the current one, but for those that were passed over. */
  private long characters;

  LateValues(
      Map<Integer, ColumnGuess> guesses,
      CsvOptions options,
      CellParser parser,
      Workspace workspace) {
    this.guesses = guesses;
    this.options = options;
    this.parser = parser;
    this.workspace = workspace;
    nullText = NullText.of(options, workspace);
  }

  void find(List<CsvFile> files) {
    try (RegularRecords regular = new RegularRecords(workspace, false)) {
      for (FileScan.Part<CsvMorsel> part : CsvSplitter.parts(files, CsvTable.MORSEL_BYTES)) {
        if (guesses.isEmpty()) {
          break;
        }
        for (CsvMorsel morsel : part.morsels(workspace.cancellation())) {
          if (mayHaveValues(morsel, regular)) {
            read(morsel);
          } else {
            characters += morsel.bytes();
            leaveFinished(characters);
          }
        }
      }
    } catch (WeirException e) {
      // A malformed record is left to the queries that read so far.
      if (e.code() != ErrorCode.MALFORMED_FILE) {
        throw e;
      }
    }
  }

  /** A column may well be empty to the end, so this looks at fields where they lie. */
  private boolean mayHaveValues(CsvMorsel morsel, RegularRecords regular) {
    if (!RegularRecords.canRead(morsel.file())) {
      return true;
    }
    int[] fields = guesses.keySet().stream().mapToInt(morsel.file().columns()::indexOf).toArray();
    regular.start(morsel);
    for (int rows = regular.next(); rows != 0; rows = regular.next()) {
      workspace.cancellation().check();
      if (rows == RegularRecords.IRREGULAR) {
        return true;
      }
      for (int row = 0; row < rows; row++) {
        for (int field : fields) {
          long start = regular.start(row, field);
          int quotes = Raw.getByte(start) == regular.quote ? 1 : 0;
          long length = regular.end(row, field) - start - 2L * quotes;
          if (length > 0 && !nullText.matches(start + quotes, length)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private void read(CsvMorsel morsel) {
    try (RowReader rows = new RowReader(morsel, this, workspace.cancellation())) {
      reader = rows;
      while (!guesses.isEmpty() && rows.next()) {
        workspace.cancellation().check();
        leaveFinished(characters + rows.records.characters());
      }
      characters += rows.records.characters();
    }
  }

  private void leaveFinished(long position) {
    ends.entrySet()
        .removeIf(end -> end.getValue() < position && guesses.remove(end.getKey()) != null);
  }

  @Override
  public void accept(int column, Cell cell) {
    ColumnGuess guess = cell.trim() ? guesses.get(column) : null;
    if (guess != null) {
      RecordReader records = requireNonNull(reader).records;
      guess.see(cell, parser, records);
      ends.putIfAbsent(column, characters + records.characters() + options.sampleSize);
    }
  }

  @Override
  public void acceptNull(int column) {}
}
