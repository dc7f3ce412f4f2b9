package dev.weir.session.commands;

import dev.weir.core.NearMatch;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.LackingFunctions;
import dev.weir.expressions.function.registry.FunctionList;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.ShowPattern;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.FunctionCatalog;
import dev.weir.tables.LiteralTable;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out the statements about functions. */
record FunctionStatements(Session session) {
  /** Returns the lines of the reply, if the statement has one. */
  Optional<LiteralTable> execute(Statement.AboutFunctions statement) {
    switch (statement) {
      case Statement.CreateFunction create -> create(create);
      case Statement.DropFunction drop -> drop(drop);
      case Statement.ShowFunctions show -> {
        return Optional.of(lines("function", show(show)));
      }
      case Statement.DescribeFunction describe -> {
        return Optional.of(
            lines("function_desc", describe.position().locate(() -> describe(describe.name()))));
      }
    }
    return Optional.empty();
  }

  private static LiteralTable lines(String column, List<String> lines) {
    return LiteralTable.reply(
        new StructType(List.of(new StructField(column, DataTypes.StringType, false))),
        lines.stream().map(line -> new @Nullable Object[] {line}).toList());
  }

  private FunctionCatalog functions() {
    return session.catalog().added();
  }

  private void requireAllowed(boolean temporary, Position position) {
    if (!temporary && session.settings().get(Settings.READ_ONLY)) {
      throw position.error(
          ErrorCode.ACCESS_DENIED,
          "A read-only session can only create and drop TEMPORARY functions.");
    }
    if (!temporary && !new FileTables(session).sees(CatalogEntry.Schema.DEFAULT)) {
      throw position.error(
          ErrorCode.ACCESS_DENIED,
          "The schema `default` is outside the folders of `files.roots`, so functions must be TEMPORARY.");
    }
  }

  private void create(Statement.CreateFunction create) {
    SqlFunction function =
        create
            .function()
            .in(session.zone(), create.function().temporary() ? null : session.catalog().schema());
    String name = function.name();
    Position position = create.position();
    requireAllowed(function.temporary(), position);
    if (!name.matches("[\\p{L}_][\\p{L}\\w]*") || functions().isReserved(name)) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "A function cannot be called `"
              + name
              + "`: take a word that is not the name of a built-in or Java function.");
    }
    if (session.settings().get(Settings.READ_ONLY) && !functions().tenantHasRoom(function)) {
      throw position.error(
          ErrorCode.LIMIT_EXCEEDED,
          "The functions of this read-only session take all the heap that they may. Drop some first.");
    }
    session.check(function, position);
    if (!functions().add(function, create.ifTaken() == Statement.IfTaken.REPLACE)
        && create.ifTaken() == Statement.IfTaken.FAIL) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "There is already a function `" + name + "`. Drop it first, or use CREATE OR REPLACE.");
    }
  }

  private void drop(Statement.DropFunction drop) {
    requireAllowed(drop.temporary(), drop.position());
    if (!functions().drop(drop.name(), drop.temporary()) && !drop.ifExists()) {
      SqlFunction other = functions().sql(drop.name());
      throw drop.position()
          .error(
              ErrorCode.UNKNOWN_FUNCTION,
              other == null
                  ? "No function `" + drop.name() + "` was made by CREATE FUNCTION."
                  : "`%s` is dropped with DROP %sFUNCTION."
                      .formatted(drop.name(), other.temporary() ? "TEMPORARY " : ""));
    }
  }

  private List<String> show(Statement.ShowFunctions show) {
    Set<String> names = new TreeSet<>(show.builtIn() ? FunctionList.kinds().keySet() : Set.of());
    names.addAll(show.users() ? functions().names() : Set.of());
    return names.stream().filter(new ShowPattern(show.pattern())::matches).toList();
  }

  private List<String> describe(String name) {
    SqlFunction defined = functions().sql(name);
    if (defined != null) {
      return List.of(
          "Function: " + defined.fullName(),
          "Type: " + (defined.body() instanceof SqlFunction.Rows ? "TABLE" : "SCALAR"),
          "Input: "
              + defined.parameters().stream()
                  .map(parameter -> parameter.name() + " " + parameter.type().simpleString())
                  .collect(Collectors.joining(", ")),
          "Comment: " + defined.comment(),
          "Definition: " + defined.text());
    }
    if (functions().java(name) != null) {
      return List.of("Function: " + name, "Kind: registered from Java");
    }
    String kind = FunctionList.kinds().get(name);
    if (kind == null) {
      LackingFunctions.refuse(name);
      throw new WeirException(
          ErrorCode.UNKNOWN_FUNCTION,
          "There is no function `"
              + name
              + "`."
              + NearMatch.suggest(name, FunctionList.kinds().keySet()));
    }
    return Stream.concat(
            Stream.of("Function: " + name, "Kind: " + kind),
            FunctionList.argumentCounts(name).map(counts -> "Arguments: " + counts).stream())
        .toList();
  }
}
