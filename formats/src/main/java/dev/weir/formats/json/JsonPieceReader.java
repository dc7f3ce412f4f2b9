package dev.weir.formats.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.text.TextParser;
import dev.weir.formats.PieceReader;
import dev.weir.formats.csv.Cell;
import dev.weir.memory.Buffer;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.MappedBatch;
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

/** One lane's reader of pieces. Values of columns that the scan lacks are not converted. */
final class JsonPieceReader implements PieceReader<JsonPiece>, JsonRecords.Fields {
  private static final String WIDEN =
      " The columns were inferred from the first lines: set the option `sampleSize` to 'all', or give a schema.";
  private static final int UNUSED = -1;

  private final Workspace workspace;
  private final boolean inferred;
  private final VectorBatch vectors;
  private final MappedBatch batch;

  /** For each column of the table, its vector or {@link #UNUSED}. */
  private final Map<String, Integer> places = new HashMap<>();

  private final boolean[] filled;
  private final Cell cell = new Cell();
  private final TextParser parser = new TextParser();
  private final Buffer text;
  private @Nullable JsonRecords records;
  private int row;
  private long stringBytes;

  JsonPieceReader(StructType schema, List<Integer> columns, boolean inferred, Workspace workspace) {
    this.workspace = workspace;
    this.inferred = inferred;
    List<Integer> distinct = columns.stream().distinct().toList();
    vectors =
        new VectorBatch(new StructType(distinct.stream().map(schema::field).toList()), workspace);
    batch = new MappedBatch(columns.stream().mapToInt(distinct::indexOf).toArray()).show(vectors);
    schema.fields().forEach(field -> places.put(field.name(), UNUSED));
    for (int place = 0; place < distinct.size(); place++) {
      places.put(schema.field(distinct.get(place)).name(), place);
    }
    filled = new boolean[distinct.size()];
    text = workspace.buffer();
  }

  @Override
  public void start(JsonPiece piece) {
    close();
    records = new JsonRecords(piece);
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
    JsonToken token = value.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return;
    } else if (place == null && inferred) {
      throw malformed("`" + name + "` is not one of the table's columns." + WIDEN);
    } else if (place == null || place == UNUSED) {
      return;
    } else if (filled[place]) {
      throw malformed("`" + name + "` has two values.");
    }
    filled[place] = true;
    if (token.isStructStart()) {
      char[] nested = JsonRecords.nestedText(value);
      cell.show(nested, 0, nested.length);
    } else {
      cell.show(value.getTextCharacters(), value.getTextOffset(), value.getTextLength());
    }
    Vector vector = vectors.column(place);
    if (!store(value, token, vector, vector.values() + (long) row * vector.width())) {
      throw malformed(
          "`%s` has %s, which does not fit the type %s.%s"
              .formatted(name, cell.shown(), vector.type(), inferred ? WIDEN : ""));
    }
  }

  private boolean store(JsonParser value, JsonToken token, Vector vector, long to)
      throws IOException {
    DataType type = vector.type();
    int length = cell.encodedLength();
    workspace.checkValueSize(length);
    switch (type.kind()) {
      case STRING -> cell.writeView(length, to, vector.heap());
      case BINARY -> {
        byte[] bytes = value.getBinaryValue();
        Views.copy(to, bytes, 0, bytes.length, vector.heap());
      }
      case VOID -> {
        return false;
      }
      default -> {
        cell.encode(text.ensure(length));
        return (!inferred || isExact(value, token, type))
            && parser.parse(type, text.address(), length, to);
      }
    }
    stringBytes += Views.outsideBytes(to);
    return true;
  }

  /** A cast would round a late value, or take "1" for a number; an inferred type must not. */
  private static boolean isExact(JsonParser value, JsonToken token, DataType type)
      throws IOException {
    return switch (type.kind()) {
      case BOOLEAN -> token.isBoolean();
      case DECIMAL ->
          token.isNumeric()
              && !value.isNaN()
              && value.getDecimalValue().scale() <= ((DecimalType) type).scale();
      case DOUBLE -> token.isNumeric() || JsonGuess.NOT_FINITE.contains(value.getText());
      default -> token.isNumeric();
    };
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
