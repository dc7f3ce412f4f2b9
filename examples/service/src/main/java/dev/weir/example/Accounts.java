package dev.weir.example;

import dev.weir.ChangeBatch;
import dev.weir.ColumnBatch;
import dev.weir.MemoryTable;
import dev.weir.PreparedQuery;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import jakarta.annotation.PreDestroy;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/**
 * Follows a log of changes to accounts, and answers lookups and aggregates from them. After a
 * restart it has its last snapshot, and tells the log's reader where to go on from.
 */
@RestController
public class Accounts {
  /** An entry of the log, whose offsets rise. With no balance it deletes the account. */
  public record Change(long offset, long id, @Nullable String region, @Nullable Long balance) {}

  /** A row of the table. */
  public record Account(long id, @Nullable String region, long balance) {}

  /** The accounts of one region. */
  public record Total(@Nullable String region, long accounts, long balance) {}

  private final Path folder;
  private final MemoryTable table;
  private final PreparedQuery richest;
  private final PreparedQuery totals;

  Accounts(Weir weir, @Value("${accounts.snapshot}") String folder) {
    this.folder = Path.of(folder);
    table = open(weir, this.folder);
    richest =
        weir.prepare(
            "SELECT * FROM accounts WHERE region = ? ORDER BY balance DESC, id DESC LIMIT 10");
    totals =
        weir.prepare(
            "SELECT region, count(*) AS accounts, sum(balance) AS balance FROM accounts GROUP BY region ORDER BY region");
  }

  private static MemoryTable open(Weir weir, Path folder) {
    try {
      return weir.restoreTable("accounts", folder);
    } catch (WeirException e) {
      // A damaged snapshot stops the service, rather than let it start empty and overwrite that.
      if (e.code() != ErrorCode.FILE_NOT_FOUND) {
        throw e;
      }
    }
    MemoryTable empty =
        weir.createTable("accounts", "id BIGINT, region STRING, balance BIGINT", "id");
    empty.createIndex("by_balance", "region", "balance", "id");
    return empty;
  }

  /** Returns the offset of the last change that the table has, or -1. */
  @GetMapping("/offset")
  long offset() {
    return table.position().map(Long::parseLong).orElse(-1L);
  }

  /** Applies the changes that are new, all or none, and returns the offset reached. */
  @PostMapping("/changes")
  synchronized long apply(@RequestBody List<Change> log) {
    long reached = offset();
    ChangeBatch changes = table.newChanges();
    for (Change change : log) {
      if (change.offset() > reached) {
        reached = change.offset();
        if (change.balance() == null) {
          changes.delete().addRow(change.id());
        } else {
          changes.upsert().addRow(change.id(), change.region(), change.balance());
        }
      }
    }
    table.apply(changes.position(Long.toString(reached)));
    return reached;
  }

  @GetMapping("/accounts/{id}")
  ResponseEntity<Account> find(@PathVariable("id") long id) {
    ColumnBatch found = table.lookup().find(id);
    return ResponseEntity.of(found.toList(Account.class).stream().findAny());
  }

  @GetMapping("/regions/{region}/richest")
  List<Account> richest(@PathVariable("region") String region) {
    return richest.run(region).toList(Account.class);
  }

  @GetMapping("/regions")
  List<Total> totals() {
    return totals.run().toList(Total.class);
  }

  @PostMapping("/snapshot")
  @Scheduled(initialDelay = 60_000, fixedDelay = 60_000)
  @PreDestroy
  void snapshot() {
    table.snapshot(folder);
  }
}
