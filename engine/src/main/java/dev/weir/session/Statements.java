package dev.weir.session;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries out SQL statements. A query is only analysed; anything else takes effect at once.
 *
 * @param names carries out those about the catalog's names, and returns their rows if they have any
 */
public record Statements(Session session, Function<Statement.OnNames, Optional<Table>> names) {
  private static final Set<String> HOST_PATHS =
      Set.of(
          Settings.S3_ENDPOINT.key(),
          Settings.WAREHOUSE.key(),
          Settings.SPILL_DIR.key(),
          Settings.EVENT_LOG.key());

  /** A script, and its rows if it is a single query. */
  private record Parsed(List<Statement> script, @Nullable Relation rows) {}

  /**
   * Parses a script, and gives each statement's rows to a consumer before going on to the next. A
   * single query is parsed and analysed within one timeout.
   */
  public void run(String text, Parameters parameters, Consumer<Relation> consumer) {
    Parsed parsed =
        session.planning(() -> {
          List<Statement> script = session.parse(text, parameters);
          return new Parsed(
              script,
              script.size() == 1 && script.getFirst() instanceof Statement.Rows rows
                  ? execute(rows)
                  : null);
        });
    if (parsed.rows() != null) {
      consumer.accept(parsed.rows());
    } else {
      parsed.script().forEach(statement -> consumer.accept(execute(statement)));
    }
  }

  /** Returns the statement's rows. Most commands have none, and no columns. */
  public Relation execute(Statement statement) {
    SessionCatalog catalog = session.catalog();
    switch (statement) {
      case Statement.Rows rows -> {
        return session.analyze(rows, catalog);
      }
      case Statement.Explain explain -> {
        return strings(List.of("plan"), List.of(Collections.singletonList(explain(explain))));
      }

      case Statement.Setting setting -> {
        return setting(setting);
      }
      case Statement.OnNames named -> {
        Optional<Table> reply = names.apply(named);
        if (reply.isPresent()) {
          return session.analyze(new QueryTree.Stored(reply.get()), catalog);
        }
      }
      case Statement.Describe describe -> {
        return rows(
            "col_name STRING, data_type STRING, comment STRING",
            session.analyze(describe.query()).declarations().stream()
                .map(column ->
                    new @Nullable Object[] {column.field().name(), column.type(), column.comment()})
                .toList());
      }
      case Statement.Reset reset ->
          session.reset(reset.key() == null ? null : Settings.keyInScript(reset.key()));
      case Statement.CreateIndex index -> new TableDefinitions(session).createIndex(index);
      case Statement.DropIndex index -> new TableDefinitions(session).dropIndex(index);
      case Statement.Change change -> new TableChanges(session).execute(change);
      case Statement.ExplainChange explain -> {
        Relation rows = new TableChanges(session).actions(explain.change(), catalog);
        return strings(
            List.of("plan"),
            List.of(List.of(session.queries().explain(rows, Statement.Detail.SIMPLE))));
      }
      case Statement.CreateFileView view ->
          catalog.create(
              view.name(),
              new FileAccess(session).read(view.files(), view.schema()),
              view.replace(),
              view.position());
      case Statement.InsertDirectory insert -> new FileWrites(session).overwrite(insert);
      case Statement.CacheTable cache -> cache(cache);
      case Statement.UncacheTable uncache -> {
        if (catalog.isView(uncache.name())) {
          var _ = catalog.uncache(uncache.name().last());
        } else if (!catalog.exists(uncache.name()) && !uncache.ifExists()) {
          throw catalog.unknown(uncache.name());
        }
      }
    }
    // This asks nothing of the session, which may have been closed while a write committed.
    return session.analyze(
        new QueryTree.Stored(LiteralTable.reply(new StructType(), List.of())), catalog);
  }

  private String explain(Statement.Explain explain) {
    return session.queries().explain(execute(explain.rows()), explain.detail());
  }

  private void cache(Statement.CacheTable statement) {
    SessionCatalog catalog = session.catalog();
    QueryTree query = statement.query();
    TableName name = statement.name();
    if (query != null && name.isQualified()) {
      throw name.error(
          ErrorCode.INVALID_QUERY, "A temporary view has no schema, so it cannot be `%s`.");
    } else if (query != null) {
      catalog.create(name.last(), query, false, name.position());
    } else if (!catalog.isView(name)) {
      if (!catalog.exists(name)) {
        throw catalog.unknown(name);
      }
      return;
    }
    CacheEntry cache =
        Limits.withinStack(() -> Optional.ofNullable(catalog.cache(name.last())))
            .orElseThrow(() -> catalog.unknown(name));
    cache.enable();
    try {
      if (!statement.lazy()) {
        cache.fillIfWanted();
      }
    } catch (WeirException e) {
      cache.disable();
      if (query != null) {
        catalog.drop(name.last());
      }
      throw e;
    }
  }

  private Relation setting(Statement.Setting setting) {
    String key = setting.key() == null ? null : Settings.keyInScript(setting.key());
    String value = setting.value();
    List<String> keys =
        setting
            .position()
            .locate(() -> {
              if (key != null && value != null) {
                session.set(key, value);
              }
              return key == null
                  ? Settings.keys()
                  : List.of(Settings.isOther(key) ? key : Settings.named(key).key());
            });
    Settings settings = session.settings();
    return strings(
        List.of("key", "value"),
        keys.stream().map(name -> List.of(name, shown(settings, name))).toList());
  }

  /** Returns what {@code ${name}} stands for: a variable, or else a setting. */
  static Optional<String> variable(Settings settings, String name) {
    String key = Settings.keyInScript(name);
    return settings
        .text(Settings.VARIABLE + name)
        .or(() -> {
          if (Settings.isOther(key)) {
            return settings.text(key);
          }
          if (!key.startsWith("spark.") && !Settings.keys().contains(key)) {
            return Optional.empty();
          }
          String own = Settings.named(key).key();
          return settings.text(own).map(_ -> shown(settings, own));
        });
  }

  /** A tenant is told of no folder but its own. */
  private static String shown(Settings settings, String key) {
    boolean hidden = settings.get(Settings.READ_ONLY) && HOST_PATHS.contains(key);
    return hidden ? Settings.HIDDEN : settings.text(key).orElse("<undefined>");
  }

  private Relation strings(List<String> columns, List<List<String>> rows) {
    StructType schema =
        new StructType(
            columns.stream()
                .map(name -> new StructField(name, DataTypes.StringType, false))
                .toList());
    List<@Nullable Object[]> values = new ArrayList<>();
    rows.forEach(row -> values.add(row.toArray()));
    return session.analyze(new QueryTree.Stored(LiteralTable.reply(schema, values)));
  }

  private Relation rows(String schema, List<@Nullable Object[]> rows) {
    return session.analyze(new QueryTree.Stored(LiteralTable.reply(Sql.schema(schema), rows)));
  }
}
