package dev.weir.formats.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.csv.cells.CellParser;
import dev.weir.formats.csv.cells.ColumnGuess;
import dev.weir.formats.csv.cells.CsvColumn;
import dev.weir.formats.csv.records.Cell;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.vectors.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pass over the start of a table's text, which learns its types and the size of its rows. */
final class Survey implements RowReader.Cells {
  /** Each takes a request, and gives no more than a better estimate. */
  private static final int GLANCED_OBJECTS = 2;

  private final List<ColumnGuess> guesses = new ArrayList<>();
  private final CellParser parser;
  private final CsvOptions options;
  private final Workspace workspace;
  private final boolean infers;
  private final BitSet emptyInRow = new BitSet();
  private final BitSet emptySomewhere = new BitSet();
  private @Nullable RowReader reader;
  private long[] lengths = new long[0];
  private @Nullable Ending ending;
  private @Nullable String totalRow;
  private @Nullable String emptyRows;
  private long rows;

  /** The names that a row must not repeat, by column, and how many the current row does. */
  private List<String> header = List.of();

  private int namesInRow;
  private long characters;
  private boolean complete = true;
  private boolean allQuoted = true;

  /** An engine's file may be all in quotes only because each of its values needed them. */
  private boolean quotesByHabit;

  Survey(CsvOptions options, boolean infers, Workspace workspace) {
    this.options = options;
    this.workspace = workspace;
    this.infers = infers;
    parser = new CellParser(options, workspace);
  }

  /**
   * Reads until it has seen about this much text. If there are no types to infer, a malformed
   * record only ends it early: the error is left to the queries that read so far.
   */
  void run(CsvFiles found, long size) {
    List<CsvFile> files = found.files();
    lengths = new long[files.isEmpty() ? 0 : files.getFirst().columns().size()];
    if (infers) {
      CsvFile first = files.getFirst();
      first.columns().forEach(_ -> guesses.add(new ColumnGuess(first.layout().dialect())));
    }
    for (int index = 0; index < files.size() && complete; index++) {
      if (!infers && index == GLANCED_OBJECTS && files.get(index).input().isObject()) {
        complete = false;
        break;
      }
      try (RowReader file =
          new RowReader(CsvMorsel.whole(files.get(index)), this, workspace.cancellation())) {
        reader = file;
        boolean byHand = infers && !CsvFile.isFromEngine(files.get(index).input().path());
        header = byHand && options.header ? found.header() : List.of();
        ending =
            byHand && files.get(index).input().size() <= size
                ? new Ending(
                    lengths.length,
                    parser,
                    files.get(index).layout().dialect().separator().equals(";") ? ',' : '.')
                : null;
        read(file, size, byHand && files.get(index).mayHaveGaps());
        quotesByHabit |=
            file.records.quotesPlainText()
                || !CsvFile.isFromEngine(files.get(index).input().path());
        if (complete && ending != null) {
          noteEnding(ending, files.get(index).input().path());
        }
      } catch (WeirException e) {
        if (e.code() != ErrorCode.MALFORMED_FILE || infers) {
          throw e;
        }
        complete = false;
      }
    }
  }

  /** Looks past the sample for the values of the named columns that have shown none in it. */
  void followEmptyColumns(CsvFiles found) {
    Map<Integer, ColumnGuess> empty = new HashMap<>();
    int width = found.header().size();
    // Separators at the ends of lines make columns that never have a value.
    while (options.header && width > 0 && found.header().get(width - 1).isEmpty()) {
      width--;
    }
    for (int column = 0; infers && !complete && column < width; column++) {
      if (!hasValue(column)) {
        empty.put(column, guesses.get(column));
      }
    }
    if (!empty.isEmpty()) {
      new LateValues(empty, options, parser, workspace).find(found.files());
    }
  }

  private void noteEnding(Ending end, Path file) {
    if (totalRow == null && (end.hasTotal() || end.hasNote())) {
      totalRow = file + ", line " + end.line();
    }
    if (emptyRows == null && end.hasEmptyRows()) {
      emptyRows = file + ", after line " + end.line();
    }
  }

  /** Returns the place of a last row that holds the totals of those above it, or a note. */
  Optional<String> totalRow() {
    return Optional.ofNullable(totalRow);
  }

  /** Returns the place of rows of only separators that end a file, or are in a spreadsheet's. */
  Optional<String> emptyRows() {
    return Optional.ofNullable(emptyRows);
  }

  private void read(RowReader file, long size, boolean mayHaveGaps) {
    while (complete && file.next()) {
      if (ending != null) {
        ending.endRecord(file.records);
      }
      if (namesInRow > 1 && namesInRow == header.size()) {
        throw file.records.malformed(
            "the header comes again, as in files that were joined. Read those as a folder, or set the option `inferSchema` to 'false' to read the row as data.");
      }
      namesInRow = 0;
      if (!file.records.isBlank()) {
        rows++;
        emptySomewhere.or(emptyInRow);
        complete = characters + file.records.characters() <= size;
      } else if (mayHaveGaps && emptyRows == null && file.isRow(false)) {
        emptyRows = file.records.place();
      }
      emptyInRow.clear();
    }
    characters += file.records.characters();
    allQuoted &= file.records.isAllQuoted();
  }

  @Override
  public void accept(int column, Cell cell) {
    lengths[column] += cell.length();
    if (!cell.trim()) {
      acceptNull(column);
    } else if (infers) {
      namesInRow += !header.isEmpty() && cell.is(header.get(column)) ? 1 : 0;
      guesses.get(column).see(cell, parser, requireNonNull(reader).records);
      if (ending != null) {
        ending.see(column, cell);
      }
    }
  }

  @Override
  public void acceptNull(int column) {
    emptyInRow.set(column);
  }

  List<CsvColumn> inferColumns(List<String> names) {
    ColumnGuess.Habits habits = ColumnGuess.Habits.of(guesses);
    return IntStream.range(0, names.size())
        .mapToObj(column -> guesses.get(column).decide(names.get(column), habits, complete))
        .toList();
  }

  double averageLength(int column) {
    return rows == 0 ? 0 : (double) lengths[column] / (double) rows;
  }

  boolean hasValue(int column) {
    return guesses.get(column).hasValue();
  }

  /**
   * Returns whether one of several columns has a value in every row, which makes an empty row no
   * record.
   */
  boolean hasFullColumn(int columns) {
    return rows > 0 && columns > 1 && emptySomewhere.nextClearBit(0) < columns;
  }

  /** Returns whether the writer quotes every field, and so has no other way to write a null. */
  boolean quotesEverything() {
    return allQuoted && quotesByHabit;
  }

  long estimateRows(long totalBytes) {
    return complete
        ? rows
        : Math.max(rows, (long) ((double) totalBytes / Math.max(1, characters) * rows));
  }
}
