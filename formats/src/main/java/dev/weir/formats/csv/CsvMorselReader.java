package dev.weir.formats.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counters;
import dev.weir.errors.WeirException;
import dev.weir.formats.Leniency;
import dev.weir.formats.MorselReader;
import dev.weir.formats.csv.cells.CellParser;
import dev.weir.formats.csv.cells.CsvColumn;
import dev.weir.formats.csv.records.Cell;
import dev.weir.formats.csv.records.RecordReader;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.PairedBatch;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One driver's reader of morsels of CSV. Fields of columns that the scan lacks are not parsed. It
 * reads a morsel as {@link RegularRecords} for as long as it can, and the rest with the general
 * parser.
 */
final class CsvMorselReader implements MorselReader<CsvMorsel>, RowReader.Cells {
  /** A column that the scan wants. */
  private record Target(CsvColumn column, Vector vector, boolean text) {}

  private final Workspace workspace;
  private final VectorBatch batch;
  private final CellParser parser;

  private final boolean skipsEmptyRows;
  private final boolean emptyQuotesAreNull;

  /** For each column of the table, the last place where the scan has it, or null. */
  private final @Nullable Target[] targets;

  private final List<Integer> scanned;
  private final RegularRecords regular;
  private final RegularCells regularCells;
  private final boolean triesRegular;

  /** The morsel, while its records are regular. */
  private @Nullable CsvMorsel regularMorsel;

  /** The records read so far as regular ones, which the general parser has to pass. */
  private long regularRecords;

  private @Nullable RowReader rows;
  private final Leniency leniency;

  /** The text of each malformed row, which comes after the scanned columns. */
  private final Vector corrupt;

  private final PairedBatch both = new PairedBatch();
  private final MappedBatch output;
  private final Cell whole = new Cell();
  private boolean hasMisfit;
  private int row;
  private long stringBytes;

  CsvMorselReader(CsvTable table, List<Integer> wanted, boolean triesRegular, Workspace workspace) {
    leniency = table.options.leniency;
    // Whether a row is malformed must not depend on which of its columns a query reads.
    List<Integer> scanned =
        leniency.fails() ? wanted : IntStream.range(0, table.columns.size()).boxed().toList();
    output =
        new MappedBatch(
            IntStream.range(0, wanted.size())
                .map(at -> leniency.fails() ? at : table.placeOf(wanted.get(at)))
                .toArray());
    corrupt = new Vector(DataTypes.StringType, workspace);
    this.triesRegular =
        triesRegular
            && scanned.stream()
                .noneMatch(column -> table.columns.get(column).type().equals(DataTypes.BinaryType));
    this.workspace = workspace;
    this.scanned = scanned;
    batch = new VectorBatch(table.schemaOf(scanned), workspace);
    parser = new CellParser(table.options, workspace);

    skipsEmptyRows = table.skipsEmptyRows;
    emptyQuotesAreNull = table.emptyQuotesAreNull;
    regular = new RegularRecords(workspace, skipsEmptyRows);
    regularCells = new RegularCells(regular, parser, table, workspace);
    targets = new Target[table.columns.size()];
    for (int index = 0; index < scanned.size(); index++) {
      CsvColumn column = table.columns.get(scanned.get(index));
      targets[scanned.get(index)] =
          new Target(column, batch.column(index), Storage.of(column.type()) == Storage.VIEW);
    }
  }

  @Override
  public void start(CsvMorsel morsel) {
    close();
    regularRecords = 0;
    if (triesRegular && RegularRecords.canRead(morsel.file())) {
      regular.start(morsel);
      regularMorsel = morsel;
    } else {
      rows = new RowReader(morsel, this, workspace.cancellation());
    }
  }

  /** Returns false at the end of the morsel, or having handed it to the general parser. */
  private boolean nextRegular(CsvMorsel morsel) {
    int count = regular.next();
    for (int field = 0; field < regular.fields() && count > 0; field++) {
      Target target = targets[morsel.file().columns().get(field)];
      if (target != null && !regularCells.fill(field, count, target.column, target.vector)) {
        count = RegularRecords.IRREGULAR;
      }
    }
    if (count <= 0) {
      close();
      rows = count == 0 ? null : new RowReader(morsel, this, workspace.cancellation());
      return false;
    }
    row = count;
    regularRecords += count;
    corrupt.setConstantNull(count);
    finishBatch();
    return true;
  }

