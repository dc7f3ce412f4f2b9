package dev.weir.session.files;

import dev.weir.expressions.Expression;
import dev.weir.formats.files.InputFile;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSource;
import java.nio.file.Path;
import java.util.List;

/** Paths that held no files when they were read. An overwrite must know that they were. */
public record EmptyFolders(List<Path> paths, StructType schema) implements Table {
  public static Table of(List<Path> paths, StructType schema) {
    return new EmptyFolders(
        List.copyOf(paths),
        new StructType(schema.fields().stream().map(StructField::asNullable).toList()));
  }

  @Override
  public String name() {
    return InputFile.describe("empty", paths);
  }

  @Override
  public long estimatedRows() {
    return 0;
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return new LiteralTable(name(), schema, List.of()).scan(columns, filters);
  }
}
