package dev.weir.session.commands;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.Destination;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.session.Arrangement;
import dev.weir.session.FileInserts;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.TableChanges;
import dev.weir.session.warehouse.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a DataFrame's writer does with a table's name.
 *
 * @param storage as CREATE TABLE would have it, with the writer's options
 */
public record TableWrites(
    Session session,
    TableName name,
    Relation rows,
    Statement.Storage storage,
    Map<String, String> properties) {
  /** The options that are about one write, and not about the table that it makes. */
  private static final Set<String> OF_ONE_WRITE =
      Set.of("mergeschema", "overwriteschema", "replacewhere", "partitionoverwritemode");

  /** Makes the table, unless the name is taken. */
  public void create(Statement.IfTaken ifTaken) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(storage.options());
    QueryTree query = new QueryTree.Analyzed(rows);
    String condition = options.get("replaceWhere");
    if (condition != null && !"delta".equals(format())) {
      throw name.error(
          ErrorCode.UNSUPPORTED,
          "`%s` would be of plain files, and the option `replaceWhere` needs a Delta table.");
    } else if (condition != null) {
      query =
          InsertedRows.requiring(
              query,
              Sql.expression(condition),
              "A new row does not meet the condition `replaceWhere`, so nothing was written.");
    }
    options.keySet().removeIf(option -> OF_ONE_WRITE.contains(QualifiedName.lower(option)));
    new TableCreation(
            session,
            new Statement.CreateTable(
                name,
                List.of(),
                List.of(),
                new Statement.Storage(
                    format(), storage.location(), options, storage.partitions(), storage.buckets()),
                properties,
                query,
                null,
                ifTaken))
        .run();
  }

  /** Returns the format that was asked for, or else that of the table that is there. */
  private String format() {
    return storage.format() != null
        ? storage.format()
        : Objects.requireNonNullElse(
            exists() ? new CatalogReports(session).storage(name).format() : null, "parquet");
  }

  public boolean exists() {
    FileTables tables = new FileTables(session);
    return session.catalog().exists(name)
        || tables
            .byPath(name)
            .filter(target ->
                target
                    .logged()
                    .flatMap(format ->
                        session.planning(() -> format.describe(target.path(), target.context())))
                    .isPresent())
            .isPresent();
  }

  /** Does as Spark's {@code saveAsTable}. */
  public void save(Destination.Mode mode) {
    FileTables.Target logged =
        new FileTables(session)
            .find(name)
            .filter(target ->
                target.logged().isPresent() && format().equals(target.logged().get().name()))
            .orElse(null);
    if (mode == Destination.Mode.ERROR || mode == Destination.Mode.IGNORE) {
      create(mode == Destination.Mode.ERROR ? Statement.IfTaken.FAIL : Statement.IfTaken.SKIP);
    } else if (logged != null) {
      requireSamePlace(logged);
      new FileInserts(session, logged)
          .write(
              rows,
              FileInserts.arrangement(session, rows, storage.partitions(), storage.buckets()),
              mode,
              storage.options());
    } else if (mode == Destination.Mode.OVERWRITE) {
      create(Statement.IfTaken.REPLACE);
    } else if (exists() || !created()) {
      requireAlike();
      insert(true, false, null);
    }
  }

  /** Makes the table, or returns false if another writer was first. */
  private boolean created() {
    try {
      create(Statement.IfTaken.FAIL);
      return true;
    } catch (WeirException e) {
      if (e.code() != ErrorCode.INVALID_QUERY || !exists()) {
        throw e;
      }
      return false;
    }
  }

  private void requireSamePlace(FileTables.Target target) {
    if (storage.location() != null
        && !session
            .pathInSql(storage.location())
            .toAbsolutePath()
            .normalize()
            .equals(target.path().toAbsolutePath().normalize())) {
      throw name.error(
          ErrorCode.INVALID_ARGUMENT, "`%s` has another location than the option `path`.");
    }
  }

  private void requireAlike() {
    new FileTables(session)
        .find(name)
        .ifPresent(target -> {
          requireSamePlace(target);
          Statement.Storage own = new CatalogReports(session).storage(name);
          if (!format().equals(own.format())
              || (storage.buckets() != null && !storage.buckets().equals(own.buckets()))
              || !(storage.partitions().isEmpty()
                  || storage
                      .partitions()
                      .toString()
                      .equalsIgnoreCase(own.partitions().toString()))) {
            throw name.error(
                ErrorCode.INVALID_ARGUMENT,
                "`%s` has another format, partitioning or buckets than the writer. Leave those out to take the table's.");
          }
        });
  }

  /** Adds the rows to a table by their columns' names. */
  public void append() {
    FileTables.Target logged =
        new FileTables(session)
            .find(name)
            .filter(target -> target.logged().isPresent() && exists())
            .orElse(null);
    if (logged == null) {
      insert(true, false, null);
    } else {
      new FileInserts(session, logged)
          .write(rows, Arrangement.NONE, Destination.Mode.APPEND, storage.options());
    }
  }

  /**
   * Does as INSERT.
   *
   * @param replaced the condition of the rows that an overwrite removes, if not all or those of
   *     partitions
   */
  public void insert(boolean byName, boolean overwrite, @Nullable Term replaced) {
    var _ =
        new TableChanges(session)
            .execute(
                new Statement.Insert(
                    name,
                    List.of(),
                    null,
                    byName,
                    new QueryTree.Analyzed(rows),
                    overwrite,
                    replaced,
                    storage.options()));
  }
}
