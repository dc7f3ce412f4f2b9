package dev.weir.session.warehouse;

import dev.weir.errors.ErrorCode;
import dev.weir.planner.syntax.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A table's or view's schema, in lower case, and its own name. */
public record QualifiedName(String schema, String name) {
  /** These can be part of a folder's name on any system, and lead nowhere else. */
  private static final Pattern STORABLE = Pattern.compile("\\w{1,128}");

  /**
   * Returns what a name means where some schema is the current one, unless it has too many parts.
   */
  public static Optional<QualifiedName> of(List<String> parts, String current) {
    return parts.size() == 1
        ? Optional.of(new QualifiedName(current, parts.getFirst()))
        : schema(parts.subList(0, parts.size() - 1))
            .map(schema -> new QualifiedName(schema, parts.getLast()));
  }

  /** Returns the schema that a name stands for, unless that is of another catalog. */
  public static Optional<String> schema(List<String> parts) {
    return parts.size() == 1
            || (parts.size() == 2 && parts.getFirst().equalsIgnoreCase(TableName.CATALOG))
        ? Optional.of(lower(parts.getLast()))
        : Optional.empty();
  }

  public static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static boolean isStorable(String name) {
    return STORABLE.matcher(name).matches();
  }

  /** Returns the last part of a name as the catalog keeps it, or refuses it. */
  public static String storable(TableName name) {
    if (!isStorable(name.last())) {
      throw name.error(
          ErrorCode.INVALID_ARGUMENT,
          "`%s` cannot be in the catalog, whose names have up to 128 ASCII letters, digits and underscores.");
    }
    return lower(name.last());
  }

  public boolean isInDefault() {
    return schema.equals(TableName.DEFAULT_SCHEMA);
  }

  /** Returns its key among the catalog's entries. */
  public String key() {
    return schema + "." + lower(name);
  }

  /** Returns what the engine calls a table in memory of this name. */
  public String inMemory() {
    return isInDefault() ? name : toString();
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