  @Override
  public boolean next() {
    if (regularMorsel != null && nextRegular(regularMorsel)) {
      return true;
    } else if (rows == null) {
      return false;
    }
    int passed = (int) Math.min(regularRecords, workspace.batchRows());
    rows.skip(passed);
    regularRecords -= passed;
    int capacity = regularRecords > 0 ? 0 : workspace.batchRows();
    for (int index = 0; index < batch.columnCount(); index++) {
      batch.column(index).start(capacity);
    }
    corrupt.start(capacity);
    row = 0;
    stringBytes = 0;
    for (int record = 0;
        record < capacity && stringBytes < Workspace.BATCH_STRING_BYTES;
        record++) {
      hasMisfit = false;
      if (!rows.next()) {
        close();
        break;
      } else if (rows.isRow(skipsEmptyRows) && (leniency.fails() || keeps(rows))) {
        row++;
      } else {
        clearNulls();
      }
    }
    corrupt.truncate(row);
    finishBatch();
    return true;
  }

  /** Returns whether the record in hand stays, and if it is malformed notes its text. */
  private boolean keeps(RowReader record) {
    if (!hasMisfit && !record.isMalformed) {
      corrupt.setNull(row);
      return true;
    }
    Counters.noteMalformedRow();
    if (!leniency.drops()) {
      char[] text = record.records.text().toCharArray();
      whole.show(text, 0, text.length);
      whole.writeView(
          whole.encodedLength(), corrupt.values() + (long) row * Views.BYTES, corrupt.heap());
      stringBytes += text.length;
    }
    return !leniency.drops();
  }

  /** Makes a value that does not fit null, or raises an error. */
  private void refuse(Vector vector, Supplier<WeirException> error) {
    if (leniency.fails()) {
      throw error.get();
    }
    vector.setNull(row);
    hasMisfit = true;
  }

  private void clearNulls() {
    for (int index = 0; index < batch.columnCount(); index++) {
      Raw.putByte(batch.column(index).startNulls() + row, (byte) 0);
    }
  }

  private void finishBatch() {
    batch.resize(row);
    for (int index = 0; index < batch.columnCount(); index++) {
      Vector filled = requireNonNull(targets[scanned.get(index)]).vector;
      filled.truncate(row);
      filled.dropClearNulls();
      if (!filled.equals(batch.column(index))) {
        batch.column(index).wrap(row, filled.values(), filled.nulls());
      }
    }
  }

  @Override
  public void accept(int column, Cell cell) {
    Target target = targets[column];
    if (target == null) {
      return;
    }
    Vector vector = target.vector;
    long to = vector.values() + (long) row * vector.width();
    if (target.text && !(emptyQuotesAreNull && cell.length() == 0)) {
      writeText(cell, vector, to);
    } else if (!cell.trim()) {
      vector.setNull(row);
    } else if (!parser.parse(target.column, cell, to)) {
      refuse(vector, () -> misfit(target.column, cell));
    }
  }

  private void writeText(Cell cell, Vector vector, long view) {
    int length = cell.encodedLength();

    if (length > workspace.maxValueBytes()) {
      RecordReader records = requireNonNull(rows).records;
      throw records.tooLong(records.fieldCount());
    }
    if (vector.type().equals(DataTypes.BinaryType)) {
      try {
        byte[] bytes = Base64.getDecoder().decode(cell.toString());
        Views.copy(view, bytes, 0, bytes.length, vector.heap());
      } catch (IllegalArgumentException _) {
        RecordReader records = requireNonNull(rows).records;
        refuse(
            vector,
            () ->
                records.malformed(
                    "column %d has %s, but binary values are written in Base64. For the bytes of text, read a string and cast it."
                        .formatted(records.fieldCount(), cell.shown())));
      }
    } else {
      cell.writeView(length, view, vector.heap());
    }
    stringBytes += length > Views.INLINE ? length : 0;
  }

  private WeirException misfit(CsvColumn column, Cell cell) {
    String advice =
        column.inferred()
            ? "The type was inferred from the first rows: set the option `sampleSize` to 'all' or `nullValue`, or give a schema."
            : "Change the schema, or set the option `nullValue`, `dateFormat`, `timestampFormat` or `decimalMark`.";
    RecordReader records = requireNonNull(rows).records;
    return records.malformed(
        "column %d (`%s`) has %s, which does not fit the type %s. %s"
            .formatted(records.fieldCount(), column.name(), cell.shown(), column.type(), advice));
  }

  @Override
  public void acceptNull(int column) {
    Target target = targets[column];
    if (target != null) {
      target.vector.setNull(row);
    }
  }

  @Override
  public Batch batch() {
    return leniency.fails() ? batch : output.show(both.show(batch, new OneColumn(corrupt)));
  }

  @Override
  public void close() {
    try (regular;
        RowReader _ = rows) {
      regularMorsel = null;
      rows = null;
    }
  }
}
