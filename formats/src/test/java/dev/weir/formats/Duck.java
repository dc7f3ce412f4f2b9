package dev.weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** DuckDB, as a writer of files and an oracle for what they hold. */
public final class Duck implements AutoCloseable {
  private final Connection connection;

  public Duck() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("threads", "1");
    connection = DriverManager.getConnection("jdbc:duckdb:", settings);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
    }
  }

  public Path copy(String query, Path file, String options) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + file + "' (" + options + ")");
    }
    return file;
  }

  /** Returns these columns of a relation, as {@link Scans#rows} gives them. */
  public List<List<Object>> rows(String relation, StructType schema) throws SQLException {
    String columns = schema.fields().stream().map(Duck::select).collect(Collectors.joining(", "));
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT " + columns + " FROM " + relation)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (StructField field : schema.fields()) {
          Object value = result.getObject(row.size() + 1);
          row.add(convert(value, field.dataType()));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static String select(StructField field) {
    return select('"' + field.name() + '"', field.dataType());
  }

  private static String select(String column, DataType type) {
    String each = "e" + column.length();
    return switch (type.kind()) {
      case ARRAY ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(column, each, select(each, ((ArrayType) type).elementType()));
      case MAP ->
          "list_transform(map_entries(%s), lambda %s: row(%s, %s))"
              .formatted(
                  column,
                  each,
                  select(each + ".key", ((MapType) type).keyType()),
                  select(each + ".value", ((MapType) type).valueType()));
      case STRUCT ->
          ((StructType) type)
              .fields().stream()
                  .map(
                      field -> select("(" + column + ")['" + field.name() + "']", field.dataType()))
                  .collect(Collectors.joining(", ", "if(" + column + " IS NULL, NULL, row(", "))"));
      case VOID -> "NULL";
      case BINARY -> "lower(hex(" + column + "))";
      case DATE -> column + "::DATE - DATE '1970-01-01'";
      case TIMESTAMP, TIMESTAMP_NTZ -> "epoch_us(" + column + "::TIMESTAMP)";
      case STRING -> column + "::VARCHAR";
      default -> column + "::" + type;
    };
  }

  private static Object convert(Object value, DataType type) throws SQLException {
    if (value == null) {
      return null;
    }
    List<Object> members = new ArrayList<>();
    if (type instanceof StructType struct) {
      for (Object field : ((Struct) value).getAttributes()) {
        members.add(convert(field, struct.field(members.size()).dataType()));
      }
    } else if (type instanceof ArrayType array) {
      for (Object element : (Object[]) ((Array) value).getArray()) {
        members.add(convert(element, array.elementType()));
      }
    } else if (type instanceof MapType map) {
      for (Object pair : (Object[]) ((Array) value).getArray()) {
        members.add(convert(((Struct) pair).getAttributes()[0], map.keyType()));
        members.add(convert(((Struct) pair).getAttributes()[1], map.valueType()));
      }
    }
    return switch (type.kind()) {
      case ARRAY, MAP, STRUCT -> members;
      case DATE -> LocalDate.ofEpochDay((Long) value);
      case TIMESTAMP -> Values.instant((Long) value);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(Values.instant((Long) value), ZoneOffset.UTC);
      default -> value;
    };
  }

  /** Compares a row at a time, so that a failure shows the row and not the table. */
  public static void assertSame(List<List<Object>> actual, List<List<Object>> expected) {
    assertThat(actual.size()).as("rows").isEqualTo(expected.size());
    for (int row = 0; row < actual.size(); row++) {
      if (!actual.get(row).equals(expected.get(row))) {
        assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
      }
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
