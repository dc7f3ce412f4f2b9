/** Turns a subquery that reads the columns of an enclosing query into plain joins. */
package dev.weir.planner.decorrelation;
