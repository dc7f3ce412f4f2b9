package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.spi.LoggedFormat;
import dev.weir.formats.spi.TableLayout;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.changes.NewValues;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.session.files.FileFormat;
import dev.weir.tables.LiteralTable;
import dev.weir.types.DataType;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds rows to a table of files, or replaces those of some of its partitions. */
public record FileInserts(Session session, FileTables.Target target) {
  private FileTables tables() {
    return new FileTables(session);
  }

  /** Carries out INSERT or TRUNCATE, and returns how many rows it wrote. */
  public long insert(Statement.Insert written) {
    if (target.entry() == null && target.logged().isEmpty()) {
      throw written
          .table()
          .error(
              ErrorCode.UNSUPPORTED,
              "Plain files are written by INSERT OVERWRITE DIRECTORY, or through a table that has them as its LOCATION.");
    } else if (written.query() == null
        && target.logged().isEmpty()
        && !requireNonNull(target.entry()).isManaged()) {
      throw written
          .table()
          .error(
              ErrorCode.INVALID_QUERY, "`%s` is external, so TRUNCATE must not delete its files.");
    }
    return tables()
        .writing(
            target,
            () -> {
              TableLayout layout = tables().layout(target);
              List<Statement.Column> columns = FileTables.columns(layout);
              Map<String, Literal> fixed =
                  values(layout, written.partition(), written.query() != null);
              Statement.Insert insert =
                  written.query() != null
                      ? written
                      : written.withQuery(
                          none(
                              columns.stream()
                                  .filter(column -> !fixed.containsKey(column.field().name()))
                                  .toList()),
                          false);
              InsertedRows rows =
                  new InsertedRows(
                      insert,
                      columns,
                      () -> session.analyze(requireNonNull(insert.query())).schema());
              Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
              options.putAll(insert.options());
              if (written.query() == null
                  || insert.replaced() != null
                  || (!fixed.isEmpty() && fixed.size() == layout.partitions().size())) {
                options.put(FileTables.OVERWRITE_MODE, "static");
              }
              WriteRequest request =
                  tables()
                      .request(
                          target,
                          insert.overwrite() ? Destination.Mode.OVERWRITE : Destination.Mode.APPEND,
                          options,
                          true);
              boolean replacesFixed =
                  insert.overwrite()
                      && "static"
                          .equalsIgnoreCase(request.options().get(FileTables.OVERWRITE_MODE));
              Map<String, Literal> replaced = replacesFixed ? fixed : Map.of();
              if (insert.replaced() == null && target.logged().isEmpty()) {
                return plain(
                    InsertedRows.checked(rows.cast(), columns), replaced, request, insert.table());
              }
              LoggedFormat format = target.requireLog(insert.table(), "REPLACE WHERE");
              Relation named = session.analyze(rows.named());
              List<Term> conditions =
                  Plans.joined(equalities(replaced), Stream.ofNullable(insert.replaced()).toList());
              return conditions.isEmpty()
                  ? new FileWrites(session).write(named, Arrangement.NONE, target.format(), request)
                  : new Rewrites(session, format, request)
                      .replaceWhere(named, Arrangement.NONE, all(conditions));
            });
  }

  /**
   * Writes rows as a DataFrame's writer does to a path, by which a table with a log can gain
   * columns.
   */
  public void write(
      Relation rows, Arrangement arrangement, Destination.Mode mode, Map<String, String> options) {
    var _ =
        tables()
            .writing(
                target,
                () ->
                    new FileWrites(session)
                        .write(
                            rows,
                            arrangement,
                            target.format(),
                            tables().request(target, mode, options, false)));
  }

  /** Gives a new table its columns and its first rows, if it has a query. */
  public void define(TableLayout layout, @Nullable Relation query, Destination.Mode mode) {
    List<Statement.Column> columns = FileTables.columns(layout);
    WriteRequest request =
        tables().request(target, mode, Map.of(FileTables.OVERWRITE_MODE, "static"), false);
    LoggedFormat logged = target.logged().orElse(null);
    var _ =
        tables()
            .writing(
                target,
                () -> {
                  if (logged != null) {
                    logged.define(
                        request,
                        layout,
                        new ArrangedRows(
                            session,
                            query == null ? session.analyze(none(columns)) : query,
                            Arrangement.NONE));
                  } else if (query != null) {
                    var _ =
                        plain(
                            new QueryTree.Analyzed(query),
                            Map.of(),
                            request,
                            TableName.of(target.name()));
                  } else if (requireNonNull(target.entry()).isManaged()) {
                    // It would be of no use with columns or options that its format cannot write.
                    FileFormat format = target.format().own();
                    var _ =
                        format.output(
                            FileTables.schema(
                                columns.subList(0, columns.size() - layout.partitions().size())),
                            format.outputOptions(request.options(), WriteOptions.NAMES));
                  }
                  return this;
                });
  }

