/** Profiles as one page of HTML and SVG, which has no script and loads nothing. */
package dev.weir.profile.html;
