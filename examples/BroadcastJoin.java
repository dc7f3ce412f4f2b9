// Joins employees to a small table of departments, which every worker shares.

import static dev.weir.functions.broadcast;

import dev.weir.DataFrame;
import dev.weir.Weir;

record Employee(int id, String name, Integer dept) {}

record Department(int dept, String title) {}

void main() {
  try (Weir weir = Weir.open()) {
    DataFrame employees =
        weir.createDataFrame(
            List.of(
                new Employee(1, "Alice", 101),
                new Employee(2, "Bob", 102),
                new Employee(3, "Charlie", null),
                new Employee(4, "David", 104),
                new Employee(5, "Eve", 101)),
            Employee.class);
    DataFrame departments =
        weir.createDataFrame(
            List.of(
                new Department(101, "HR"),
                new Department(102, "IT"),
                new Department(103, "Marketing")),
            Department.class);

    // Charlie's null matches nothing, and there is no department 104.
    DataFrame joined = employees.join(broadcast(departments), "dept");
    joined.orderBy("id").show();
    joined.explain();
    IO.println(joined.count() + " rows");
  }
}
