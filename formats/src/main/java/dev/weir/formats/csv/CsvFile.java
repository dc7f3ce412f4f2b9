package dev.weir.formats.csv;

import dev.weir.formats.InputFile;
import java.io.Serializable;
import java.util.List;

/**
 * One file of a table.
 *
 * @param columns for each field of a record, its column in the table, or -1 if it must be empty
 * @param end where its rows end
 */
record CsvFile(InputFile input, Encoded encoded, Layout layout, List<Integer> columns, long end)
    implements Serializable {
  CsvFile withColumns(Layout shared, List<Integer> others) {
    return new CsvFile(input, encoded, shared, others, end);
  }

  /**
   * Returns whether the file shows that a spreadsheet or a person made it, who use empty rows as
   * gaps. Programs write a row of nulls in the same way, but leave none of these signs.
   */
  boolean isSheet() {
    return encoded.fromExcel()
        || layout.recordsBefore() > (layout.dialect().options().header ? 1 : 0);
  }
}
