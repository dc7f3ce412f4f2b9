package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DailyJobTest {
  @TempDir Path folder;

  private String run(String day, String rows) throws Exception {
    Path arrived = Files.createDirectories(folder.resolve(day));
    Files.writeString(
        arrived.resolve("orders.csv"), "order_id,day,shop,amount,status,changed_at\n" + rows);
    return Jvm.output(
            Jvm.of(
                "../../examples/DailyJob.java",
                folder.resolve("warehouse").toString(),
                arrived.toString()))
        .replace(" ", "");
  }

  @Test
  @Tag("sweep")
  void eachRunBuildsOnTheLast() throws Exception {
    assertThat(
            run(
                "monday",
                """
                1,2025-03-03,Oslo,10.00,new,2025-03-03 09:00:00
                1,2025-03-03,Oslo,12.00,paid,2025-03-03 10:00:00
                2,2025-03-03,Oslo,5.00,new,2025-03-03 11:00:00
                """))
        .contains("|2025-03-03|Oslo|2|17.00|");
    assertThat(
            run(
                "tuesday",
                """
                1,2025-03-03,Oslo,10.00,new,2025-03-03 09:00:00
                2,2025-03-03,Oslo,5.00,cancelled,2025-03-04 08:00:00
                3,2025-03-04,Bergen,7.50,new,2025-03-04 12:00:00
                """))
        .contains("|2025-03-03|Oslo|1|12.00|", "|2025-03-04|Bergen|1|7.50|");
  }
}
