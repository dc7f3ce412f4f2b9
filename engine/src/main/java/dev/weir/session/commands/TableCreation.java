package dev.weir.session.commands;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.output.Destination;
import dev.weir.formats.spi.LoggedFormat;
import dev.weir.formats.spi.TableLayout;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileInserts;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.TableDefinitions;
import dev.weir.session.files.FileFormat;
import dev.weir.session.files.Format;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.QualifiedName;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One CREATE TABLE. A table of files gets its name only once they are written, and a managed one
 * has a folder of its own until then, so a failure or a kill leaves what had the name before.
 */
final class TableCreation {
  private final Session session;
  private final FileTables tables;
  private final TableName written;
  private final Statement.CreateTable create;

  TableCreation(Session session, Statement.CreateTable given) {
    this.session = session;
    tables = new FileTables(session);
    written = given.name();
    create = given.like() == null ? given : like(given, given.like());
  }

  /** Returns a statement that has another table's columns, and its storage but for the location. */
  private Statement.CreateTable like(Statement.CreateTable given, TableName source) {
    Statement.Storage own = given.storage();
    Statement.Storage model =
        tables
            .find(source)
            .filter(target -> target.entry() != null || target.logged().isPresent())
            .map(target -> new CatalogReports(session).storage(target))
            .orElse(Statement.Storage.NONE);
    boolean sameFormat = own.format() == null || own.format().equals(model.format());
    return new Statement.CreateTable(
        given.name(),
        session.analyze(new QueryTree.Named(source.parts(), source.position())).declarations(),
        List.of(),
        new Statement.Storage(
            sameFormat ? model.format() : own.format(),
            own.location(),
            sameFormat && own.options().isEmpty() ? model.options() : own.options(),
            model.partitions(),
            model.buckets()),
        given.properties(),
        null,
        null,
        given.ifTaken());
  }

  void run() {
    var _ = new TableDefinitions(session).tables(written.position());
    FileTables.Target byPath = tables.byPath(written).orElse(null);
    if (byPath != null) {
      var _ = byPath.requireLog(written, "CREATE TABLE with a path for a name");
      if (create.ifTaken() != Statement.IfTaken.SKIP || existing(byPath).isEmpty()) {
        define(
            byPath,
            create.ifTaken() == Statement.IfTaken.REPLACE
                ? Destination.Mode.OVERWRITE
                : Destination.Mode.ERROR);
      }
      return;
    }
    QualifiedName name = session.catalog().qualify(written);
    CatalogEntry.Schema schema =
        tables.requireSchema(new TableName(List.of(name.schema()), written.position()));
    CatalogEntry.Member old = tables.entry(name).orElse(null);
    boolean inMemory = session.catalog().table(name.inMemory()).isPresent();
    boolean lasts = lasts(schema);
    if ((old != null || inMemory) && create.ifTaken() != Statement.IfTaken.REPLACE) {
      TableDefinitions.taken(create);
    } else if (lasts ? inMemory || old instanceof CatalogEntry.View : old != null) {
      throw written.error(
          ErrorCode.INVALID_QUERY,
          "`%s` is "
              + (inMemory
                  ? "in memory"
                  : old instanceof CatalogEntry.View
                      ? "a view"
                      : "a table of files, and this one would be in memory")
              + ". Drop it first.");
    } else if (lasts) {
      inFiles(new SchemaChanges(session).homeOf(written), (CatalogEntry.Table) old);
    } else {
      new TableDefinitions(session).create(create);
    }
  }

  /**
   * Returns whether the table is to be in files, and refuses one that can be neither there nor in
   * memory.
   */
  private boolean lasts(CatalogEntry.Schema schema) {
    Statement.Storage storage = create.storage();
    Format format = format();
    boolean hasPlace = storage.location() != null || tables.folder(schema).isPresent();
    boolean asksForMemory =
        !create.key().isEmpty()
            || create.properties().keySet().stream().anyMatch(key -> key.startsWith("retention."));
    if (!hasPlace && (format instanceof Format.Added || !storage.partitions().isEmpty())) {
      throw written.error(
          ErrorCode.UNSUPPORTED,
          "A Delta table or one with partitions is in files, so `%s` needs a LOCATION or the setting `warehouse`.");
    }
    boolean lasts =
        hasPlace
            && (!storage.equals(Statement.Storage.NONE)
                || (!schema.equals(CatalogEntry.Schema.DEFAULT) && !asksForMemory));
    if (lasts && asksForMemory) {
      throw written.error(
          ErrorCode.UNSUPPORTED,
          "Only a table in memory has a primary key or a retention. Leave those out of `%s`, or else USING and the like.");
    }
    return lasts;
  }

