package dev.weir.session.warehouse;

import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Statement;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes tables and views as SQL that reads back as the same. */
public final class Definitions {
  private Definitions() {}

  /** Returns a type, whatever its fields are called. */
  public static String type(DataType type) {
    if (type instanceof StructType struct) {
      return struct.fields().stream()
          .map(field -> quoted(field.name()) + " " + type(field.dataType()))
          .collect(Collectors.joining(", ", "struct<", ">"));
    }
    return type.kind().isNested()
        ? type.memberTypes().stream()
            .map(Definitions::type)
            .collect(
                Collectors.joining(", ", type.kind().name().toLowerCase(Locale.ROOT) + "<", ">"))
        : type.simpleString();
  }

  static String type(Statement.Column column) {
    return column.length() > 0 ? column.type() : type(column.field().dataType());
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static String name(String name) {
    return Sql.isPlainName(name) ? name : quoted(name);
  }

  private static String name(QualifiedName name) {
    return name(name.schema()) + "." + name(name.name());
  }

  private static String names(List<String> names) {
    return names.stream().map(Definitions::name).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String text(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static String comment(String before, @Nullable String comment) {
    return comment == null ? "" : before + "COMMENT " + text(comment);
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(",\n  ", "(\n  ", ")"));
  }

  private static String pairs(String clause, Map<String, String> pairs) {
    return pairs.isEmpty()
        ? ""
        : "\n"
            + clause
            + " "
            + list(
                new TreeMap<>(pairs)
                    .entrySet().stream()
                        .map(pair -> text(pair.getKey()) + " = " + text(pair.getValue())));
  }

  /** Returns the properties but for the comment. */
  public static Map<String, String> withoutComment(Map<String, String> properties) {
    Map<String, String> others = new TreeMap<>(properties);
    others.remove(CatalogCommand.COMMENT);
    return others;
  }

  /** Takes the columns of a primary key, or none. */
  public static String table(
      QualifiedName name,
      List<Statement.Column> columns,
      List<String> key,
      Statement.Storage storage,
      Map<String, String> properties) {
    Statement.Bucketing buckets = storage.buckets();
    return "CREATE TABLE "
        + name(name)
        + " "
        + list(
            Stream.concat(
                columns.stream().map(Definitions::column),
                key.isEmpty() ? Stream.empty() : Stream.of("PRIMARY KEY " + names(key))))
        + (storage.format() == null ? "" : "\nUSING " + storage.format())
        + pairs("OPTIONS", storage.options())
        + (storage.partitions().isEmpty() ? "" : "\nPARTITIONED BY " + names(storage.partitions()))
        + (buckets == null
            ? ""
            : "\nCLUSTERED BY "
                + names(buckets.keys())
                + (buckets.order().isEmpty() ? "" : "\nSORTED BY " + names(buckets.order()))
                + "\nINTO "
                + buckets.count()
                + " BUCKETS")
        + comment("\n", properties.get(CatalogCommand.COMMENT))
        + (storage.location() == null ? "" : "\nLOCATION " + text(storage.location()))
        + pairs("TBLPROPERTIES", withoutComment(properties))
        + "\n";
  }

  private static String column(Statement.Column column) {
    return name(column.field().name())
        + " "
        + (column.field().dataType().kind().isNested()
            ? type(column)
            : column.type().toUpperCase(Locale.ROOT))
        + (column.field().nullable() ? "" : " NOT NULL")
        + comment(" ", column.comment());
  }

  public static String view(CatalogEntry.View view) {
    return "CREATE VIEW "
        + name(view.name())
        + " "
        + list(
            view.columns().stream()
                .map(column -> name(column.name()) + comment(" ", column.comment())))
        + comment("\n", view.properties().get(CatalogCommand.COMMENT))
        + pairs("TBLPROPERTIES", withoutComment(view.properties()))
        + "\nAS "
        + view.text()
        + "\n";
  }
}
