package dev.weir.session;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Options;
import dev.weir.formats.csv.CsvJoining;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Roots;
import dev.weir.formats.json.JsonJoining;
import dev.weir.formats.objects.Uploads;
import dev.weir.formats.output.Compaction;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.RowProducer;
import dev.weir.formats.output.StreamOutput;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.parquet.ParquetTable;
import dev.weir.formats.spi.LoggedFormat;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.runtime.results.Result;
import dev.weir.session.files.FileFormat;
import dev.weir.session.files.FilePaths;
import dev.weir.session.files.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** A session's writing of files. The engine stays open until they are committed or removed. */
public record FileWrites(Session session) {
  /** Replaces the folder that a statement names. */
  void overwrite(Statement.InsertDirectory insert) {
    Statement.Files files = insert.files();
    Path path = session.pathInSql(files.path());
    session
        .settings()
        .find(Settings.FILES_ROOTS)
        .ifPresent(roots -> FilePaths.requireWritable(Roots.of(roots), path));
    Relation rows = session.analyze(insert.query());
    Arrangement arrangement =
        Arrangement.NONE
            .partitionedBy(session, rows, insert.partitions())
            .sortedBy(session, rows, insert.order());
    if (!insert.bucketKeys().isEmpty()) {
      arrangement = arrangement.bucketedBy(session, rows, insert.buckets(), insert.bucketKeys());
    }
    write(
        rows,
        arrangement,
        Format.named(files.format()),
        new WriteRequest(
            path,
            Destination.Mode.OVERWRITE,
            withDefaults(Format.named(files.format()), files.options()),
            false,
            new FileAccess(session).confined(),
            session.engine().resources().faults()));
  }