  private String formatName() {
    return Objects.requireNonNullElse(create.storage().format(), "parquet");
  }

  private Format format() {
    return written
        .position()
        .locate(() -> Format.find(formatName()))
        .filter(format ->
            !(format instanceof Format.Added added) || added.provider() instanceof LoggedFormat)
        .orElseThrow(() ->
            written.error(
                ErrorCode.UNSUPPORTED,
                "Formats other than Parquet, CSV, JSON, text and Delta are not supported."));
  }

  private void inFiles(CatalogEntry.Schema schema, CatalogEntry.@Nullable Table old) {
    QualifiedName name = new QualifiedName(schema.key(), QualifiedName.storable(written));
    Statement.Storage given = create.storage();
    boolean logged = format() instanceof Format.Added;
    String location =
        given.location() == null
            ? null
            : new Locations(session).accepted(given.location(), written);
    // A Delta table that is replaced keeps its history, and so its folder.
    boolean inPlace =
        logged
            && old != null
            && old.format().equals(formatName())
            && (location == null || location.equals(old.storage().location()));
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(given.options());
    if (Boolean.parseBoolean(options.get("singleFile"))) {
      throw written.error(
          ErrorCode.INVALID_ARGUMENT,
          "`%s` is a folder, so it cannot have the option `singleFile`.");
    } else if (format() == FileFormat.CSV) {
      // Unlike Weir's reader and writer, Spark's tables have none by default.
      options.putIfAbsent("header", "false");
    }
    Map<String, String> properties = new TreeMap<>(create.properties());
    if (logged) {
      properties.keySet().removeIf(Alterations::belongsInLog);
      options
          .keySet()
          .removeIf(
              key -> Alterations.belongsInLog(key) || key.equalsIgnoreCase("overwriteSchema"));
    }
    CatalogEntry.Table draft =
        new CatalogEntry.Table(
            name,
            new Statement.Storage(
                formatName(),
                inPlace ? requireNonNull(old).storage().location() : location,
                options,
                List.of(),
                null),
            inPlace
                ? requireNonNull(old).folder()
                : location == null ? CatalogEntry.Table.newFolder(name) : null,
            List.of(),
            Set.of(),
            properties);
    try {
      FileTables.Target target = tables.target(draft, schema);
      if (logged) {
        fillLogged(target);
      }
      publish(logged ? draft : fillPlain(draft, schema), schema, inPlace);
    } finally {
      new Locations(session).release(draft, schema);
    }
  }

  /**
   * Takes whether the table has the files of the one that it replaces, which must then still have
   * the name.
   */
  private void publish(CatalogEntry.Table table, CatalogEntry.Schema schema, boolean inPlace) {
    session
        .warehouse()
        .change(entries -> {
          SchemaChanges.requireSame(entries, schema, written);
          CatalogEntry old = entries.get(table.key());
          if (old != null && create.ifTaken() != Statement.IfTaken.REPLACE) {
            TableDefinitions.taken(create);
            return Optional.<CatalogEntry>empty();
          } else if (old instanceof CatalogEntry.View
              || (inPlace
                  && !(old instanceof CatalogEntry.Table same
                      && Objects.equals(same.folder(), table.folder())))) {
            throw written.error(
                ErrorCode.WRITE_CONFLICT,
                "Another writer dropped, renamed or replaced `%s` meanwhile.");
          }
          return Optional.ofNullable(entries.put(table.key(), table));
        })
        .ifPresent(replaced -> new Locations(session).release(replaced, schema));
    session.warehouse().noteWrite(table.key());
  }

  private Optional<TableLayout> existing(FileTables.Target target) {
    return session.planning(
        () -> target.logged().orElseThrow().describe(target.path(), target.context()));
  }

  /** Makes a table with a log, or takes the one that is at the location. */
  private void fillLogged(FileTables.Target target) {
    boolean replaces =
        create.ifTaken() == Statement.IfTaken.REPLACE
            && (create.query() != null || !create.columns().isEmpty());
    TableLayout found = existing(target).orElse(null);
    if (found == null && create.query() == null && create.columns().isEmpty()) {
      throw written.error(
          ErrorCode.FILE_NOT_FOUND,
          "There is no Delta table at the location of `%s`. To make one, give its columns or a query.");
    } else if (found == null || replaces || create.query() != null) {
      define(target, replaces ? Destination.Mode.OVERWRITE : Destination.Mode.ERROR);
      return;
    }
    Function<List<Statement.Column>, String> text =
        columns -> QualifiedName.lower(FileTables.schema(columns).simpleString());
    if ((!create.columns().isEmpty()
            && !text.apply(create.columns()).equals(text.apply(FileTables.columns(found))))
        || (!create.storage().partitions().isEmpty()
            && !QualifiedName.lower(create.storage().partitions().toString())
                .equals(QualifiedName.lower(found.partitions().toString())))
        || !found.properties().entrySet().containsAll(logProperties().entrySet())) {
      throw written.error(
          ErrorCode.INVALID_QUERY,
          "The Delta table at the location of `%s` has other columns, partitions or properties. Leave them out to take its own.");
    }
  }

