package dev.weir.session;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.table.Table;
import dev.weir.formats.InputFile;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.runtime.Spool;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A session's reading of files. */
public record FileAccess(Session session) {
  private static final String STREAM = "the stream";

  /** Opens files, and gives their columns the types of a schema if there is one. */
  public QueryTree read(
      FileFormat format,
      List<Path> paths,
      Map<String, String> options,
      @Nullable StructType schema) {
    return typed(format.open(paths, options, schema, session.openContext()), schema);
  }

  /** Opens a caller's bytes as one file. */
  public QueryTree read(
      FileFormat format,
      InputFile bytes,
      Map<String, String> options,
      @Nullable StructType schema) {
    return typed(
        format.open(
            bytes.path().toString(), List.of(bytes), options, schema, session.openContext()),
        schema);
  }

  /** Reads a stream to its end, and returns what some work makes of its bytes, which then go. */
  public <T> T withBytes(InputStream in, Function<InputFile, T> work) {
    session.requireOpen();
    try (Spool spool = session.engine().newSpool(STREAM)) {
      byte[] block = new byte[Spool.BLOCK_BYTES];
      for (int size; (size = in.readNBytes(block, 0, block.length)) > 0; ) {
        session.requireOpen();
        spool.append(block, size);
      }
      return work.apply(InputFile.of(STREAM, spool.size(), spool::read));
    } catch (IOException e) {
      throw InputFile.failure(Path.of(STREAM), e);
    }
  }

  private static QueryTree typed(Table table, @Nullable StructType schema) {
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
}
