/** What the planner and the runtime see of stored data. */
package dev.weir.expressions.table;