  private Map<String, String> logProperties() {
    Map<String, String> properties = new TreeMap<>(create.storage().options());
    properties.putAll(create.properties());
    properties.keySet().removeIf(key -> !Alterations.belongsInLog(key));
    return properties;
  }

  private void define(FileTables.Target target, Destination.Mode mode) {
    if (create.storage().buckets() != null) {
      throw written.error(ErrorCode.UNSUPPORTED, "A Delta table has no buckets.");
    }
    Relation rows = create.query() == null ? null : session.analyze(create.query());
    List<Statement.Column> columns = columns(rows);
    new FileInserts(session, target)
        .define(
            new TableLayout(FileTables.forLayout(columns), partitions(columns), logProperties()),
            rows,
            mode);
  }

  private List<Statement.Column> columns(@Nullable Relation rows) {
    return rows == null
        ? create.columns()
        : rows.schema().fields().stream()
            .map(field -> new Statement.Column(field.asNullable()))
            .toList();
  }

  /**
   * Returns the partition columns as the table spells them, and refuses a layout that could not be
   * written.
   */
  private List<String> partitions(List<Statement.Column> columns) {
    StructType schema = FileTables.schema(columns);
    InsertedRows.requireDistinct(List.of(schema.fieldNames()), written.position());
    List<Integer> keys =
        written
            .position()
            .locate(() ->
                FileInserts.arrangement(
                        session,
                        session.analyze(FileInserts.none(columns)),
                        create.storage().partitions(),
                        create.storage().buckets())
                    .partitions());
    if (keys.size() == columns.size()) {
      throw written.error(ErrorCode.INVALID_QUERY, "`%s` needs a column that is not a partition.");
    } else if (schema.holds(DataType.Kind.VOID)) {
      throw written.error(
          ErrorCode.TYPE_MISMATCH, "`%s` would have a column of nulls with no type. Cast it.");
    }
    return keys.stream().map(key -> schema.field(key).name()).toList();
  }

  /**
   * Writes the first rows of a table of plain files, and returns its entry. As in Spark, its
   * partition columns come last.
   */
  private CatalogEntry.Table fillPlain(CatalogEntry.Table draft, CatalogEntry.Schema schema) {
    FileTables.Target place = tables.target(draft, schema);
    Relation rows = create.query() == null ? null : session.analyze(create.query());
    List<Statement.Column> given = columns(rows);
    List<String> partitions;
    if (given.isEmpty()) {
      Table found = written.position().locate(() -> tables.open(place, null));
      given =
          found.schema().fields().stream()
              .map(field -> new Statement.Column(field.asNullable()))
              .toList();
      partitions =
          !create.storage().partitions().isEmpty()
              ? partitions(given)
              : FileTables.inputs(found).getFirst().folders().stream()
                  .map(PartitionNames::key)
                  .toList();
    } else {
      partitions = partitions(given);
    }
    List<Statement.Column> columns =
        given.stream()
            .sorted(Comparator.comparingInt(column -> partitions.indexOf(column.field().name())))
            .toList();
    Statement.Storage storage = draft.storage();
    CatalogEntry.Table table =
        new CatalogEntry.Table(
            draft.name(),
            new Statement.Storage(
                storage.format(),
                storage.location(),
                storage.options(),
                partitions,
                create.storage().buckets()),
            draft.folder(),
            columns,
            Set.of(),
            draft.properties());
    FileTables.Target target = tables.target(table, schema);
    boolean hasFiles =
        !table.isManaged()
            && !FileTables.inputs(
                    written
                        .position()
                        .locate(() -> tables.open(target, FileTables.schema(columns))))
                .isEmpty();
    if (hasFiles && rows != null && create.ifTaken() != Statement.IfTaken.REPLACE) {
      throw written.error(
          ErrorCode.OUTPUT_EXISTS,
          "The location of `%s` has files already. Leave the query out to read them, or use CREATE OR REPLACE.");
    }
    new FileInserts(session, target)
        .define(
            new TableLayout(FileTables.forLayout(columns), partitions, Map.of()),
            rows,
            hasFiles ? Destination.Mode.OVERWRITE : Destination.Mode.APPEND);
    return table;
  }
}
