package dev.weir.planner.scope;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.SqlText;
import dev.weir.planner.syntax.Origin;
import java.util.List;

/**
 * A name by which a query can reach a column. Several fields may share one column.
 *
 * @param qualifier an alias, or a schema and a table, or nothing
 */
public record Field(
    String name, List<String> qualifier, ColumnRef column, Origin origin, Visibility visibility) {
  public enum Visibility {
    VISIBLE,
    /**
     * A union's column that repeats an earlier one of its first input. Their name means the
     * earlier, as in Spark.
     */
    REPEATED,
    /** One side's copy of a USING column, found only through that side. */
    QUALIFIED,
    /** Left out by the last projection, but still there for a filter or sort that follows it. */
    BEHIND
  }

  public Field {
    // Two names for one column are then unequal expressions, which grouping sets must tell apart.
    String shown = SqlText.shorten(name);
    column =
        shown.equals(column.name())
            ? column
            : new ColumnRef(column.index(), shown, column.type(), column.nullable());
  }

  public static Field of(String name, ColumnRef column) {
    return of(name, column, new Origin(null));
  }

  public static Field of(String name, ColumnRef column, Origin origin) {
    return new Field(name, List.of(), column, origin, Visibility.VISIBLE);
  }

  public boolean isVisible() {
    return visibility == Visibility.VISIBLE || visibility == Visibility.REPEATED;
  }

  public Field with(Visibility other) {
    return other == visibility ? this : new Field(name, qualifier, column, origin, other);
  }

  public Field with(ColumnRef other) {
    return new Field(name, qualifier, other, origin, visibility);
  }

  public String qualifiedName() {
    return qualifier.isEmpty() ? name : qualifier.getLast() + "." + name;
  }
}
