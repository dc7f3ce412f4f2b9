/** The rules that rewrite aggregations, and the windows and joins that they stand on. */
package dev.weir.planner.optimizer.aggregation;