  /** Returns some options, with the session's settings in place of those that they lack. */
  Map<String, String> withDefaults(Format format, Map<String, String> given) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(given);
    int rows = session.settings().get(Settings.FILE_ROWS);
    if (rows > 0 && !Boolean.parseBoolean(options.get("singleFile"))) {
      options.putIfAbsent("maxRecordsPerFile", Integer.toString(rows));
    }
    if (format == FileFormat.PARQUET
        || (format instanceof Format.Added added && added.provider() instanceof LoggedFormat)) {
      options.putIfAbsent("compression", session.settings().get(Settings.PARQUET_COMPRESSION));
    }
    if (!options.containsKey("overwriteSchema")) {
      session
          .settings()
          .find(Settings.PARTITION_OVERWRITE)
          .ifPresent(mode -> options.putIfAbsent(FileTables.OVERWRITE_MODE, mode));
    }
    return options;
  }

  /** Writes to a path that the host program gave, which {@code files.roots} does not bind. */
  public void write(
      Relation rows,
      Arrangement arrangement,
      Format format,
      Map<String, String> given,
      Path path,
      Destination.Mode mode) {
    write(
        rows,
        arrangement,
        format,
        new WriteRequest(
            path,
            mode,
            withDefaults(format, given),
            false,
            session.openContext(),
            session.engine().resources().faults()));
  }

  long write(Relation rows, Arrangement arrangement, Format format, WriteRequest request) {
    if (format instanceof Format.Added added
        && added.provider() instanceof LoggedFormat logged
        && request.options().containsKey(Rewrites.REPLACE_WHERE)) {
      return new Rewrites(session, logged, request)
          .replaceWhere(
              rows, arrangement, Sql.expression(request.options().get(Rewrites.REPLACE_WHERE)));
    }
    return changeFiles(() -> {
      ArrangedRows pending = new ArrangedRows(session, rows, arrangement, new AtomicLong());
      switch (format) {
        case Format.Added added -> {
          FilePaths.requireLocal(request.path(), "The format `" + added.provider().name() + "`");
          added.provider().write(request, pending);
        }
        case FileFormat own -> {
          Map<String, String> given = own.inZone(request.options(), session.settings());
          Options options = own.outputOptions(given, WriteOptions.NAMES);
          WriteOptions sizes = WriteOptions.of(options);
          if (!sizes.singleFile() && session.queries().spreads(rows)) {
            return new ClusterWrite(
                    own,
                    Map.copyOf(given),
                    arrangement.fileSchema(rows.schema()),
                    arrangement.destination(request.path(), request.mode(), rows, sizes))
                .run(
                    session,
                    arrangement.apply(session, rows, sizes),
                    pending.sourceFiles(request.path()));
          }
          pending.writeFiles(
              request.path(), request.mode(), sizes, schema -> own.output(schema, options));
        }
      }
      return pending.written().get();
    });
  }

  private RowProducer producer(Relation rows) {
    return (sinks, writerBytes) -> session.queries().runInto(rows, sinks, writerBytes);
  }

  <T> T changeFiles(Supplier<T> change) {
    session.requireOpen();
    if (session.settings().get(Settings.READ_ONLY)) {
      throw new WeirException(ErrorCode.ACCESS_DENIED, "A read-only session cannot write files.");
    }
    return session
        .calls()
        .run(
            session.settings(),
            call ->
                session
                    .engine()
                    .resources()
                    .withBudget("Writing files", _ -> Uploads.stoppedBy(call, change)));
  }

  /** Runs a query to its end first, so that a slow stream holds up no worker. */
  public void write(
      Relation rows,
      Arrangement arrangement,
      FileFormat format,
      Map<String, String> given,
      OutputStream out) {
    if (arrangement.isDivided()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A stream cannot be partitioned or bucketed.");
    }
    OutputFormat<?> encoding =
        format.output(
            rows.schema(),
            format.outputOptions(format.inZone(given, session.settings()), List.of()));
    try (Result result = session.queries().run(arrangement.apply(session, rows))) {
      StreamOutput<?> output =
          result.withMemory(workspace -> new StreamOutput<>(encoding, workspace));
      while (result.nextBatch(output::add)) {
        output.drainTo(out);
        if (Thread.currentThread().isInterrupted()) {
          throw new WeirException(ErrorCode.CANCELLED, "The rest of the rows were not written.");
        }
      }
      result.withMemory(_ -> output.finish()).drainTo(out);
    }
  }

  /** Merges small files, and returns how many of them it replaced. */
  public long compact(Path path, Map<String, String> given) {
    FilePaths.requireLocal(path, "Compaction");
    Options options =
        new Options(
            "compaction",
            given,
            List.of("targetFileSize", "compression", "header", "sep", "quote", "encoding"));
    WriteOptions sizes = WriteOptions.of(options);
    Map<String, String> dialect = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    dialect.putAll(given);
    dialect.keySet().removeAll(List.of("targetFileSize", "compression"));
    return changeFiles(() ->
        Compaction.run(
            path,
            sizes,
            session.settings(),
            session.engine().resources().faults(),
            group -> merge(group, options, dialect)));
  }

  private void merge(Compaction.Group group, Options options, Map<String, String> dialect)
      throws IOException {
    switch (Format.named(group.format()).own()) {
      case PARQUET -> {
        ParquetTable table =
            ParquetTable.open("small files", group.files(), Map.of(), session.openContext());
        table.requireRewritable();
        group.rewrite(
            FileFormat.PARQUET.output(table.schema(), options),
            producer(session.analyze(new QueryTree.Stored(table))));
      }
      case TEXT ->
          throw new WeirException(ErrorCode.UNSUPPORTED, "Files of plain text cannot be merged.");
      case CSV -> {
        CsvJoining csv = new CsvJoining(dialect, session.settings());
        join(group, csv.alike(group.files()), csv::copy);
      }
      case JSON ->
          join(
              group,
              JsonJoining.alike(group.files()),
              (file, _, out) -> JsonJoining.copy(file, out));
    }
  }

  private void join(
      Compaction.Group group, Collection<List<InputFile>> sets, Compaction.TextCopier copier)
      throws IOException {
    for (List<InputFile> alike : sets) {
      if (alike.size() > 1) {
        group.join(
            alike,
            (file, first, out) -> {
              session.requireOpen();
              copier.copy(file, first, out);
            });
      }
    }
  }
}
