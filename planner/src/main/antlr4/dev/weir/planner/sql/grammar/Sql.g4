// Weir's SQL. Lists are written as loops rather than recursion, so that their length costs no stack.
grammar Sql;

options { caseInsensitive = true; }

script : statement? (';' statement?)* EOF ;

singleExpression : selectItem EOF ;

singleType : dataType EOF ;

tableSchema : columnDefinition (',' columnDefinition)* EOF ;

columnDefinition : identifier ':'? dataType (NOT NULL)? ;

statement
    : query                                                                     # queryStatement
    | EXPLAIN (ANALYZE | EXTENDED | FORMATTED)? query                           # explain
    | CACHE TABLE identifier (AS? query)?                                       # cacheTable
    | UNCACHE TABLE (IF EXISTS)? identifier                                     # uncacheTable
    | CREATE (OR REPLACE)? (TEMPORARY | TEMP) VIEW identifier columnNames? AS query # createView
    | DROP VIEW (IF EXISTS)? identifier                                         # dropView
    | SET (~';')*                                                               # setting
    ;

query
    : (WITH namedQuery (',' namedQuery)*)?
      queryTerm (setOperator queryTerm)*
      (ORDER BY sortItem (',' sortItem)*)?
      (LIMIT (ALL | limit=expression))?
      (OFFSET offset=expression)?
    ;

namedQuery : identifier columnNames? AS? '(' query ')' ;

setOperator : kind=(UNION | INTERSECT | EXCEPT | MINUS) (ALL | DISTINCT)? ;

queryTerm
    : select            # selectTerm
    | values tableAlias? # valuesTerm
    | TABLE identifier  # tableTerm
    | '(' query ')'     # nestedTerm
    ;

select
    : SELECT (HINT_START hint (','? hint)* HINT_END)* (DISTINCT | ALL)? selectItem (',' selectItem)*
      (FROM relation (',' relation)*)?
      (WHERE where=expression)?
      (GROUP BY groups+=expression (',' groups+=expression)*)?
      (HAVING having=expression)?
    ;

hint : identifier ('(' value (',' value)* ')')? ;

selectItem : expression (AS identifier | bareAlias)? ;

sortItem : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;

values : VALUES expression (',' expression)* ;

relation : source join* ;

join : NATURAL? joinType JOIN source (ON expression | USING columnNames)? ;

joinType : (INNER | CROSS | (LEFT | RIGHT | FULL) OUTER? | LEFT? (SEMI | ANTI))? ;

source
    : values tableAlias?                                            # valuesSource
    | identifier '(' (expression (',' expression)*)? ')' tableAlias? # functionSource
    | identifier ('.' identifier)* tableAlias?                      # tableSource
    | '(' query ')' tableAlias?                                     # querySource
    | '(' relation ')' tableAlias?                                  # nestedSource
    ;

tableAlias : (AS identifier | bareAlias) columnNames? ;

columnNames : '(' identifier (',' identifier)* ')' ;

expression
    : (NOT | '!') expression              # not
    | value predicate?                    # predicated
    | expression operator=AND expression  # connective
    | expression operator=OR expression   # connective
    ;

predicate
    : NOT? BETWEEN value AND value                  # between
    | NOT? IN '(' query ')'                         # inQuery
    | NOT? IN '(' expression (',' expression)* ')'  # inList
    | NOT? LIKE value (ESCAPE STRING)?              # like
    | IS NOT? kind=(NULL | TRUE | FALSE | UNKNOWN)  # is
    | IS NOT? DISTINCT FROM value                   # distinctFrom
    ;

value
    : value '::' dataType                                                           # castSuffix
    | operator=('-' | '+') value                                                    # signed
    | value operator=('*' | '/' | '%' | DIV) value                                  # binary
    | value operator=('+' | '-' | '||') value                                       # binary
    | value operator=('=' | '==' | '<=>' | '<>' | '!=' | '<' | '<=' | '>' | '>=') value # binary
    | NUMBER                                                                        # number
    | STRING+                                                                       # string
    | BINARY_STRING                                                                 # binaryString
    | kind=(NULL | TRUE | FALSE)                                                    # keywordConstant
    | identifier STRING                                                             # typedConstant
    | CASE operand=expression? (WHEN conditions+=expression THEN results+=expression)+
      (ELSE otherwise=expression)? END                                              # case
    | kind=(CAST | TRY_CAST) '(' expression AS dataType ')'                         # cast
    | EXISTS? '(' query ')'                                                         # subquery
    | '(' expression (',' expression)* ')'                                          # parenthesised
    | identifier '(' value FROM value (FOR value)? ')'                              # callFrom
    | identifier '(' ((DISTINCT | ALL)? expression (',' expression)*)? ')'       # call
    | (identifier '.')* '*'                                                         # star
    | identifier ('.' identifier)*                                                  # name
    ;

