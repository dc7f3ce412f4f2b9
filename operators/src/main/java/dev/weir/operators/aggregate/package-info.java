/**
 * Hash aggregation. Lanes aggregate in small tables for as long as that reduces their input, deal
 * what is left into partitions, and then finish one partition at a time.
 */
package dev.weir.operators.aggregate;
