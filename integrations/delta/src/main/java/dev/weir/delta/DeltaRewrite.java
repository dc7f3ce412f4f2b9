package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileTable;
import dev.weir.formats.spi.FileRewrite;
import dev.weir.formats.spi.PendingRows;
import dev.weir.formats.spi.TableLayout;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.vectors.stream.BatchSource;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.AddFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A change to the rows of one version. It notes each scan of them, to tell later which other
 * changes it would have seen.
 */
final class DeltaRewrite implements FileRewrite, DeltaWrite.Removal {
  private final DeltaWrite write;
  private final DeltaLog log;
  private final WriteRequest request;
  private final Kind kind;
  private final Snapshot before;
  private final VersionFiles files;

  /** Each starts one of the scans again, on any files. */
  private final List<Consumer<Table>> scans = new CopyOnWriteArrayList<>();

  private Set<Path> replaced = Set.of();

  /** Whether the table was also read in a way that noted no scan. */
  private boolean readsAll;

  DeltaRewrite(DeltaWrite write, WriteRequest request, Kind kind) throws IOException {
    this.write = write;
    this.request = request;
    this.kind = kind;
    log = write.log();
    before = log.requireLatest();
    requireSafe();
    files = VersionFiles.of(log, before, request.context());
  }

  private void requireSafe() {
    Map<String, String> properties = before.getTableProperties();
    var _ = new Transactions(log).update(before, before.getSchema(), Map.of(), 0);
    if (kind != Kind.MERGE_INSERTS && kind != Kind.OPTIMIZE) {
      Transactions.requireChangeable(properties, properties);
    }
    if (kind != Kind.MERGE_INSERTS && TableConfig.ROW_TRACKING_ENABLED.fromMetadata(properties)) {
      throw new UnsupportedOperationException(
          "Weir would not keep the rows' ids of the table feature `rowTracking`.");
    } else if (Set.of(Kind.UPDATE, Kind.MERGE, Kind.MERGE_INSERTS).contains(kind)
        && before.getSchema().fields().stream()
            .anyMatch(column -> column.getMetadata().contains("CURRENT_DEFAULT"))) {
      throw new UnsupportedOperationException(
          "UPDATE and MERGE would not use the defaults of the table feature `allowColumnDefaults`.");
    } else if (write.replacesSchema()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The options `replaceWhere` and `overwriteSchema` do not go together.");
    }
  }

  @Override
  public Table rows() {
    return new Watched(files.table(before.getVersion(), true), UnaryOperator.identity());
  }

  @Override
  public Table rowsOf(Set<Integer> numbers, long[] omitted) {
    return new DeltaTable(
        files.table(before.getVersion(), file -> numbers.contains(file.number()), omitted, true),
        log.root,
        before.getVersion(),
        false,
        declaration());
  }

  @Override
  public TableLayout declaration() {
    return DeltaSchema.layout(before);
  }

  @Override
  public OptionalLong rowCount(int file) {
    return files.all().get(file).exactRows();
  }

  @Override
  public Set<Integer> worthMerging(Set<Integer> numbers) {
    long small = write.targetFileSize() / 2;
    return numbers.stream()
        .map(files.all()::get)
        .filter(file -> file.input().size() < small || file.hasDeletions())
        .collect(Collectors.groupingBy(file -> file.input().folders()))
        .values()
        .stream()
        .filter(group -> group.size() > 1 || group.getFirst().hasDeletions())
        .flatMap(List::stream)
        .map(LoggedFile::number)
        .collect(Collectors.toSet());
  }

  @Override
  public void dependsOn(List<Table> sources) {
    readsAll |= DeltaTable.isAmong(sources, log.root, before.getVersion());
  }

  @Override
  public int commit(Set<Integer> numbers, List<PendingRows> rows, Map<String, Long> metrics) {
    replaced =
        numbers.stream()
            .map(number -> files.all().get(number).input().path())
            .collect(Collectors.toSet());
    String operation =
        switch (kind) {
          case REPLACE_WHERE -> "WRITE";
          case MERGE_INSERTS -> "MERGE";
          case DELETE, UPDATE, MERGE, OPTIMIZE -> kind.name();
        };
    Map<String, String> parameters =
        kind == Kind.REPLACE_WHERE ? Map.of("mode", "Overwrite") : Map.of();
    return log.translating(() ->
        write.update(
            before,
            rows,
            new DeltaWrite.Effect(operation, parameters, metrics, kind != Kind.OPTIMIZE, this)));
  }

  @Override
  public Predicate<AddFile> files(NewFiles written) {
    return add -> replaced.contains(log.file(add.getPath()));
  }

  @Override
  public DeltaCommit.Footprint reads(NewFiles written) {
    if (kind == Kind.OPTIMIZE) {
      // It changes no row, so only the files that it replaces matter.
      return new DeltaCommit.Footprint(_ -> false, _ -> false);
    }
    Set<Path> read =
        files.all().stream()
            .filter(file -> readsAll || file.wasScanned())
            .map(file -> file.input().path())
            .collect(Collectors.toSet());
    return new DeltaCommit.Footprint(added -> readsAll || wouldScan(added), read::contains);
  }

  private boolean wouldScan(List<AddFile> added) {
    VersionFiles others = new VersionFiles(log, DeltaSchema.of(before), request.context());
    added.forEach(others::add);
    Table table = others.table(before.getVersion(), true);
    scans.forEach(scan -> scan.accept(table));
    return others.all().stream().anyMatch(LoggedFile::wasScanned);
  }

  /** The version's rows, whose scans are noted. */
  private final class Watched implements ForwardingTable {
    private final FileTable table;

    /** Narrows another table's columns as this one's were. */
    private final Function<Table, Table> shape;

    Watched(FileTable table, Function<Table, Table> shape) {
      this.table = table;
      this.shape = shape;
    }

    @Override
    public FileTable files() {
      return table;
    }

    @Override
    public BatchSource scan(List<Integer> columns, List<Expression> filters) {
      scans.add(other -> shape.apply(other).scan(columns, filters));
      return table.scan(columns, filters);
    }

    @Override
    public Table narrowed(int column, DataType type) {
      return new Watched(
          table.narrowed(column, type), shape.andThen(other -> other.narrowed(column, type)));
    }
  }
}
