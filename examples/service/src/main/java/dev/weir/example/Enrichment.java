package dev.weir.example;

import dev.weir.BroadcastTable;
import dev.weir.ColumnBatch;
import dev.weir.DataFrame;
import dev.weir.PreparedQuery;
import dev.weir.Weir;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Joins each request's events to the customers, whose hash table all requests share. */
@RestController
public class Enrichment {
  /** What is posted. */
  public record Event(long id, long customer) {}

  /** What comes back. A customer who is not known has no credit. */
  public record Enriched(long id, @Nullable Long credit, @Nullable Long edition) {}

  private final Weir weir;
  private final AtomicLong editions = new AtomicLong();
  private final BroadcastTable customers;
  private final PreparedQuery enrich;

  Enrichment(Weir weir) {
    this.weir = weir;
    customers = weir.createBroadcastTable("customers", load(weir, 0), "customer");
    enrich =
        weir.input("events", ColumnBatch.of(Event.class).schema())
            .join(customers.toDF(), "customer", "left")
            .select("id", "credit", "edition")
            .prepare();
  }

  /** A real service would read a file here, or copy a database's {@code ResultSet}. */
  private static DataFrame load(Weir weir, long edition) {
    return weir.sql(
        "SELECT id AS customer, (id * 31 + ?) % 1000 AS credit, ? AS edition FROM range(200000)",
        new Object[] {edition, edition});
  }

  @Scheduled(fixedDelay = 500)
  void refresh() {
    customers.replace(load(weir, editions.incrementAndGet()));
  }

  @PostMapping("/enrich")
  List<Enriched> enrich(@RequestBody List<Event> events) {
    ColumnBatch batch = ColumnBatch.of(Event.class);
    batch.addAll(events, Event.class);
    return enrich.newCall().input("events", batch).run().toList(Enriched.class);
  }
}
