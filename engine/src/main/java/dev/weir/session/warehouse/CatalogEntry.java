package dev.weir.session.warehouse;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.time.Zone;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the catalog knows of a schema, a table of files, a view or a function. Immutable. */
public sealed interface CatalogEntry {
  /** Returns the schema's name, or else the {@link QualifiedName#key}. */
  String key();

  Map<String, String> properties();

  /** A schema, with the folder of its managed tables if that is not in the warehouse. */
  record Schema(String key, @Nullable String location, Map<String, String> properties)
      implements CatalogEntry {
    public static final Schema DEFAULT = new Schema(TableName.DEFAULT_SCHEMA, null, Map.of());
  }

  /**
   * A function in SQL, as the statement that made it.
   *
   * @param context the schema that it was made in, or null if an earlier release did not store it
   */
  record Routine(String name, String text, Zone zone, @Nullable String context)
      implements CatalogEntry {
    static Routine of(SqlFunction function) {
      return new Routine(function.name(), function.text(), function.zone(), function.context());
    }

    /** Returns a key that no schema or table has. */
    static String key(String name) {
      return name + "()";
    }

    @Override
    public String key() {
      return key(name);
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }

    SqlFunction parse() {
      if (!(Sql.script(text).getFirst() instanceof Statement.CreateFunction create)) {
        throw new WeirException(
            ErrorCode.MALFORMED_FILE, "The function `" + name + "` has no definition.");
      }
      return create.function().in(zone, context);
    }
  }

  /** A table or a view. */
  sealed interface Member extends CatalogEntry {
    QualifiedName name();

    Member with(QualifiedName name, Map<String, String> properties);

    @Override
    default String key() {
      return name().key();
    }
  }

  /**
   * A table of files.
   *
   * @param storage always with a format, and with a location only if the table is external
   * @param folder for a managed table, the name of its folder in that of its schema. No other table
   *     has had it
   * @param columns none if the table's own log has them, as it then has the partitioning too
   * @param dropped the files of an external table's dropped partitions, by their names in its
   *     folder
   */
  record Table(
      QualifiedName name,
      Statement.Storage storage,
      @Nullable String folder,
      List<Statement.Column> columns,
      Set<String> dropped,
      Map<String, String> properties)
      implements Member {
    /** Returns a name for the folder of a new managed table. */
    public static String newFolder(QualifiedName name) {
      return name.name() + "-" + UUID.randomUUID();
    }

    public static boolean isFolder(String name) {
      return name.matches("\\w{1,128}-[-0-9a-f]{36}");
    }

    public boolean isManaged() {
      return folder != null;
    }

    public String format() {
      return requireNonNull(storage.format());
    }

    @Override
    public Table with(QualifiedName other, Map<String, String> changed) {
      return new Table(other, storage, folder, columns, dropped, changed);
    }

    public Table with(List<Statement.Column> changed, Set<String> hidden) {
      return new Table(name, storage, folder, changed, hidden, properties);
    }
  }

  /**
   * A view.
   *
   * @param context the schema of the names in its text that have none
   * @param zone that of the session that made it, in which it computes
   * @param sources the query's name for each of its columns, so that it does not gain those that a
   *     table does
   */
  record View(
      QualifiedName name,
      String text,
      String context,
      Zone zone,
      List<String> sources,
      List<Statement.ViewColumn> columns,
      Map<String, String> properties)
      implements Member {
    @Override
    public View with(QualifiedName other, Map<String, String> changed) {
      return new View(other, text, context, zone, sources, columns, changed);
    }

    /** Returns its query, with the columns that it had when the view was made. */
    public QueryTree query() {
      if (!(Sql.script(text).getFirst() instanceof Statement.Rows rows)) {
        throw new WeirException(ErrorCode.MALFORMED_FILE, "The view `" + name + "` has no query.");
      }
      QueryTree query = rows.query();
      if (sources.stream().map(QualifiedName::lower).distinct().count() == sources.size()) {
        query =
            new QueryTree.Select(
                new QueryTree.Aliased(query, null, null, Position.NONE),
                sources.stream()
                    .<Term>map(source -> new Term.Name(List.of(source), Position.NONE))
                    .toList(),
                null);
      }
      return new QueryTree.Aliased(
          query, null, columns.stream().map(Statement.ViewColumn::name).toList(), Position.NONE);
    }

    /** Returns the columns of its query with its own comments. */
    public List<Statement.Column> declared(List<Statement.Column> given) {
      return IntStream.range(0, given.size())
          .mapToObj(at ->
              new Statement.Column(
                  given.get(at).field(),
                  given.get(at).length(),
                  given.get(at).padded(),
                  columns.get(at).comment() == null
                      ? given.get(at).comment()
                      : columns.get(at).comment()))
          .toList();
    }
  }
}
