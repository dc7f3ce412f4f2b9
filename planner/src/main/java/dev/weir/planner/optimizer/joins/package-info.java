/** The rules that choose the keys, the types and the order of joins. */
package dev.weir.planner.optimizer.joins;
