package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.core.NearMatch;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.BucketedTable;
import dev.weir.formats.FileTable;
import dev.weir.formats.KeyConditions;
import dev.weir.formats.OpenContext;
import dev.weir.formats.files.Glob;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Journal;
import dev.weir.formats.files.Listing;
import dev.weir.formats.files.Roots;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.spi.LoggedFormat;
import dev.weir.formats.spi.TableLayout;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.files.DeclaredFolders;
import dev.weir.session.files.EmptyFolders;
import dev.weir.session.files.FilePaths;
import dev.weir.session.files.Format;
import dev.weir.session.files.GivenSchema;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.QualifiedName;
import dev.weir.session.warehouse.Warehouse;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session's view of the catalog's schemas and tables, and its way to their files. With {@code
 * files.roots} it has only the schemas whose folders are within those.
 */
public record FileTables(Session session) {
  public static final String OVERWRITE_MODE = "partitionOverwriteMode";

  /** The options of a table that say only how to write it. */
  private static final List<String> ONLY_WRITTEN =
      Plans.joined(
          WriteOptions.NAMES,
          List.of("compression", "spreadsheet", "quoteAll", "escapeQuotes", "ignoreNullFields"));

  /** Those that say only how to read it, and do not change how what Weir writes is read. */
  private static final List<String> ONLY_READ =
      List.of(
          "mergeSchema",
          "truncateNanos",
          "multiLine",
          "inferSchema",
          "enforceSchema",
          "sampleSize",
          "mode",
          "columnNameOfCorruptRecord");

  /**
   * A table whose files the session may use.
   *
   * @param entry null if it was named by its path
   */
  public record Target(
      String name,
      Format format,
      Path path,
      OpenContext context,
      CatalogEntry.@Nullable Table entry) {
    public Optional<LoggedFormat> logged() {
      return format instanceof Format.Added added && added.provider() instanceof LoggedFormat logged
          ? Optional.of(logged)
          : Optional.empty();
    }

    /** Returns the format's log, or refuses a statement that needs one. */
    public LoggedFormat requireLog(TableName written, String statement) {
      return logged()
          .orElseThrow(() ->
              written.error(
                  ErrorCode.UNSUPPORTED,
                  "`%s` is of plain files, and " + statement + " needs a Delta table."));
    }
  }

  private Optional<Roots> roots() {
    return session.settings().find(Settings.FILES_ROOTS).map(Roots::of);
  }

  /** Returns where a schema's managed tables are, unless it can have none. */
  public Optional<Path> folder(CatalogEntry.Schema schema) {
    return schema.location() != null
        ? Optional.of(session.pathInSql(schema.location()))
        : session.warehouse().root().map(root -> root.resolve(schema.key() + ".db"));
  }

