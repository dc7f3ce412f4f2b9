package dev.weir.session;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.table.Table;
import dev.weir.formats.Options;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.OutputFormat;
import dev.weir.formats.output.StreamOutput;
import dev.weir.formats.output.WriteJob;
import dev.weir.formats.output.WriteOptions;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.runtime.Engine;
import dev.weir.runtime.Result;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session's reading and writing of files. */
public record FileAccess(Session session) {
  /** Opens files, and gives their columns the types of a schema if there is one. */
  public QueryTree read(
      FileFormat format,
      List<Path> paths,
      Map<String, String> options,
      @Nullable StructType schema) {
    Table table = session.open(context -> format.open(paths, options, schema, context));
    QueryTree stored = new QueryTree.Stored(table);
    if (schema == null || table.schema().fields().equals(nullable(schema))) {
      return stored;
    }
    // Parquet's columns, and the keys of folders, have types of their own.
    List<Term> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      Term name = new Term.Name(List.of(field.name()), Position.NONE);
      columns.add(
          new Term.Alias(
              new Term.Cast(name, field.dataType(), false, Position.NONE),
              field.name(),
              Position.NONE));
    }
    return new QueryTree.Select(stored, columns, null);
  }

  private static List<StructField> nullable(StructType schema) {
    return schema.fields().stream().map(StructField::asNullable).toList();
  }

  /** Opens the files that a statement names. */
  QueryTree read(Statement.Files files, @Nullable StructType schema) {
    return read(
        FileFormat.named(files.format()), List.of(readable(files.path())), files.options(), schema);
  }

  /** Returns a path from SQL text, unless it leads outside {@code files.roots}. */
  Path readable(String text) {
    Path path = FilePaths.parse(text);
    Optional<List<Path>> roots = session.settings().find(Settings.FILES_ROOTS);
    if (roots.isEmpty() && session.settings().get(Settings.READ_ONLY)) {
      throw new WeirException(
          ErrorCode.ACCESS_DENIED,
          "SQL in a read-only session can name only files under `files.roots`, which is not set.");
    }
    roots.ifPresent(allowed -> FilePaths.requireUnder(allowed, path));
    return path;
  }

  /** Replaces the folder that a statement names with some rows. */
  void overwrite(Statement.Files files, Relation rows) {
    Path path = FilePaths.parse(files.path());
    session
        .settings()
        .find(Settings.FILES_ROOTS)
        .ifPresent(roots -> FilePaths.requireWritable(roots, path));
    FileFormat format = FileFormat.named(files.format());
    Options options = format.outputOptions(files.options(), WriteOptions.NAMES);
    write(
        rows,
        format.output(rows.schema(), options),
        new Destination(path, Destination.Mode.OVERWRITE, List.of(), WriteOptions.of(options)));
  }

  /** Runs a query into files. The engine stays open until they are committed or removed. */
  public void write(Relation rows, OutputFormat<?> format, Destination destination) {
    session.requireOpen();
    if (session.settings().get(Settings.READ_ONLY)) {
      throw new WeirException(ErrorCode.ACCESS_DENIED, "A read-only session cannot write files.");
    }
    Engine engine = session.engine();
    WriteJob<?> job = new WriteJob<>(format, destination, session.settings(), engine.faults());
    engine.withBudget(
        "Writing files",
        budget -> {
          job.run(
              (sinks, writerBytes) -> session.runInto(rows, sinks, writerBytes),
              budget.reservation("Paths"));
          return job;
        });
  }

  /** Runs a query to its end first, so that a slow stream holds up no worker. */
  public void write(Relation rows, OutputFormat<?> format, OutputStream out) {
    try (Result result = session.run(rows)) {
      StreamOutput<?> output =
          result.withMemory(workspace -> new StreamOutput<>(format, workspace));
      while (result.nextBatch(output::add)) {
        output.drainTo(out);
      }
      result.withMemory(_ -> output.finish()).drainTo(out);
    }
  }
}
