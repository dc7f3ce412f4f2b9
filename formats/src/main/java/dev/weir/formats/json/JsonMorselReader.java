package dev.weir.formats.json;

import dev.weir.core.Counters;
import dev.weir.formats.MorselReader;
import dev.weir.formats.text.LineMorsel;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One driver's reader of morsels. Values of columns and fields that the scan lacks are not
 * converted.
 */
final class JsonMorselReader implements MorselReader<LineMorsel>, JsonRecords.Taker {
  private final Workspace workspace;
  private final boolean drops;
  private final JsonReader reader;
  private final JsonRecords records;
  private final MappedBatch batch;
  private boolean ended;

  /** The rows before the record in hand. */
  private int rows;

  /** Takes the columns as the files have them, and as they are wanted. */
  JsonMorselReader(
      StructType stored,
      StructType schema,
      List<Integer> columns,
      JsonReader.Rules rules,
      @Nullable Boolean multiLine,
      Workspace workspace) {
    this.workspace = workspace;
    drops = rules.leniency().drops();
    // Whether a row is malformed must not depend on which of its columns a query reads.
    List<Integer> read =
        rules.leniency().fails()
            ? columns.stream().distinct().toList()
            : IntStream.range(0, schema.size()).boxed().toList();
    reader =
        new JsonReader(
            stored, new StructType(read.stream().map(schema::field).toList()), rules, workspace);
    records = new JsonRecords(reader.in, rules.leniency(), multiLine, workspace);
    batch = new MappedBatch(columns.stream().mapToInt(read::indexOf).toArray());
  }

  @Override
  public void start(LineMorsel morsel) {
    records.start(morsel);
    ended = false;
  }

  @Override
  public boolean next() {
    if (ended) {
      records.close();
      return false;
    }
    VectorBuilder values = reader.values();
    values.clear();
    records.topUp();
    long limit = records.valueBytes() + Workspace.BATCH_STRING_BYTES;
    JsonRecords.Outcome outcome = JsonRecords.Outcome.RECORD;
    for (rows = 0;
        outcome == JsonRecords.Outcome.RECORD
            && rows < workspace.batchRows()
            && records.valueBytes() < limit;
        rows = values.size()) {
      outcome = records.next(this, rows == 0);
    }
    ended = outcome == JsonRecords.Outcome.ENDED;
    batch.show(values.finish().members());
    return true;
  }

  @Override
  public boolean take() {
    return reader.read();
  }

  @Override
  public void undo() {
    reader.values().truncate(rows);
  }

  @Override
  public void malformed(long text, long length, boolean taken) {
    Counters.noteMalformedRow();
    if (drops) {
      undo();
      return;
    }
    if (!taken) {
      reader.addUnread(rows);
    }
    reader.setCorrupt(text, length);
  }

  @Override
  public Batch batch() {
    return batch;
  }

  @Override
  public void close() {
    records.close();
  }
}
