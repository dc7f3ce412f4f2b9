package dev.weir.stress;

import static dev.weir.stress.RandomQuery.any;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A seeded query that makes nested values and takes them apart, with lambdas inside lambdas.
 *
 * <p>It grows from forms, each in Weir's words and then, after {@code ::}, in DuckDB's if they
 * differ. In a form, {@code #N1} is a hole for a number, {@code #B1} for a condition, {@code #A1}
 * for an array of numbers, {@code #S1} for a struct of a number {@code k} and an array {@code v},
 * and {@code #L1} for an array of such structs. A hole such as {@code #N2@S} is a lambda's body,
 * which may read the parameter {@code $}, here a struct.
 */
final class RandomNestedQuery {
  private static final Pattern HOLE = Pattern.compile("#([NBASL])\\d(?:@([NS]))?");
  private static final int DEPTH = 3;

  private static final List<String> NUMBERS =
      List.of(
          "size(#A1) :: len(#A1)",
          "size(#L1) :: len(#L1)",
          "try_element_at(#A1, -1) :: (#A1)[-1]",
          "get(#A1, 1) :: (#A1)[2]",
          "array_max(#A1) :: list_max(#A1)",
          "(#S1).k",
          "(#N1 + #N2)",
          "IF(#B1, #N1, #N2)",
          "aggregate(#A1, 0L, (t$, $) -> t$ + coalesce(#N1@N, 1)) :: list_sum([0] || list_transform(#A1, lambda $: coalesce(#N1@N, 1)))::BIGINT",
          "aggregate(#L1, 0L, (t$, $) -> t$ + coalesce(#N1@S, 1)) :: list_sum([0] || list_transform(#L1, lambda $: coalesce(#N1@S, 1)))::BIGINT");
  private static final List<String> CONDITIONS =
      List.of(
          "(#N1 < #N2)",
          "(#N1 % 2 = 0)",
          "(#S1 IS NULL)",
          "(#B1 OR #B2)",
          "exists(#A1, $ -> coalesce(#B1@N, false)) :: (len(list_filter(#A1, lambda $: #B1@N)) > 0)",
          "forall(#L1, $ -> coalesce(#B1@S, true)) :: (len(list_filter(#L1, lambda $: NOT #B1@S)) = 0)");
  private static final List<String> ARRAYS =
      List.of(
          "array(bigint(#N1), #N2) :: [#N1, #N2]",
          "transform(#A1, $ -> bigint(#N1@N)) :: list_transform(#A1, lambda $: #N1@N)",
          "transform(#L1, ($, i$) -> bigint(#N1@S) + i$) :: list_transform(#L1, lambda $, i$: #N1@S + i$ - 1)",
          "filter(#A1, $ -> #B1@N) :: list_filter(#A1, lambda $: #B1@N)",
          "flatten(transform(#A1, $ -> coalesce(#A2@N, array()))) :: flatten(list_transform(#A1, lambda $: #A2@N))",
          "concat(#A1, #A2) :: (#A1 || #A2)",
          "slice(#A1, 2, 2) :: list_slice(#A1, 2, 3)",
          "array_sort(#A1) :: list_sort(#A1)",
          "array_sort(array_compact(#A1), (l$, r$) -> int(sign(r$ - l$))) :: list_sort(list_filter(#A1, lambda $: $ IS NOT NULL), 'DESC')",
          "from_json(to_json(#A1), 'ARRAY<BIGINT>') :: #A1",
          "transform_values(map(1, #A1, 2, #A2), (k$, v$) -> reverse(v$))[2] :: list_slice(#A2, -1, 1, -1)",
          "(#S1).v",
          "(#L1).k :: list_transform(#L1, lambda $: $.k)",
          "coalesce(#A1, #A2)",
          "IF(#B1, #A1, #A2)");
  private static final List<String> STRUCTS =
      List.of(
          "named_struct('k', bigint(#N1), 'v', #A1) :: {'k': #N1, 'v': #A1}",
          "get(#L1, 0) :: (#L1)[1]",
          "from_json(to_json(#S1), 'k BIGINT, v ARRAY<BIGINT>') :: #S1",
          "IF(#B1, #S1, NULL)");
  private static final List<String> LISTS =
      List.of(
          "array(#S1, #S2) :: [#S1, #S2]",
          "transform(#A1, $ -> #S1@N) :: list_transform(#A1, lambda $: #S1@N)",
          "filter(#L1, $ -> #B1@S) :: list_filter(#L1, lambda $: #B1@S)",
          "concat(#L1, #L2) :: (#L1 || #L2)",
          "IF(#B1, #L1, #L2)");

  private static final String STORED_LIST =
      "transform(nu, $ -> named_struct('k', bigint(id), 'v', CAST($.a AS ARRAY<BIGINT>)))"
          + " :: list_transform(nu, lambda $: {'k': id::BIGINT, 'v': $.a::BIGINT[]})";

  /** In these, {@code <a>} and {@code <b>} stand for the tables. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT id, #A1, #L1, #N1 FROM <a> x",
          "SELECT #S1, nu, ma FROM <a> x WHERE #B1",
          "SELECT id, e, size(l) FROM (SELECT id, l, explode(l) AS e FROM (SELECT id, #L1 AS l FROM <a> x) y) z"
              + " :: SELECT id, unnest(l), len(l) FROM (SELECT id, #L1 AS l FROM <a> x) y",
          "SELECT g, count(*), sort_array(collect_list(n)) FROM (SELECT #L1 AS g, #N1 AS n FROM <a> x) y GROUP BY g",
          "SELECT p.id, q.id, p.l, q.r.v, q.r IS NULL FROM (SELECT id, #L1 AS l FROM <a> x) p FULL JOIN (SELECT id, #S1 AS r FROM <b> y) q ON p.id = q.id + 3",
          "SELECT p.id, count(q.id) FROM (SELECT id, #A1 AS v FROM <a> x) p LEFT JOIN (SELECT id, #A2 AS v FROM <b> y) q ON p.v = q.v GROUP BY p.id",
          "SELECT id, lag(#L1) OVER (PARTITION BY bo ORDER BY id), collect_list(#S1) OVER (ORDER BY id ROWS 2 PRECEDING) FROM a"
              + " :: SELECT id, lag(#L1) OVER (PARTITION BY bo ORDER BY id), list_filter(list(#S1) OVER (ORDER BY id ROWS 2 PRECEDING), lambda $: $ IS NOT NULL) FROM a");

  private record Text(String weir, String duck) {}

  private record Parameter(String name, String kind) {}

  private final Random random;
  private int forms;

  private RandomNestedQuery(Random random) {
    this.random = random;
  }

  static RandomQuery next(Random random) {
    String form =
        any(QUERIES, random)
            .replace("<a>", RandomQuery.table("a", random))
            .replace("<b>", RandomQuery.table("b", random));
    Text text = new RandomNestedQuery(random).fill(form, DEPTH, List.of());
    return new RandomQuery(text.weir, RandomQuery.forDuck(text.duck), false, 0);
  }

  private Text fill(String form, int depth, List<Parameter> scope) {
    String parameter = "x" + forms++;
    String[] words = form.replace("$", parameter).split(" :: ", -1);
    String weir = words[0];
    String duck = words[words.length - 1];
    for (Matcher hole = HOLE.matcher(words[0]); hole.find(); ) {
      List<Parameter> inner = new ArrayList<>(scope);
      if (hole.group(2) != null) {
        inner.add(new Parameter(parameter, hole.group(2)));
      }
      String kind = hole.group(1);
      boolean last = depth <= 0 || random.nextInt(5) == 0;
      Text part = fill(any(last ? leaves(kind, inner) : branches(kind), random), depth - 1, inner);
      weir = weir.replace(hole.group(), part.weir);
      duck = duck.replace(hole.group(), part.duck);
    }
    return new Text(weir, duck);
  }

  private static List<String> branches(String kind) {
    return switch (kind) {
      case "N" -> NUMBERS;
      case "B" -> CONDITIONS;
      case "A" -> ARRAYS;
      case "S" -> STRUCTS;
      default -> LISTS;
    };
  }

  /** Returns the forms that end an expression. Inside a lambda, most read a parameter. */
  private List<String> leaves(String kind, List<Parameter> scope) {
    Parameter read = scope.isEmpty() || random.nextInt(4) == 0 ? null : any(scope, random);
    boolean struct = read != null && read.kind.equals("S");
    return switch (kind) {
      case "N" ->
          read != null
              ? List.of(read.name + (struct ? ".k" : ""))
              : List.of("CAST(id AS BIGINT)", "CAST(ti AS BIGINT)", "CAST(sm AS BIGINT)");
      case "B" ->
          read != null
              ? List.of("(" + read.name + (struct ? ".k" : "") + " % 3 <> 1)")
              : List.of("bo", "(id % 3 = 0)");
      case "A" ->
          struct
              ? List.of(read.name + ".v")
              : List.of(
                  "CAST(st.l AS ARRAY<BIGINT>) :: st.l::BIGINT[]",
                  "CAST(nu[0].a AS ARRAY<BIGINT>) :: (nu[1].a)::BIGINT[]",
                  "sequence(0L, id % 5) :: range(id % 5 + 1)");
      case "S" -> List.of(struct ? read.name : STRUCTS.getFirst());
      default -> List.of(STORED_LIST);
    };
  }
}
