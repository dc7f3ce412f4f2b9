package dev.weir.session;

import dev.weir.formats.BucketedTable;
import dev.weir.formats.FileTable;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.FilesRead;
import dev.weir.formats.output.RowProducer;
import dev.weir.formats.output.Staging;
import dev.weir.formats.output.WriteJob;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.spi.PendingRows;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.NewValues;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.session.files.EmptyFolders;
import dev.weir.tables.Table;
import dev.weir.tables.UnlistedTable;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * A query's rows and their arrangement, on the way into files.
 *
 * @param written how many of them are there
 */
record ArrangedRows(Session session, Relation rows, Arrangement arrangement, AtomicLong written)
    implements PendingRows {
  ArrangedRows(Session session, Relation rows, Arrangement arrangement) {
    this(session, rows, arrangement, new AtomicLong());
  }

  @Override
  public StructType schema() {
    return rows.schema();
  }

  @Override
  public List<String> partitions() {
    return arrangement.partitions().stream().map(column -> schema().field(column).name()).toList();
  }

  @Override
  public boolean isBucketed() {
    return arrangement.buckets() > 0;
  }

  @Override
  public List<Table> sources() {
    List<Table> tables = new ArrayList<>();
    Plans.forEach(
        rows.plan(),
        step -> {
          if (step instanceof LogicalPlan.Scan scan) {
            tables.add(scan.table());
          }
        });
    return tables;
  }

  @Override
  public PendingRows withFieldsAsIn(Map<Integer, DataType> types) {
    List<Term> items = new ArrayList<>();
    for (StructField field : schema().fields()) {
      Term value = Arrangement.column(items.size());
      DataType type = types.get(items.size());
      items.add(
          new Term.Alias(
              type == null ? value : Term.Apply.fieldsByName(value, type, true),
              field.name(),
              Position.NONE));
    }
    Relation ordered =
        session.analyze(new QueryTree.Select(Arrangement.numbered(rows), items, null));
    return new ArrangedRows(session, ordered, arrangement, written);
  }

  @Override
  public PendingRows reshaped(List<PendingRows.Column> columns, List<String> partitions) {
    List<Term> items = new ArrayList<>();
    for (PendingRows.Column column : columns) {
      Term value =
          column.source() < 0
              ? Sql.expression(column.otherwise())
              : Arrangement.column(column.source());
      items.add(
          new Term.Alias(
              NewValues.fitted(
                  new Term.Cast(value, column.type(), false, Position.NONE),
                  new Statement.Column(
                      new StructField(column.name(), column.type(), true),
                      column.length(),
                      column.padded(),
                      null)),
              column.name(),
              Position.NONE));
    }
    Relation shaped =
        session.analyze(new QueryTree.Select(Arrangement.numbered(rows), items, null));
    List<Integer> sources = columns.stream().map(PendingRows.Column::source).toList();
    Arrangement sorted =
        new Arrangement(
            List.of(), 0, List.of(), arrangement.order().stream().map(sources::indexOf).toList());
    return new ArrangedRows(
        session, shaped, sorted.partitionedBy(session, shaped, partitions), written);
  }

  @Override
  public void writeFiles(
      Path path,
      Destination.Mode mode,
      WriteOptions options,
      Function<StructType, OutputFormat<?>> format) {
    written.set(job(path, mode, options, format).run(producer(options), sourceFiles(path)));
  }

  @Override
  public void stageFiles(
      Staging staging, WriteOptions options, Function<StructType, OutputFormat<?>> format)
      throws IOException {
    written.set(
        job(staging.fresh(), Destination.Mode.ERROR, options, format)
            .stage(producer(options), staging));
  }

  private WriteJob job(
      Path path,
      Destination.Mode mode,
      WriteOptions options,
      Function<StructType, OutputFormat<?>> format) {
    Destination destination = arrangement.destination(path, mode, rows, options);
    OutputFormat<?> output = format.apply(arrangement.fileSchema(schema()));
    return new WriteJob(
        output,
        destination,
        session.settings(),
        session.engine().resources().workers,
        session.engine().resources().faults());
  }

  private RowProducer producer(WriteOptions options) {
    Relation arranged = arrangement.apply(session, rows, options);
    return (sinks, writerBytes) -> session.queries().runInto(arranged, sinks, writerBytes);
  }

  /**
   * Returns the plain files and folders that the query reads, as far as a write to some path needs
   * to know.
   */
  FilesRead sourceFiles(Path written) {
    List<InputFile> files = new ArrayList<>();
    Set<Path> paths = new HashSet<>();
    boolean cached = Plans.anyStep(rows.plan(), step -> step instanceof LogicalPlan.Cached);
    for (Table table : sources()) {
      switch (table instanceof UnlistedTable unlisted ? unlisted.seenBy(written, cached) : table) {
        case FileTable plain -> files.addAll(plain.inputs());
        case BucketedTable bucketed -> files.addAll(bucketed.inputs());
        case EmptyFolders empty -> paths.addAll(empty.paths());
        default -> {}
      }
    }
    files.removeIf(file -> file.contents() != null);
    files.forEach(file -> paths.addAll(file.origin().given()));
    return new FilesRead(files, paths);
  }
}