  /** Returns a query of some columns and no rows. */
  public static QueryTree none(List<Statement.Column> columns) {
    return new QueryTree.Stored(new LiteralTable("no rows", FileTables.schema(columns), List.of()));
  }

  /**
   * Returns the values that PARTITION gives, by the table's names for their columns.
   *
   * @param mayLackValues whether a column may be named with none
   */
  public Map<String, Literal> values(
      TableLayout layout, List<CatalogCommand.PartitionValue> given, boolean mayLackValues) {
    Map<String, Literal> values = new LinkedHashMap<>();
    List<Statement.Column> columns = FileTables.columns(layout);
    for (CatalogCommand.PartitionValue key : given) {
      Position position = key.column().position();
      InsertedRows.requireDistinct(
          given.stream().map(each -> each.column().last()).toList(), position);
      String name =
          layout.partitions().stream()
              .filter(key.column().last()::equalsIgnoreCase)
              .findFirst()
              .orElseThrow(() ->
                  position.error(
                      ErrorCode.UNKNOWN_COLUMN,
                      "`%s` is not a partition column of `%s`.%s"
                          .formatted(
                              key.column().last(),
                              target.name(),
                              NearMatch.suggest(key.column().last(), layout.partitions()))));
      if (key.value() != null) {
        Statement.Column column = columns.get(FileTables.schema(columns).fieldIndex(name));
        DataType type = column.field().dataType();
        Term value = NewValues.fitted(new Term.Cast(key.value(), type, false, position), column);
        values.put(
            name,
            new Literal(
                session
                    .queries()
                    .collect(
                        session.analyze(
                            new QueryTree.Select(new QueryTree.OneRow(), List.of(value), null)))
                    .getFirst()[0],
                type));
      } else if (!mayLackValues) {
        throw position.error(ErrorCode.INVALID_QUERY, "`" + name + "` needs a value here.");
      }
    }
    return values;
  }

  /** Returns the conditions that the rows of some partitions meet. */
  public static List<Term> equalities(Map<String, Literal> values) {
    return values.entrySet().stream()
        .<Term>map(key ->
            new Term.Apply(
                "<=>",
                List.of(
                    new Term.Name(List.of(key.getKey()), Position.NONE),
                    new Term.Constant(key.getValue(), Position.NONE)),
                Position.NONE))
        .toList();
  }

  public static Term all(List<Term> conditions) {
    return conditions.stream()
        .reduce((left, right) -> new Term.Apply("and", List.of(left, right), Position.NONE))
        .orElse(new Term.Constant(Literal.TRUE, Position.NONE));
  }

  /**
   * Returns the folder of some partitions, whose values are those of the first of the table's keys.
   */
  public Path folder(Map<String, Literal> values, TableName written) {
    List<String> keys = requireNonNull(target.entry()).storage().partitions();
    Path folder = target.path();
    for (String key : keys.subList(0, values.size())) {
      Literal value = values.get(key);
      if (value == null) {
        throw written.error(
            ErrorCode.INVALID_QUERY,
            "`%s` has no one folder for those values, since `"
                + key
                + "` comes before them and has none. Give it one, or SET partition.overwrite = dynamic.");
      }
      folder =
          folder.resolve(PartitionNames.folder(key, value.type(), value.value(), session.zone()));
    }
    return folder;
  }

  /**
   * Writes into the folder of some partitions, which an overwrite replaces whole, or with none into
   * the table's own.
   */
  private long plain(
      QueryTree query, Map<String, Literal> replaced, WriteRequest request, TableName written) {
    Statement.Storage storage = requireNonNull(target.entry()).storage();
    Path folder = folder(replaced, written);
    request.context().roots().check(folder);
    Relation rows =
        session.analyze(
            new QueryTree.Drop(
                query,
                replaced.keySet().stream()
                    .<Term>map(key -> new Term.Name(List.of(key), Position.NONE))
                    .toList()));
    return new FileWrites(session)
        .write(
            rows,
            arrangement(
                session,
                rows,
                storage.partitions().subList(replaced.size(), storage.partitions().size()),
                storage.buckets()),
            target.format(),
            new WriteRequest(
                folder,
                request.mode(),
                request.options(),
                false,
                request.context(),
                request.faults()));
  }

  public static Arrangement arrangement(
      Session session,
      Relation rows,
      List<String> partitions,
      Statement.@Nullable Bucketing buckets) {
    Arrangement folders = Arrangement.NONE.partitionedBy(session, rows, partitions);
    return buckets == null
        ? folders
        : folders
            .bucketedBy(session, rows, buckets.count(), buckets.keys())
            .sortedBy(session, rows, buckets.order());
  }
}
