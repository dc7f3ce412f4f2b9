/** Terms that plans and operators share. */
package dev.weir.expressions.relation;
