package dev.weir.formats.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.MorselReader;
import dev.weir.formats.TimeFormats;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.MappedBatch;
import dev.weir.vectors.Member;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One driver's reader of morsels. Values of columns that the scan lacks are not converted. */
final class JsonMorselReader implements MorselReader<JsonMorsel>, JsonRecords.Fields {

  private static final int UNUSED = -1;

  private final Workspace workspace;

  private final VectorBatch vectors;
  private final MappedBatch batch;

  /** For each column of the table, its vector or {@link #UNUSED}. */
  private final Map<String, Integer> places = new HashMap<>();

  private final boolean[] filled;
  private final Member[] layouts;
  private final JsonValues values;
  private @Nullable JsonRecords records;
  private int row;
  private long stringBytes;

  JsonMorselReader(
      StructType schema,
      List<Integer> columns,
      boolean inferred,
      TimeFormats formats,
      Workspace workspace) {
    this.workspace = workspace;

    List<Integer> distinct = columns.stream().distinct().toList();
    vectors =
        new VectorBatch(new StructType(distinct.stream().map(schema::field).toList()), workspace);
    batch = new MappedBatch(columns.stream().mapToInt(distinct::indexOf).toArray()).show(vectors);
    schema.fields().forEach(field -> places.put(field.name(), UNUSED));
    for (int place = 0; place < distinct.size(); place++) {
      places.put(schema.field(distinct.get(place)).name(), place);
    }
    filled = new boolean[distinct.size()];
    layouts =
        distinct.stream()
            .map(column -> Member.of(schema.field(column).dataType()))
            .toArray(Member[]::new);
    values = new JsonValues(inferred, formats, this::malformed, workspace);
  }

  @Override
  public void start(JsonMorsel morsel) {
    close();
    records = new JsonRecords(morsel, workspace.cancellation());
  }

  @Override
  public boolean next() {
    if (records == null) {
      return false;
    }
    for (int column = 0; column < filled.length; column++) {
      vectors.column(column).start(workspace.batchRows());
    }
    stringBytes = 0;
    for (row = 0;
        row < workspace.batchRows() && stringBytes < Workspace.BATCH_STRING_BYTES;
        row++) {
      Arrays.fill(filled, false);
      if (!records.next(this)) {
        close();
        break;
      }
      for (int column = 0; column < filled.length; column++) {
        if (!filled[column]) {
          vectors.column(column).setNull(row);
        }
      }
    }
    for (int column = 0; column < filled.length; column++) {
      vectors.column(column).truncate(row);
    }
    vectors.resize(row);
    return true;
  }

  @Override
  public void accept(String name, JsonParser value) throws IOException {
    Integer place = places.get(name);
    if (place == null) {
      values.unknown(name, value);
      return;
    } else if (place == UNUSED) {
      return;
    } else if (filled[place]) {
      throw malformed("`" + name + "` has two values.");
    }
    filled[place] = true;
    Vector vector = vectors.column(place);
    if (JsonValues.isNull(value, vector.type())) {
      vector.setNull(row);
      return;
    }
    long to = vector.values() + (long) row * vector.width();
    values.store(name, value, layouts[place], to, vector.heap());
    stringBytes += Storage.of(vector.type()) == Storage.VIEW ? Views.outsideBytes(to) : 0;
  }

  private WeirException malformed(String problem) {
    return requireNonNull(records).error(ErrorCode.MALFORMED_FILE, problem);
  }

  @Override
  public Batch batch() {
    return batch;
  }

  @Override
  public void close() {
    try (JsonRecords _ = records) {
      records = null;
    }
  }
}