dataType : identifier ('(' NUMBER (',' NUMBER)? ')')? ;

identifier : bareAlias | clauseWord ;

// An alias without AS: any name that could not start the next clause.
bareAlias
    : IDENTIFIER | QUOTED_IDENTIFIER
    | ANALYZE | CACHE | CREATE | DROP | ESCAPE | EXPLAIN | EXTENDED | FIRST | FORMATTED | IF | LAST
    | NULLS | REPLACE | SET | TEMP | TEMPORARY | UNCACHE | UNKNOWN | VIEW
    ;

clauseWord
    : ANTI | ASC | BY | CROSS | DESC | DIV | END | EXCEPT | FOR | FULL | GROUP | INNER | INTERSECT | LEFT | LIKE
    | LIMIT | MINUS | NATURAL | OFFSET | ORDER | OUTER | RIGHT | SEMI | TABLE | VALUES
    ;

ALL : 'ALL' ;
ANALYZE : 'ANALYZE' ;
AND : 'AND' ;
ANTI : 'ANTI' ;
AS : 'AS' ;
ASC : 'ASC' ;
BETWEEN : 'BETWEEN' ;
BY : 'BY' ;
CACHE : 'CACHE' ;
CASE : 'CASE' ;
CAST : 'CAST' ;
CREATE : 'CREATE' ;
CROSS : 'CROSS' ;
DESC : 'DESC' ;
DISTINCT : 'DISTINCT' ;
DIV : 'DIV' ;
DROP : 'DROP' ;
ELSE : 'ELSE' ;
END : 'END' ;
ESCAPE : 'ESCAPE' ;
EXCEPT : 'EXCEPT' ;
EXISTS : 'EXISTS' ;
EXPLAIN : 'EXPLAIN' ;
EXTENDED : 'EXTENDED' ;
FALSE : 'FALSE' ;
FIRST : 'FIRST' ;
FOR : 'FOR' ;
FORMATTED : 'FORMATTED' ;
FROM : 'FROM' ;
FULL : 'FULL' ;
GROUP : 'GROUP' ;
HAVING : 'HAVING' ;
IF : 'IF' ;
IN : 'IN' ;
INNER : 'INNER' ;
INTERSECT : 'INTERSECT' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
LAST : 'LAST' ;
LEFT : 'LEFT' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
MINUS : 'MINUS' ;
NATURAL : 'NATURAL' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
NULLS : 'NULLS' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
OUTER : 'OUTER' ;
REPLACE : 'REPLACE' ;
RIGHT : 'RIGHT' ;
SELECT : 'SELECT' ;
SEMI : 'SEMI' ;
SET : 'SET' ;
TABLE : 'TABLE' ;
TEMP : 'TEMP' ;
TEMPORARY : 'TEMPORARY' ;
THEN : 'THEN' ;
TRUE : 'TRUE' ;
TRY_CAST : 'TRY_CAST' ;
UNCACHE : 'UNCACHE' ;
UNION : 'UNION' ;
UNKNOWN : 'UNKNOWN' ;
USING : 'USING' ;
VALUES : 'VALUES' ;
VIEW : 'VIEW' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;

NUMBER : (DIGITS ('.' [0-9]*)? | '.' DIGITS) ('E' [+-]? DIGITS)? ('BD' | [LSYDF])? ;
BINARY_STRING : 'X\'' ~'\''* '\'' ;
STRING
    : '\'' (~['\\] | '\\' . | '\'\'')* '\''
    | '"' (~["\\] | '\\' . | '""')* '"'
    | 'R\'' ~'\''* '\''
    ;
// A name may start with digits, so that 1st is one word and not the number 1 with the alias st.
IDENTIFIER options { caseInsensitive = false; } : [\p{L}0-9_]+ ;
QUOTED_IDENTIFIER : '`' (~'`' | '``')* '`' ;

OPEN : '(' ;
CLOSE : ')' ;
HINT_START : '/*+' ;
HINT_END : '*/' ;
// Block comments nest; the lexer's subclass counts them, which needs no recursion.
COMMENT_START : '/*' ;
LINE_COMMENT : '--' ~[\r\n]* -> skip ;
SPACE : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
// Any other character reaches the parser, which reports it with its place.
OTHER : . ;

fragment DIGITS : [0-9]+ ;
