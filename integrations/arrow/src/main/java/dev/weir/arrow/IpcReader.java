package dev.weir.arrow;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.MorselReader;
import dev.weir.formats.files.OpenFile;
import dev.weir.memory.Page;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * One driver's reader of record batches, which holds the columns that it scans of one at a time.
 */
final class IpcReader implements MorselReader<IpcFile.Morsel> {
  private final List<Integer> columns;
  private final Workspace workspace;
  private final Slicer slicer;
  private final List<Page> batchPages = new ArrayList<>();
  private final List<Page> dictionaryPages = new ArrayList<>();
  private final Map<Long, ArrowColumn> dictionaries = new HashMap<>();
  private Map<Long, Long> dictionaryPositions = Map.of();
  private @Nullable OpenFile file;

  IpcReader(StructType schema, List<Integer> columns, Workspace workspace) {
    this.columns = columns;
    this.workspace = workspace;
    slicer = new Slicer(new StructType(columns.stream().map(schema::field).toList()), workspace);
  }

  @Override
  public void start(IpcFile.Morsel morsel) {
    free(batchPages);
    if (file == null
        || !file.file().equals(morsel.input())
        || !dictionaryPositions.equals(morsel.dictionaries())) {
      close();
      free(dictionaryPages);
      dictionaries.clear();
      dictionaryPositions = morsel.dictionaries();
      file = new OpenFile(morsel.input(), workspace.cancellation());
    }
    IpcFile.decoding(
        morsel.input(),
        () -> {
          slicer.start(morsel.input().path().toString(), load(morsel), 0, (int) morsel.rows());
          return slicer;
        });
  }

  private List<ArrowColumn> load(IpcFile.Morsel morsel) {
    IpcBody body = body(morsel.position(), batchPages);
    Map<Integer, ArrowColumn> loaded = new HashMap<>();
    Set<Integer> wanted = new HashSet<>(columns);
    for (int column = 0; loaded.size() < wanted.size(); column++) {
      Field field = morsel.fields().get(column);
      if (wanted.contains(column)) {
        loaded.put(column, ArrowColumns.take(field, body));
      } else {
        body.skip(field, false);
      }
    }
    return columns.stream().map(column -> requireNonNull(loaded.get(column))).toList();
  }

  private IpcBody body(long position, List<Page> pages) {
    return new IpcBody(
        requireNonNull(file),
        position,
        bytes -> {
          workspace.cancellation().check();
          pages.add(workspace.reservation().allocate(bytes));
          return pages.getLast().address();
        },
        this::dictionary);
  }

  private ArrowColumn dictionary(Field field) {
    long id = field.getDictionary().getId();
    ArrowColumn values = dictionaries.get(id);
    if (values == null) {
      Long position = dictionaryPositions.get(id);
      Span.require(position != null, "a dictionary is missing");
      values =
          ArrowColumns.take(
              ArrowColumns.decoded(field), body(requireNonNull(position), dictionaryPages));
      dictionaries.put(id, values);
    }
    return values;
  }

  private static void free(List<Page> pages) {
    pages.forEach(Page::close);
    pages.clear();
  }

  @Override
  public boolean next() {
    return slicer.next();
  }

  @Override
  public Batch batch() {
    return slicer;
  }

  @Override
  public void close() {
    try (OpenFile _ = file) {
      file = null;
    }
  }
}
