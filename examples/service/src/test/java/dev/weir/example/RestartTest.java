package dev.weir.example;

import static dev.weir.example.RunningService.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.example.Accounts.Account;
import dev.weir.example.Accounts.Change;
import dev.weir.example.Accounts.Total;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service follows a log, is killed, and catches up from its snapshot's offset. */
class RestartTest {
  private final Random random = new Random(1);
  private final List<Change> log =
      LongStream.range(0, 6000)
          .mapToObj(offset ->
              new Change(
                  offset,
                  random.nextInt(1000),
                  "r" + random.nextInt(3),
                  random.nextInt(5) == 0 ? null : random.nextLong(10_000)))
          .toList();

  @Test
  void itGoesOnFromItsSnapshot(@TempDir Path snapshot) throws Exception {
    try (RunningService service = new RunningService(snapshot)) {
      send(service, 4000);
      service.post("/snapshot", "");
      send(service, 5000);
      check(service, 5000);
      service.process.toHandle().destroyForcibly();
    }
    try (RunningService service = new RunningService(snapshot)) {
      check(service, 4000);
      send(service, 6000);
      check(service, 6000);
    }
  }

  /** Sends the log from where the service has come to. */
  private void send(RunningService service, int end) throws Exception {
    for (int next = Integer.parseInt(service.get("/offset")) + 1; next < end; ) {
      next = Integer.parseInt(service.post("/changes", log.subList(next, next + 100))) + 1;
    }
  }

  private void check(RunningService service, int end) throws Exception {
    Map<Long, Account> model = new HashMap<>();
    log.subList(0, end)
        .forEach(change ->
            model.compute(
                change.id(),
                (id, _) ->
                    change.balance() == null
                        ? null
                        : new Account(id, change.region(), change.balance())));
    assertThat(service.get("/offset")).isEqualTo(Integer.toString(end - 1));
    for (long id = 0; id < 30; id++) {
      if (model.containsKey(id)) {
        assertThat(JSON.readValue(service.get("/accounts/" + id), Account.class))
            .isEqualTo(model.get(id));
      } else {
        assertThat(service.ask("/accounts/" + id).statusCode()).isEqualTo(404);
      }
    }
    List<Account> first =
        model.values().stream()
            .filter(account -> "r0".equals(account.region()))
            .sorted(Comparator.comparingLong(Account::balance).thenComparingLong(Account::id))
            .toList()
            .reversed();
    assertThat(JSON.readValue(service.get("/regions/r0/richest"), Account[].class))
        .containsExactlyElementsOf(first.subList(0, 10));
    assertThat(JSON.readValue(service.get("/regions"), Total[].class))
        .hasSize(3)
        .startsWith(
            new Total("r0", first.size(), first.stream().mapToLong(Account::balance).sum()));
  }
}
