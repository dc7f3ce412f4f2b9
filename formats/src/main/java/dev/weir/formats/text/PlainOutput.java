package dev.weir.formats.text;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Options;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.List;

/** One column of strings, each as a line. A null is an empty line. */
public final class PlainOutput extends TextOutput {
  public static final List<String> OPTIONS = List.of("compression");

  public PlainOutput(StructType schema, Options options) {
    super(schema, ".txt", options);
    if (!schema.memberTypes().equals(List.of(DataTypes.StringType))) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "Text has one column, which is a string, but the rows are " + schema + ".");
    }
  }

  @Override
  LineWriter newWriter(Workspace workspace) {
    return (columns, row, out) ->
        out.add(
            Views.data(columns.getFirst().value(row)), Views.length(columns.getFirst().value(row)));
  }
}