  /** Returns whether the session has a schema. */
  public boolean sees(CatalogEntry.Schema schema) {
    Roots roots = roots().orElse(null);
    try {
      return roots == null || folder(schema).map(roots::allow).orElse(true);
    } catch (WeirException e) {
      if (e.code() != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      return false;
    }
  }

  /** Returns a schema among some entries, whether or not the session has it. */
  public static Optional<CatalogEntry.Schema> schemaIn(
      Map<String, CatalogEntry> entries, String name) {
    return name.equals(TableName.DEFAULT_SCHEMA)
        ? Optional.of(CatalogEntry.Schema.DEFAULT)
        : entries.get(name) instanceof CatalogEntry.Schema schema
            ? Optional.of(schema)
            : Optional.empty();
  }

  /**
   * Returns a schema by its name in lower case. Every session has {@code default}, if only for the
   * tables in memory.
   */
  public Optional<CatalogEntry.Schema> schema(String name) {
    return name.equals(TableName.DEFAULT_SCHEMA)
        ? Optional.of(CatalogEntry.Schema.DEFAULT)
        : schemaIn(session.warehouse().entries(), name).filter(this::sees);
  }

  public CatalogEntry.Schema requireSchema(TableName name) {
    return QualifiedName.schema(name.parts())
        .flatMap(this::schema)
        .orElseThrow(() -> unknownSchema(name));
  }

  public WeirException unknownSchema(TableName name) {
    return name.error(
        ErrorCode.UNKNOWN_TABLE,
        "There is no schema `%s`"
            + (roots().isPresent() ? " within `files.roots`." : ".")
            + NearMatch.suggest(name.last(), schemas()));
  }

  /** Returns the names of the schemas, in order. */
  public List<String> schemas() {
    return Stream.concat(
            Stream.of(TableName.DEFAULT_SCHEMA),
            session.warehouse().entries().values().stream()
                .filter(entry -> entry instanceof CatalogEntry.Schema schema && sees(schema))
                .map(CatalogEntry::key))
        .sorted()
        .toList();
  }

  List<CatalogEntry.Member> members(String schema) {
    NavigableMap<String, CatalogEntry> entries = session.warehouse().entries();
    return schemaIn(entries, schema).filter(this::sees).isPresent()
        ? Warehouse.members(entries, schema)
        : List.of();
  }

  public Optional<CatalogEntry.Member> entry(QualifiedName name) {
    Map<String, CatalogEntry> entries = session.warehouse().entries();
    return entries.get(name.key()) instanceof CatalogEntry.Member member
            && schemaIn(entries, name.schema()).filter(this::sees).isPresent()
        ? Optional.of(member)
        : Optional.empty();
  }

  /** Refuses to change what a schema holds, or the schema itself, unless the session may. */
  public void requireWritable(CatalogEntry.Schema schema, TableName written) {
    if (session.settings().get(Settings.READ_ONLY)) {
      throw written.error(
          ErrorCode.ACCESS_DENIED,
          "A read-only session cannot change tables, schemas or views that last.");
    } else if (!sees(schema)) {
      throw written.error(
          ErrorCode.ACCESS_DENIED,
          "The schema `" + schema.key() + "` is outside the folders of `files.roots`.");
    }
  }

  /** Returns the table of files that a name means: one of the catalog's, or a format and a path. */
  public Optional<Target> find(TableName name) {
    SessionCatalog catalog = session.catalog();
    if (catalog.isView(name) || catalog.table(name).isPresent()) {
      return Optional.empty();
    }
    return name.position()
        .locate(() -> {
          CatalogEntry.Member entry = entry(catalog.qualify(name)).orElse(null);
          return entry instanceof CatalogEntry.Table table
              ? Optional.of(target(table))
              : entry == null ? byPath(name) : Optional.<Target>empty();
        });
  }

  /**
   * Returns the table that a name such as delta.`path` means, unless a schema has the format's
   * name.
   */
  public Optional<Target> byPath(TableName name) {
    String first = QualifiedName.lower(name.parts().getFirst());
    return name.parts().size() != 2 || schema(first).isPresent()
        ? Optional.empty()
        : Format.find(first)
            .map(format ->
                confined(name.last(), format, session.pathInSql(name.last()), null, null));
  }

  public Target target(CatalogEntry.Table table) {
    return target(
        table,
        schemaIn(session.warehouse().entries(), table.name().schema())
            .orElseThrow(() -> unknownSchema(TableName.of(table.name().schema()))));
  }

  /** Takes a table that need not be in the catalog. */
  public Target target(CatalogEntry.Table table, CatalogEntry.Schema schema) {
    Path home = table.isManaged() ? folder(schema).orElseThrow() : null;
    return confined(
        table.name().toString(),
        Format.named(table.format()),
        home != null
            ? home.resolve(requireNonNull(table.folder()))
            : session.pathInSql(requireNonNull(table.storage().location())),
        home,
        table);
  }

  /** A read-only session with no roots may name no files, and so has only the managed tables. */
  private Target confined(
      String name,
      Format format,
      Path path,
      @Nullable Path home,
      CatalogEntry.@Nullable Table entry) {
    OpenContext context = new FileAccess(session).confined();
    if (roots().isEmpty() && session.settings().get(Settings.READ_ONLY)) {
      if (home == null) {
        throw new WeirException(
            ErrorCode.ACCESS_DENIED,
            "SQL in a read-only session can name only files under `files.roots`, which is not set.");
      }
      context = context.within(Roots.of(List.of(home)));
    }
    context.roots().check(path);
    if (format instanceof Format.Added added) {
      FilePaths.requireLocal(path, "The format `" + added.provider().name() + "`");
    }
    return new Target(name, format, path, context, entry);
  }

  /**
   * Returns a table's rows as they are now, or as they were at a version that some options give.
   */
  public Relation read(Target target, Map<String, String> version) {
    return session.planning(() -> {
      LoggedFormat logged = target.logged().orElse(null);
      if (logged != null) {
        Table table = logged.open(List.of(target.path), version, target.context);
        return session
            .analyze(new QueryTree.Stored(table))
            .declared(columns(((TableLayout.Source) table).declaration()));
      } else if (!version.isEmpty()) {
        throw new WeirException(
            ErrorCode.INVALID_QUERY, "Only a Delta table has earlier versions.");
      }
      List<Statement.Column> columns = requireNonNull(target.entry).columns();
      StructType schema = schema(columns);
      List<String> keys = target.entry.storage().partitions();
      Table table =
          target.path instanceof ObjectPath && !keys.isEmpty()
              ? new DeclaredFolders(
                  target.name,
                  target.path,
                  schema,
                  filters -> new KeyConditions(schema, keys, filters, target.context),
                  partitions -> open(target, schema, partitions))
              : open(target, schema);
      return session.analyze(GivenSchema.apply(table, schema)).declared(columns);
    });
  }

  /** Opens a table of plain files. It has no rows if its folder is not there yet. */
  public Table open(Target target, @Nullable StructType schema) {
    return open(target, schema, Listing.Partitions.ALL);
  }

  private Table open(Target target, @Nullable StructType schema, Listing.Partitions partitions) {
    CatalogEntry.Table entry = requireNonNull(target.entry);
    return session.planning(() ->
        schema != null
                && Files.notExists(target.path)
                && (entry.isManaged() || !Glob.isPattern(target.path))
            ? EmptyFolders.of(List.of(target.path), schema)
            : target
                .format
                .own()
                .open(
                    List.of(target.path),
                    partitions,
                    file ->
                        entry.dropped().isEmpty()
                            || !entry.dropped().contains(Journal.nameIn(target.path, file.path())),
                    without(entry.storage().options(), ONLY_WRITTEN),
                    schema,
                    target.context));
  }

  /** Returns the files of a table that {@link #open} gave. */
  public static List<InputFile> inputs(Table table) {
    return table instanceof FileTable plain
        ? plain.inputs()
        : table instanceof BucketedTable bucketed ? bucketed.inputs() : List.of();
  }

  private static Map<String, String> without(Map<String, String> options, List<String> names) {
    Map<String, String> others = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    others.putAll(options);
    names.forEach(others::remove);
    return others;
  }

  /**
   * Returns a table's columns, partitioning and properties, from its log or else from the catalog.
   */
  public TableLayout layout(Target target) {
    LoggedFormat logged = target.logged().orElse(null);
    if (logged != null) {
      return session
          .planning(() -> logged.describe(target.path, target.context))
          .orElseThrow(() ->
              new WeirException(
                  ErrorCode.FILE_NOT_FOUND, "There is no Delta table in " + target.path + "."));
    }
    CatalogEntry.Table entry = requireNonNull(target.entry);
    return new TableLayout(forLayout(entry.columns()), entry.storage().partitions(), Map.of());
  }

  /** Returns how to write a table, with its own options under some others. */
  public WriteRequest request(
      Target target, Destination.Mode mode, Map<String, String> given, boolean casts) {
    Map<String, String> options =
        without(
            target.entry == null ? Map.of() : target.entry.storage().options(),
            target.logged().isPresent() ? List.of() : ONLY_READ);
    options.putAll(given);
    options = new FileWrites(session).withDefaults(target.format, options);
    // Unlike a folder, a table is overwritten whole by default, as in Spark.
    options.putIfAbsent(OVERWRITE_MODE, "static");
    if (target.logged().isEmpty()) {
      roots().ifPresent(roots -> FilePaths.requireWritable(roots, target.path));
    }
    return new WriteRequest(
        target.path, mode, options, casts, target.context, session.engine().resources().faults());
  }

  /** Does some work that writes a table, and has the engine's cached views of it read it again. */
  public <T> T writing(Target target, Supplier<T> work) {
    try {
      return new FileWrites(session).changeFiles(work);
    } finally {
      if (target.entry != null) {
        session.warehouse().noteWrite(target.entry.key());
      }
    }
  }

  public static StructType schema(List<Statement.Column> columns) {
    return new StructType(columns.stream().map(Statement.Column::field).toList());
  }

  public static List<Statement.Column> columns(TableLayout layout) {
    return layout.columns().stream()
        .map(column ->
            new Statement.Column(
                column.field(), column.length(), column.padded(), column.comment()))
        .toList();
  }

  public static List<TableLayout.Column> forLayout(List<Statement.Column> columns) {
    return columns.stream()
        .map(column ->
            new TableLayout.Column(
                column.field(), column.length(), column.padded(), column.comment()))
        .toList();
  }
}
