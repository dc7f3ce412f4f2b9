// Merges a day's orders into a Delta table of a warehouse, and reports on that table.
// Arguments: the warehouse's folder; a file or folder of CSV with the columns order_id, day, shop,
// amount, status and changed_at; and any settings, as KEY=VALUE. Either path may be s3://bucket/key.
// Running it twice does no harm.

import dev.weir.Weir;

void main(String[] arguments) {
  if (arguments.length < 2) {
    System.err.println("Give the warehouse's folder, and the path of the day's CSV files.");
    System.exit(2);
  }

  Weir.Builder builder = Weir.builder().config("warehouse", arguments[0]);
  for (String setting : List.of(arguments).subList(2, arguments.length)) {
    String[] parts = setting.split("=", 2);
    builder.config(parts[0], parts[1]);
  }

  try (Weir weir = builder.open()) {
    weir.sql(
        """
        CREATE SCHEMA IF NOT EXISTS sales;
        USE sales;

        CREATE TABLE IF NOT EXISTS orders (
          order_id BIGINT NOT NULL, day DATE, shop STRING, amount DECIMAL(12, 2), status STRING, changed_at TIMESTAMP)
        USING delta PARTITIONED BY (day);

        CREATE VIEW IF NOT EXISTS revenue AS
        SELECT day, shop, count(*) AS orders, sum(amount) AS revenue
        FROM orders WHERE status <> 'cancelled' GROUP BY day, shop
        """);

    weir.read()
        .schema("order_id BIGINT, day DATE, shop STRING, amount DECIMAL(12, 2), status STRING, changed_at TIMESTAMP")
        .csv(arguments[1])
        .createOrReplaceTempView("arrived");

    // An order may come several times, and late. Its last change wins.
    weir.sql(
        """
        MERGE INTO orders known
        USING (SELECT * FROM arrived
               QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY changed_at DESC) = 1) latest
        ON known.order_id = latest.order_id
        WHEN MATCHED AND latest.changed_at > known.changed_at THEN UPDATE SET *
        WHEN NOT MATCHED THEN INSERT *;

        OPTIMIZE orders;
        VACUUM orders
        """);

    weir.sql("SELECT * FROM revenue ORDER BY day, shop").show();
  }
}
