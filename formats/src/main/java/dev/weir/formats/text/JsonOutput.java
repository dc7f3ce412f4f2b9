package dev.weir.formats.text;

import dev.weir.formats.Options;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import java.util.List;

/** JSON Lines: an object for each row, with every column. */
public final class JsonOutput extends TextOutput {
  public static final List<String> OPTIONS =
      List.of(
          "compression",
          "dateFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "timeZone",
          "ignoreNullFields");

  private final JsonWriter.Style style;

  public JsonOutput(StructType schema, Options options) {
    super(schema, ".json", options);
    style = JsonWriter.Style.of(options, false);
  }

  @Override
  LineWriter newWriter(Workspace workspace) {
    JsonWriter json = new JsonWriter(style, workspace);
    return (columns, row, out) -> json.addObject(schema, columns, row, out);
  }
}
