package dev.weir.session.commands;

import dev.weir.errors.ErrorCode;
import dev.weir.formats.output.Destination;
import dev.weir.formats.spi.LoggedFormat;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileTables;
import dev.weir.session.Rewrites;
import dev.weir.session.Session;
import dev.weir.tables.Table;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** OPTIMIZE, VACUUM and DESCRIBE HISTORY, of a table that has a log. */
record Maintenance(Session session) {
  private FileTables.Target target(TableName name) {
    new Alterations(session).requireExists(name);
    return new FileTables(session)
        .find(name)
        .orElseThrow(() -> name.error(ErrorCode.UNSUPPORTED, "`%s` is not a Delta table."));
  }

  Table optimize(CatalogCommand.Optimize optimize) {
    FileTables.Target target = target(optimize.table());
    LoggedFormat format = target.requireLog(optimize.table(), "OPTIMIZE");
    Rewrites.Merged merged =
        new Rewrites(
                session,
                format,
                new FileTables(session).request(target, Destination.Mode.APPEND, Map.of(), false))
            .optimize(optimize.where(), optimize.order());
    return CatalogReports.reply(
        "path STRING, numFilesRemoved BIGINT, numFilesAdded BIGINT",
        Stream.of(Arrays.asList(target.path().toString(), merged.removed(), merged.added())));
  }

  Table vacuum(CatalogCommand.VacuumTable vacuum) {
    FileTables tables = new FileTables(session);
    FileTables.Target target = target(vacuum.table());
    LoggedFormat format = target.requireLog(vacuum.table(), "VACUUM");
    List<Path> files =
        tables.writing(
            target,
            () ->
                session.planning(() ->
                    format.vacuum(
                        tables.request(target, Destination.Mode.APPEND, Map.of(), false),
                        vacuum.retention(),
                        vacuum.dryRun())));
    return CatalogReports.reply(
        "path STRING", files.stream().map(file -> List.of(file.toString())));
  }

  Table history(CatalogCommand.DescribeHistory history) {
    FileTables.Target target = target(history.table());
    LoggedFormat format = target.requireLog(history.table(), "DESCRIBE HISTORY");
    return session.planning(() -> format.history(target.path(), history.limit(), target.context()));
  }
}
