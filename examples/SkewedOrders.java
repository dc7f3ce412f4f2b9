// Shows that partitioning by a key puts all of a hot key's rows in one partition.

import static dev.weir.functions.broadcast;
import static dev.weir.functions.count;
import static dev.weir.functions.sum;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.Row;

record Order(String customer_id, int amount) {}

record Customer(String customer_id) {}

void main() {
  List<Order> orders = new ArrayList<>(Collections.nCopies(700, new Order("C_HOT", 10)));
  List<Customer> customers = new ArrayList<>(List.of(new Customer("C_HOT")));
  for (int number = 1; number <= 100; number++) {
    String id = "C_%03d".formatted(number);
    orders.addAll(Collections.nCopies(3, new Order(id, 20)));
    customers.add(new Customer(id));
  }

  try (Weir weir = Weir.open()) {
    DataFrame joined =
        weir.createDataFrame(orders, Order.class)
            .repartition(8, "customer_id")
            .join(broadcast(weir.createDataFrame(customers, Customer.class)), "customer_id");

    Row totals = joined.agg(count("*"), sum("amount")).first();
    IO.println(totals.getLong(0) + " rows, revenue " + totals.getLong(1));
    long[] sizes = joined.partitionSizes();
    IO.println("partitions " + Arrays.toString(sizes));
    IO.println("largest partition " + Arrays.stream(sizes).max().orElseThrow());
  }
}
