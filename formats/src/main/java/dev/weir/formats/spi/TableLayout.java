package dev.weir.formats.spi;

import dev.weir.types.StructField;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a table of a {@link LoggedFormat} declares.
 *
 * @param partitions the names of the columns that choose a row's folder
 */
public record TableLayout(
    List<Column> columns, List<String> partitions, Map<String, String> properties) {
  /**
   * A column.
   *
   * @param length the n of VARCHAR(n) or CHAR(n), or 0
   * @param padded whether it is a CHAR(n)
   */
  public record Column(StructField field, int length, boolean padded, @Nullable String comment) {}

  /** What knows the layout of the version of a table that it reads. */
  public interface Source {
    TableLayout declaration();
  }
}
