/** Rules that rewrite a logical plan into a cheaper one with the same rows. Each is one pass. */
package dev.weir.planner.optimizer;
