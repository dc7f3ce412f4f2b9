package dev.weir.formats;

import dev.weir.expressions.Expression;
import dev.weir.formats.files.InputFile;
import dev.weir.tables.ReadFromFiles;
import dev.weir.tables.Splits;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;
import java.util.function.Predicate;

/** A table of files, any of which a scan can leave unopened. */
public interface FileTable extends Table, ReadFromFiles {
  FileScan<?> scan(List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted);

  /** Returns every file that it was opened on. */
  List<InputFile> inputs();

  @Override
  default Extent extent() {
    List<InputFile> inputs = inputs();
    return new Extent(inputs.size(), inputs.stream().mapToLong(InputFile::size).sum());
  }

  @Override
  default BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return scan(columns, filters, _ -> true);
  }

  @Override
  default boolean canSplit() {
    return inputs().stream().allMatch(file -> file.contents() == null);
  }

  @Override
  default Splits split(List<Integer> columns, List<Expression> filters, int wanted) {
    return scan(columns, filters, _ -> true).split(this, wanted, _ -> 0);
  }

  @Override
  default FileTable withMetadata() {
    return new MetadataTable(this);
  }

  @Override
  default FileTable narrowed(int column, DataType type) {
    return this;
  }
}
