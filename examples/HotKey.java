// Joins a million rows, a fifth of them with one key, without shuffling any of them.

import static dev.weir.functions.broadcast;
import static dev.weir.functions.col;
import static dev.weir.functions.concat;
import static dev.weir.functions.lit;
import static dev.weir.functions.when;

import dev.weir.Column;
import dev.weir.DataFrame;
import dev.weir.Weir;

void main() {
  try (Weir weir = Weir.open()) {
    Column id = col("id");
    Column key = when(id.mod(5).equalTo(0), "hot").otherwise(concat(lit("k"), id.mod(1000)));
    DataFrame facts = weir.range(1_000_000).withColumn("key", key);
    DataFrame keys =
        weir.range(1000)
            .select(concat(lit("k"), id).as("key"))
            .union(weir.range(1).select(lit("hot")));

    IO.println(facts.join(broadcast(keys), "key").count() + " rows");
    IO.println(weir.lastQuery().orElseThrow().plan());
  }
}
