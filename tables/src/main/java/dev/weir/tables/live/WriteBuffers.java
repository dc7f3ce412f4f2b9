package dev.weir.tables.live;

import dev.weir.core.Resource;
import dev.weir.tables.TableIndex;
import dev.weir.tables.index.KeyColumns;
import dev.weir.tables.index.TreeCursor;
import dev.weir.tables.segments.RowFetcher;
import dev.weir.tables.segments.SegmentScan;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.rows.RowEncoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The working memory of a table's writer. Each part is made when it is first needed. */
final class WriteBuffers implements Resource {
  final Workspace workspace;
  final TreeCursor cursor = new TreeCursor();
  final Selection selection;
  final SelectedBatch selected;

  /** Shows the table's columns of a batch of {@link RowAction}s. */
  final MappedBatch newValues;

  private final LiveTable table;
  private final StructType schema;
  private final Map<Input, HeapBatch.Reader> readers = new EnumMap<>(Input.class);
  private final List<Keys> keys = new ArrayList<>();
  private @Nullable RowEncoder encoder;

  /** What rows on the heap may be. */
  enum Input {
    ROWS,
    KEYS,
    ACTIONS
  }

  /** Reads the columns of one index and then the rows' ids. */
  final class Keys {
    final TableIndex index;
    final List<Integer> columns;
    final KeyColumns keys;
    final SegmentScan scan;
    final RowFetcher fetcher;

    Keys(TableIndex index) {
      this.index = index;
      columns = Stream.concat(index.columns().stream(), Stream.of(schema.size())).toList();
      keys = new KeyColumns(IntStream.range(0, index.columns().size()).toArray());
      scan = new SegmentScan(schema, LiveScan.array(columns), workspace);
      fetcher = new RowFetcher(schema, LiveScan.array(index.columns()), workspace);
    }
  }

  WriteBuffers(LiveTable table) {
    this.table = table;
    schema = table.shape().schema();
    workspace = table.newWorkspace();
    selection = new Selection(workspace);
    selected = new SelectedBatch(workspace);
    newValues = new MappedBatch(IntStream.range(2, 2 + schema.size()).toArray());
  }

  HeapBatch.Reader reader(Input input) {
    return readers.computeIfAbsent(input, _ -> new HeapBatch.Reader(schemaOf(input), workspace));
  }

  private StructType schemaOf(Input input) {
    return switch (input) {
      case ROWS -> schema;
      case KEYS -> table.shape().schemaOf(table.shape().key());
      case ACTIONS ->
          new StructType(
              Stream.concat(
                      new StructType()
                              .add("id", DataTypes.LongType)
                              .add("action", DataTypes.IntegerType)
                              .fields()
                              .stream(),
                      schema.fields().stream())
                  .toList());
    };
  }

  Keys keys(TableIndex index) {
    for (Keys known : keys) {
      if (known.index.equals(index)) {
        return known;
      }
    }
    keys.add(new Keys(index));
    return keys.getLast();
  }

  RowEncoder encoder() {
    encoder = encoder == null ? new RowEncoder(table.tailLayout(), workspace) : encoder;
    return encoder;
  }

  @Override
  public void close() {
    workspace.reservation().close();
  }
}
