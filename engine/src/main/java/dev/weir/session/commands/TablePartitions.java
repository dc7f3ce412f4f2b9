package dev.weir.session.commands;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.formats.files.Journal;
import dev.weir.formats.files.KeyValues;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.spi.TableLayout;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.session.FileInserts;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.types.DataType;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The partitions of one table, which are whichever have rows. So none need be added, and an
 * external table's are dropped by noting the files that it is to pass over.
 */
record TablePartitions(
    Session session, TableName name, FileTables.Target target, TableLayout layout) {
  static TablePartitions of(Session session, TableName name) {
    new Alterations(session).requireExists(name);
    FileTables tables = new FileTables(session);
    return tables
        .find(name)
        .filter(target -> target.entry() != null || target.logged().isPresent())
        .map(target -> new TablePartitions(session, name, target, tables.layout(target)))
        .filter(table -> !table.layout.partitions().isEmpty())
        .orElseThrow(() -> name.error(ErrorCode.INVALID_QUERY, "`%s` has no partitions."));
  }

  private Map<String, Literal> values(List<CatalogCommand.PartitionValue> given) {
    return new FileInserts(session, target).values(layout, given, false);
  }

  /**
   * Returns the names of the partitions that have some values, such as {@code year=2025/month=1},
   * in order.
   */
  List<String> names(List<CatalogCommand.PartitionValue> given) {
    return find(values(given)).stream()
        .map(partition ->
            partition.entrySet().stream()
                .map(key ->
                    PartitionNames.folder(
                        key.getKey(),
                        key.getValue().type(),
                        key.getValue().value(),
                        session.zone()))
                .collect(Collectors.joining("/")))
        .sorted()
        .toList();
  }

  /** Returns all the values of each partition that has some. */
  private List<Map<String, Literal>> find(Map<String, Literal> values) {
    QueryTree rows =
        new QueryTree.Where(
            new QueryTree.Analyzed(new FileTables(session).read(target, Map.of())),
            FileInserts.all(FileInserts.equalities(values)));
    Relation keys =
        session.analyze(
            new QueryTree.Distinct(
                new QueryTree.Select(
                    rows,
                    layout.partitions().stream().<Term>map(TablePartitions::column).toList(),
                    null)));
    return session.queries().collect(keys).stream()
        .map(row -> {
          Map<String, Literal> partition = new LinkedHashMap<>();
          keys.schema()
              .fields()
              .forEach(key ->
                  partition.put(key.name(), new Literal(row[partition.size()], key.dataType())));
          return partition;
        })
        .toList();
  }

  private static Term.Name column(String key) {
    return new Term.Name(List.of(key), Position.NONE);
  }

  private CatalogEntry.Table plainEntry() {
    if (target.logged().isPresent()) {
      throw name.error(
          ErrorCode.UNSUPPORTED, "The log of `%s` has its partitions. Use INSERT and DELETE.");
    }
    return (CatalogEntry.Table) new Alterations(session).entry(name);
  }

  /** Has the table read the files of some partitions that were dropped, or with none of all. */
  void add(List<CatalogCommand.Partition> partitions) {
    CatalogEntry.Table table = plainEntry();
    List<Map<String, Literal>> added =
        partitions.stream().map(partition -> values(partition.values())).toList();
    for (int at = 0; at < added.size(); at++) {
      String location = partitions.get(at).location();
      if (added.get(at).size() < layout.partitions().size()) {
        throw name.error(
            ErrorCode.INVALID_QUERY,
            "A partition of `%s` needs a value for each of " + layout.partitions() + ".");
      } else if (location != null
          && !session
              .pathInSql(location)
              .toAbsolutePath()
              .normalize()
              .equals(new FileInserts(session, target).folder(added.get(at), name).normalize())) {
        throw name.error(
            ErrorCode.UNSUPPORTED,
            "A partition of `%s` must be in its own key=value folder under the table's.");
      }
    }
    new Alterations(session)
        .update(
            name,
            table,
            now ->
                now.with(
                    now.columns(),
                    now.dropped().stream()
                        .filter(file ->
                            !added.isEmpty()
                                && added.stream()
                                    .noneMatch(values -> has(values, List.of(file.split("/", -1)))))
                        .collect(Collectors.toSet())));
    session.warehouse().noteWrite(table.key());
  }

  /** Returns whether a file under some folders is of the partitions that have some values. */
  private boolean has(Map<String, Literal> values, List<String> folders) {
    return session.planning(() ->
        values.entrySet().stream()
            .allMatch(key -> {
              DataType type = key.getValue().type();
              Optional<Object> wanted =
                  KeyValues.identity(
                      type,
                      PartitionNames.folder(
                          key.getKey(), type, key.getValue().value(), session.zone()));
              return folders.stream()
                  .anyMatch(folder ->
                      PartitionNames.isPartition(folder)
                          && PartitionNames.key(folder).equalsIgnoreCase(key.getKey())
                          && KeyValues.identity(type, folder).equals(wanted));
            }));
  }

  void drop(List<CatalogCommand.Partition> partitions, boolean ifExists) {
    CatalogEntry.Table table = plainEntry();
    List<Map<String, Literal>> dropped = new ArrayList<>();
    for (CatalogCommand.Partition partition : partitions) {
      Map<String, Literal> values = values(partition.values());
      List<Map<String, Literal>> found = find(values);
      if (found.isEmpty() && !ifExists) {
        throw partition
            .values()
            .getFirst()
            .column()
            .position()
            .error(
                ErrorCode.INVALID_QUERY,
                "`" + name + "` has no such partition. Say IF EXISTS if that will do.");
      }
      // Those under one folder go in one step.
      boolean isOneFolder =
          values.keySet().containsAll(layout.partitions().subList(0, values.size()));
      dropped.addAll(isOneFolder && !found.isEmpty() ? List.of(values) : found);
    }
    if (table.isManaged()) {
      dropped.forEach(this::truncate);
      return;
    }
    Set<String> files =
        FileTables.inputs(new FileTables(session).open(target, FileTables.schema(table.columns())))
            .stream()
            .filter(file -> dropped.stream().anyMatch(values -> has(values, file.folders())))
            .map(file -> Journal.nameIn(target.path(), file.path()))
            .collect(Collectors.toSet());
    Set<String> deleted =
        table.dropped().stream()
            .filter(file -> Files.notExists(target.path().resolve(file)))
            .collect(Collectors.toSet());
    new Alterations(session)
        .update(
            name,
            table,
            now ->
                now.with(
                    now.columns(),
                    Stream.concat(
                            now.dropped().stream().filter(file -> !deleted.contains(file)),
                            files.stream())
                        .collect(Collectors.toSet())));
  }

  private void truncate(Map<String, Literal> values) {
    var _ =
        new FileInserts(session, target)
            .insert(
                new Statement.Insert(
                    name,
                    values.entrySet().stream()
                        .map(key ->
                            new CatalogCommand.PartitionValue(
                                column(key.getKey()),
                                new Term.Constant(key.getValue(), Position.NONE)))
                        .toList(),
                    null,
                    false,
                    null,
                    true,
                    null,
                    Map.of()));
  }
}
