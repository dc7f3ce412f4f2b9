package dev.weir.formats.text;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileScan;
import dev.weir.formats.FileTable;
import dev.weir.formats.MorselReader;
import dev.weir.formats.Options;
import dev.weir.formats.files.InputFile;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Files whose lines are the rows of one column. */
public final class TextTable implements FileTable {
  private static final int USUAL_LINE_BYTES = 80;

  private final String name;
  private final List<InputFile> files;
  private final StructType schema;
  private final boolean whole;
  private final long rows;

  /** A schema can only give the column another name. */
  public TextTable(
      String name, List<InputFile> files, Map<String, String> given, @Nullable StructType columns) {
    this.name = name;
    this.files = files;
    whole = new Options("text", given, List.of("wholetext")).flag("wholetext").orElse(false);
    if (columns != null && !columns.memberTypes().equals(List.of(DataTypes.StringType))) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "Text has one column, which is a string.");
    }
    schema =
        new StructType()
            .add(columns == null ? "value" : columns.field(0).name(), DataTypes.StringType);
    rows = whole ? files.size() : (long) Math.ceil(LineMorsel.textBytes(files) / USUAL_LINE_BYTES);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<InputFile> inputs() {
    return files;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return TextWindow.BYTES;
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    boolean takesAll = whole;
    int count = columns.size();
    return new FileScan<>(
        files.stream()
            .filter(wanted)
            .flatMap(file ->
                LineMorsel.of(file, takesAll ? Long.MAX_VALUE : Sizes.MIB, LineMorsel::isUtf8)
                    .stream())
            .toList(),
        workspace -> new Lines(takesAll, count, workspace));
  }

  /** A line ends at a line feed, a carriage return, or both. */
  private static final class Lines implements MorselReader<LineMorsel> {
    private final boolean whole;
    private final Workspace workspace;
    private final TextWindow window;
    private final Vector values;
    private final Batch batch;
    private long at;

    Lines(boolean whole, int columnCount, Workspace workspace) {
      this.whole = whole;
      this.workspace = workspace;
      window = new TextWindow(workspace);
      values = new Vector(DataTypes.StringType, workspace);
      batch = new OneColumn(values, columnCount);
    }

    @Override
    public void start(LineMorsel morsel) {
      at = window.start(morsel);
    }

    @Override
    public boolean next() {
      at = window.topUp(at);
      long views = values.start(workspace.batchRows());
      int count = 0;
      for (long bytes = 0;
          count < workspace.batchRows() && bytes < Workspace.BATCH_STRING_BYTES; ) {
        long end = whole ? window.end() : window.find(at, '\n', '\r');
        boolean mayGoOn = end + 1 >= window.end() && !window.isLast();
        if (mayGoOn ? count > 0 : at == window.end()) {
          break;
        }
        if (mayGoOn) {
          at = window.refill(at);
          continue;
        }
        workspace.checkValueSize(end - at);
        Views.point(views + (long) count++ * Views.BYTES, at, (int) (end - at));
        bytes += end - at;
        at = Math.min(window.end(), end + (Raw.getShort(end) == ('\r' | '\n' << 8) ? 2 : 1));
      }
      values.truncate(count);
      return count > 0;
    }

    @Override
    public Batch batch() {
      return batch;
    }

    @Override
    public void close() {
      window.close();
    }
  }
}
