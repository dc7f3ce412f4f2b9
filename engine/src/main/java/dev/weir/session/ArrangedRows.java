package dev.weir.session;

import dev.weir.expressions.Literal;
import dev.weir.expressions.table.Table;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.OutputFormat;
import dev.weir.formats.output.WriteJob;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.spi.PendingRows;
import dev.weir.memory.Reservation;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.types.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * A query's rows and their arrangement, on the way into files.
 *
 * @param written how many of them are there
 */
record ArrangedRows(
    Session session, Relation rows, Arrangement arrangement, Reservation memory, AtomicLong written)
    implements PendingRows {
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
  public PendingRows reshaped(List<PendingRows.Column> columns, List<String> partitions) {
    List<Term> items = new ArrayList<>();
    for (PendingRows.Column column : columns) {
      Term value =
          column.source() < 0
              ? new Term.Constant(Literal.of(null), Position.NONE)
              : Arrangement.column(column.source());
      items.add(
          new Term.Alias(
              new Term.Cast(value, column.type(), false, Position.NONE),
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
        session, shaped, sorted.partitionedBy(session, shaped, partitions), memory, written);
  }

  @Override
  public void writeFiles(
      Path path,
      Destination.Mode mode,
      WriteOptions options,
      Function<StructType, OutputFormat<?>> format) {
    Destination destination = arrangement.destination(path, mode, schema(), options);
    OutputFormat<?> output = format.apply(arrangement.fileSchema(schema()));
    Relation arranged = arrangement.apply(session, rows);
    written.set(
        new WriteJob(output, destination, session.settings(), session.engine().faults())
            .run((sinks, writerBytes) -> session.runInto(arranged, sinks, writerBytes), memory));
  }
}
