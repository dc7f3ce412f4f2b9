// Weir's SQL. Lists are written as loops rather than recursion, so that their length costs no stack.
grammar Sql;

options { caseInsensitive = true; }

@parser::members {
/** Returns whether the next word starts an ASOF join, and so is no alias. */
private boolean atAsOfJoin() {
  return _input.LA(1) == ASOF
      && switch (_input.LA(2)) {
        case JOIN, INNER, LEFT, RIGHT, FULL, SEMI, ANTI -> true;
        default -> false;
      };
}
}

script : statement? (';' statement?)* EOF ;

singleExpression : selectItem EOF ;

singleType : dataType EOF ;

tableSchema : columnDefinition (',' columnDefinition)* EOF ;

columnDefinition : identifier ':'? dataType (NOT NULL)? (COMMENT STRING)? ;

singleTableName : tableName EOF ;

tableName : identifier ('.' identifier)* ;

statement
    : query                                                                     # queryStatement
    | EXPLAIN detail=(ANALYZE | COST | EXTENDED | FORMATTED)? query             # explain
    | functionStatement                                                         # function
    | CACHE LAZY? TABLE tableName (OPTIONS properties)? (AS? query)?            # cacheTable
    | UNCACHE TABLE (IF EXISTS)? tableName                                      # uncacheTable
    | (CREATE (OR REPLACE)? (TEMPORARY | TEMP)? | ALTER) VIEW (IF NOT EXISTS)? tableName
      ('(' viewColumn (',' viewColumn)* ')')?
      (COMMENT STRING)? (TBLPROPERTIES properties)? AS query                    # createView
    | (CREATE (OR REPLACE)? EXTERNAL? | REPLACE) TABLE (IF NOT EXISTS)? tableName
      (LIKE tableName | '(' tableElement (',' tableElement)* ')')?
      tableClause* (AS? query)?                                                 # createTable
    | CREATE INDEX (IF NOT EXISTS)? identifier ON TABLE? tableName columnNames  # createIndex
    | DROP INDEX (IF EXISTS)? identifier ON TABLE? tableName                    # dropIndex
    | EXPLAIN? (WITH RECURSIVE? namedQuery (',' namedQuery)*)? change                      # changeStatement
    | (WITH RECURSIVE? namedQuery (',' namedQuery)*)?
      insertTarget query                                                        # insert
    | (WITH RECURSIVE? namedQuery (',' namedQuery)*)? from insertBranch+          # multiInsert
    | TRUNCATE TABLE tableName partition?                                       # truncate
    | DROP (VIEW | TABLE) (IF EXISTS)? tableName PURGE?                         # drop
    | command                                                                   # onCatalog
    | (DESCRIBE | DESC) QUERY? query                                            # describeQuery
    | RESET (~';')*                                                             # reset
    | CREATE (OR REPLACE)? (TEMPORARY | TEMP) VIEW identifier
      ('(' columnDefinition (',' columnDefinition)* ')')? fileFormat            # createFileView
    | INSERT OVERWRITE LOCAL? DIRECTORY STRING? fileFormat (PARTITIONED BY folders=columnNames)?
      (CLUSTERED BY keys=columnNames)? (SORTED BY sorted=columnNames)? (INTO NUMBER BUCKETS)?
      query                                                                     # insertDirectory
    | SET TIME ZONE value                                                       # timeZone
    | SET (~';')*                                                               # setting
    ;

command
    : USE schemaWord? tableName                                                 # use
    | CREATE schemaWord (IF NOT EXISTS)? tableName
      (COMMENT comment=STRING | LOCATION location=STRING | WITH (DBPROPERTIES | PROPERTIES) properties)* # createSchema
    | DROP schemaWord (IF EXISTS)? tableName (RESTRICT | CASCADE)?              # dropSchema
    | ALTER (TABLE | VIEW) tableName alteration                                 # alter
    | COMMENT ON TABLE tableName IS (STRING | NULL)                             # commentOn
    | MSCK? REPAIR TABLE tableName ((ADD | SYNC) PARTITIONS)?                   # repair
    | REFRESH TABLE? tableName                                                  # refresh
    | ANALYZE TABLE tableName partition? statistics                             # analyzeTable
    | ANALYZE TABLES ((FROM | IN) tableName)? COMPUTE STATISTICS NOSCAN?        # analyzeTables
    | CLEAR CACHE                                                               # clearCache
    | OPTIMIZE loggedTable (WHERE expression)?
      (ZORDER BY (columnNames | identifier (',' identifier)*))?                 # optimize
    | VACUUM loggedTable (RETAIN NUMBER UNIT)? (DRY RUN)?                       # vacuum
    | SHOW (SCHEMAS | DATABASES | NAMESPACES) (LIKE? STRING)?                   # showSchemas
    | SHOW CURRENT schemaWord                                                   # showCurrentSchema
    | SHOW (TABLES | VIEWS) ((FROM | IN) tableName)? (LIKE? STRING)?            # showTables
    | SHOW COLUMNS (FROM | IN) tableName ((FROM | IN) identifier)?              # showColumns
    | SHOW PARTITIONS tableName partition?                                      # showPartitions
    | SHOW CREATE TABLE tableName                                               # showCreate
    | SHOW TBLPROPERTIES tableName ('(' optionKey ')')?                         # showProperties
    | (DESCRIBE | DESC) schemaWord EXTENDED? tableName                          # describeSchema
    | (DESCRIBE | DESC) DETAIL loggedTable                                      # describeDetail
    | (DESCRIBE | DESC) HISTORY loggedTable (LIMIT NUMBER)?                     # describeHistory
    | (DESCRIBE | DESC) TABLE? (EXTENDED | FORMATTED)? tableName identifier?    # describeTable
    ;

insertTarget
    : INSERT (INTO | OVERWRITE) TABLE? tableName partition? (columnNames | BY NAME)? (REPLACE WHERE expression)?
    ;

insertBranch : insertTarget select arrangement ;

statistics : COMPUTE STATISTICS (NOSCAN | FOR ALL COLUMNS | FOR COLUMNS identifier (',' identifier)*)? ;

schemaWord : SCHEMA | DATABASE | NAMESPACE ;

loggedTable : tableName | STRING ;

alteration
    : RENAME TO tableName                                                       # rename
    | ADD (COLUMN | COLUMNS)
      ('(' columnDefinition (',' columnDefinition)* ')' | columnDefinition (',' columnDefinition)*) # addColumns
    | SET TBLPROPERTIES properties                                              # setProperties
    | SET LOCATION STRING                                                       # setLocation
    | UNSET TBLPROPERTIES (IF EXISTS)? '(' optionKey (',' optionKey)* ')'       # unsetProperties
    | ADD (IF NOT EXISTS)? placedPartition+                                     # addPartitions
    | DROP (IF EXISTS)? partition (',' partition)* PURGE?                       # dropPartitions
    | RECOVER PARTITIONS                                                        # recoverPartitions
    ;

partition : PARTITION '(' partitionValue (',' partitionValue)* ')' ;

partitionValue : identifier ('=' value)? ;

placedPartition : partition (LOCATION STRING)? ;

viewColumn : identifier (COMMENT STRING)? ;

tableClause
    : (USING | STORED AS) identifier                                            # formatClause
    | OPTIONS properties                                                        # optionsClause
    | TBLPROPERTIES properties                                                  # propertiesClause
    | COMMENT STRING                                                            # commentClause
    | LOCATION STRING                                                           # locationClause
    | PARTITIONED BY
      '(' (identifier (',' identifier)* | columnDefinition (',' columnDefinition)*) ')' # partitionsClause
    | CLUSTERED BY columnNames (SORTED BY '(' identifier ASC? (',' identifier ASC?)* ')')?
      INTO NUMBER BUCKETS                                                       # bucketsClause
    ;

tableElement
    : (CONSTRAINT identifier)? PRIMARY KEY columnNames
    | columnDefinition (PRIMARY KEY (NOT NULL)? (COMMENT STRING)?)?
    ;

change
    : UPDATE tableName tableAlias? SET assignment (',' assignment)* (WHERE expression)? # update
    | DELETE FROM tableName tableAlias? (WHERE expression)?                             # delete
    | MERGE INTO tableName tableAlias? USING source ON expression mergeClause+          # merge
    ;

assignment : qualifiedName '=' expression ;

mergeClause
    : WHEN NOT? MATCHED (BY (SOURCE | TARGET))? (AND condition=expression)? THEN
      ( DELETE
      | UPDATE SET (all='*' | assignment (',' assignment)*)
      | INSERT (all='*' | '(' qualifiedName (',' qualifiedName)* ')' VALUES '(' given+=expression (',' given+=expression)* ')')
      )
    ;

fileFormat : USING identifier (OPTIONS properties)? ;

properties : '(' fileOption (',' fileOption)* ')' ;

fileOption : optionKey '='? given=(STRING | NUMBER | TRUE | FALSE) ;

optionKey : identifier ('.' identifier)* | STRING ;

functionStatement
    : CREATE (OR REPLACE)? (TEMPORARY | TEMP)? FUNCTION (IF NOT EXISTS)? functionName
        '(' (functionParameter (',' functionParameter)*)? ')'
        (RETURNS (TABLE ('(' columnDefinition (',' columnDefinition)* ')')? | dataType))?
        (LANGUAGE SQL | NOT? DETERMINISTIC | CONTAINS SQL | READS SQL DATA | COMMENT STRING)*
        RETURN (query | expression)                                     # createFunction
    | DROP (TEMPORARY | TEMP)? FUNCTION (IF EXISTS)? functionName       # dropFunction
    | SHOW kind=identifier? FUNCTIONS (LIKE? (STRING | functionName))?  # showFunctions
    | (DESCRIBE | DESC) FUNCTION EXTENDED? (functionName | symbol=~';') # describeFunction
    ;
functionName : schemaPrefix? identifier ;
schemaPrefix : (identifier '.')+ ;
functionParameter : identifier dataType (DEFAULT expression)? (COMMENT STRING)? ;

query
    : (WITH RECURSIVE? namedQuery (',' namedQuery)*)?
      queryTerm (setOperator queryTerm)* arrangement pipe*
    ;

arrangement
    : ((DISTRIBUTE | CLUSTER) BY distributes+=expression (',' distributes+=expression)*)?
      ((ORDER | SORT) BY sortItem (',' sortItem)*)?
      (WINDOW namedWindow (',' namedWindow)*)?
      (LIMIT (ALL | limit=expression))?
      (OFFSET offset=expression)?
    ;

pipe : '|>' pipeOperator? arrangement arrangement ;

pipeOperator
    : select                                                    # pipeSelect
    | EXTEND selectItem (',' selectItem)*                       # pipeExtend
    | SET assignment (',' assignment)*                          # pipeSet
    | DROP qualifiedName (',' qualifiedName)*                   # pipeDrop
    | AS identifier                                             # pipeAlias
    | WHERE expression                                          # pipeWhere
    | AGGREGATE (results+=selectItem (',' results+=selectItem)*)?
      (GROUP BY keys+=selectItem (',' keys+=selectItem)*)?      # pipeAggregate
    | sample                                                    # pipeSample
    | extension                                                 # pipeExtension
    | setOperator queryTerm                                     # pipeSetOperation
    ;

namedQuery : identifier columnNames? (MAX RECURSION LEVEL NUMBER)? AS? '(' query ')' ;

setOperator : kind=(UNION | INTERSECT | EXCEPT | MINUS) (ALL | DISTINCT)? ;

queryTerm
    : select            # selectTerm
    | values tableAlias? # valuesTerm
    | TABLE tableName   # tableTerm
    | from select?      # fromTerm
    | '(' query ')'     # nestedTerm
    ;

select
    : SELECT (HINT_START hint (','? hint)* HINT_END)* (DISTINCT | ALL)? selectItem (',' selectItem)*
      from?
      (WHERE where=expression)?
      groupBy?
      (HAVING having=expression)?
      (WINDOW namedWindow (',' namedWindow)*)?
      (QUALIFY qualify=expression)?
    ;

from : FROM relation (',' relation)* lateralView* ;

lateralView
    : LATERAL VIEW OUTER? function=identifier '(' (expression (',' expression)*)? ')' qualifier=bareAlias?
      (AS identifier (',' identifier)* | bareAlias (',' bareAlias)*)?
    ;

groupBy : GROUP BY groupItem (',' groupItem)* (WITH (ROLLUP | CUBE) | groupingSets)? ;

groupItem
    : kind=(ROLLUP | CUBE) '(' expression (',' expression)* ')'
    | groupingSets
    | '(' ')'
    | expression
    ;

groupingSets : GROUPING SETS '(' groupItem (',' groupItem)* ')' ;

namedWindow : identifier AS windowSpec ;

windowSpec
    : identifier
    | '(' identifier ')'
    | '(' ((PARTITION | DISTRIBUTE | CLUSTER) BY expression (',' expression)*)?
      ((ORDER | SORT) BY sortItem (',' sortItem)*)?
      (unit=(ROWS | RANGE) (BETWEEN frameBound AND frameBound | frameBound))? ')'
    ;

frameBound : CURRENT ROW | (UNBOUNDED | value) (PRECEDING | FOLLOWING) ;

hint : identifier ('(' value (',' value)* ')')? ;

selectItem : expression (AS anyWord | AS columnNames | itemAlias)? ;

itemAlias
    : bareAlias
    | ALL | ANTI | ASC | CROSS | DESC | END | FULL | INNER | LEFT | NATURAL | OUTER | RIGHT | SEMI | TABLE | VALUES
    ;

sortItem : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;

values : VALUES row (',' row)* ;

row : '(' selectItem (',' selectItem)* ')' | expression ;

relation : source extension* ;

extension : join | pivot | unpivot ;

pivot
    : PIVOT '(' results+=selectItem (',' results+=selectItem)* FOR columnList
      IN '(' choices+=selectItem (',' choices+=selectItem)* ')' ')' tableAlias?
    ;

unpivot
    : UNPIVOT ((INCLUDE | EXCLUDE) NULLS)? '(' (identifier | columnNames) FOR name=identifier
      IN '(' unpivoted (',' unpivoted)* ')' ')' tableAlias?
    ;

unpivoted : columnList (AS? identifier)? ;

columnList : qualifiedName | '(' qualifiedName (',' qualifiedName)* ')' ;

join : (NATURAL | ASOF)? joinType JOIN source ((ON expression | USING columnNames) (TOLERANCE value)?)? ;

joinType : (INNER | CROSS | (LEFT | RIGHT | FULL) OUTER? | LEFT? (SEMI | ANTI))? ;

source
    : values tableAlias?                                            # valuesSource
    | LATERAL? schemaPrefix? identifier '(' (expression (',' expression)*)? ')' tableAlias? # functionSource
    | identifier ('.' identifier)* asOf? sample? tableAlias?        # tableSource
    | LATERAL? '(' query ')' sample? tableAlias?                    # querySource
    | '(' relation ')' sample? tableAlias?                          # nestedSource
    ;

asOf : identifier AS OF (NUMBER | STRING) ;

sample : TABLESAMPLE '(' value (PERCENT | ROWS) ')' (REPEATABLE '(' value ')')? ;

tableAlias : (AS identifier | {!atAsOfJoin()}? bareAlias) columnNames? ;

columnNames : '(' identifier (',' identifier)* ')' ;

expression
    : (NOT | '!') expression              # not
    | value predicate?                    # predicated
    | expression operator=AND expression  # connective
    | expression operator=OR expression   # connective
    | (identifier | columnNames) '->' expression # lambda
    | identifier '=>' expression                                        # namedArgument
    ;

predicate
    : NOT? BETWEEN value AND value                  # between
    | NOT? IN '(' query ')'                         # inQuery
    | NOT? IN '(' expression (',' expression)* ')'  # inList
    | NOT? kind=(LIKE | ILIKE) (ANY | SOME | ALL) '(' expression (',' expression)* ')' # likeList
    | NOT? kind=(LIKE | ILIKE) value (ESCAPE STRING)? # like
    | NOT? (RLIKE | REGEXP) value                   # regexp
    | IS NOT? kind=(NULL | TRUE | FALSE | UNKNOWN)  # is
    | IS NOT? DISTINCT FROM value                   # distinctFrom
    ;

value
    : value '[' expression ']'                                                      # subscript
    | value '.' identifier                                                          # field
    | value '::' dataType                                                           # castSuffix
    | operator=('-' | '+' | '~') value                                                    # signed
    | value operator=('*' | '/' | '%' | DIV) value                                  # binary
    | value operator=('+' | '-' | '||') value                                       # binary
    | value operator=('<<' | '>>' | '>>>') value                                    # binary
    | value operator='&' value                                                      # binary
    | value operator='^' value                                                      # binary
    | value operator='|' value                                                      # binary
    | value operator=('=' | '==' | '<=>' | '<>' | '!=' | '<' | '<=' | '>' | '>=') value # binary
    | ('?' | ':' identifier)                                                        # parameter
    | NUMBER                                                                        # number
    | STRING+                                                                       # string
    | BINARY_STRING                                                                 # binaryString
    | kind=(NULL | TRUE | FALSE)                                                    # keywordConstant
    | INTERVAL (intervalPart+ (TO UNIT)? | STRING)                                  # interval
    | TRIM '(' side=(BOTH | LEADING | TRAILING)? value? FROM value ')'              # trim
    | STRUCT '(' (selectItem (',' selectItem)*)? ')'                                # struct
    | POSITION '(' value IN value ')'                                               # position
    | OVERLAY '(' value PLACING value FROM value (FOR value)? ')'                   # overlay
    | (CURRENT_DATE | CURRENT_TIMESTAMP) ('(' ')')?                                 # clock
    | identifier STRING                                                             # typedConstant
    | CASE operand=expression? (WHEN conditions+=expression THEN results+=expression)+
      (ELSE otherwise=expression)? END                                              # case
    | kind=(CAST | TRY_CAST) '(' expression AS dataType ')'                         # cast
    | EXISTS? '(' query ')'                                                         # subquery
    | EXISTS '(' expression (',' expression)+ ')'                                   # existsCall
    | '(' expression (',' expression)* ')'                                          # parenthesised
    | schemaPrefix? identifier
        '(' ((DISTINCT | ALL)? expression ((',' expression)* | FROM value (FOR value)?) (IGNORE NULLS)?)? ')'
      (WITHIN GROUP '(' ORDER BY sortItem (',' sortItem)* ')')? (FILTER '(' WHERE filter=expression ')')?
      ((IGNORE | RESPECT) NULLS)? (OVER windowSpec)?                                # call
    | (identifier '.')* '*' (EXCEPT '(' qualifiedName (',' qualifiedName)* ')')? # star
    | identifier ('.' identifier)*                                                  # name
    ;

qualifiedName : identifier ('.' identifier)* ;

intervalPart : ('+' | '-')? (NUMBER | STRING) UNIT ;

dataType
    : ARRAY '<' dataType '>'
    | MAP '<' dataType ',' dataType '>'
    | STRUCT ('<' (columnDefinition (',' columnDefinition)*)? '>' | '<>')
    | INTERVAL UNIT (TO UNIT)?
    | identifier ('(' NUMBER (',' NUMBER)? ')')?
    ;

identifier : bareAlias | clauseWord ;

anyWord
    : identifier | AND | BETWEEN | CASE | CAST | DISTINCT | ELSE | EXISTS | FALSE | FROM | HAVING | IN | IS | JOIN
    | LATERAL | NOT | NULL | ON | OR | SELECT | THEN | TRUE | UNION | USING | WHEN | WHERE | WITH
    ;

// An alias without AS: any name that could not start the next clause.
bareAlias
    : IDENTIFIER | QUOTED_IDENTIFIER
    | BOTH | CURRENT_DATE | CURRENT_TIMESTAMP | INTERVAL | LEADING | OVERLAY | PLACING | POSITION | TO
    | TRAILING | TRIM | UNIT | TIME | ZONE
    | ARRAY | MAP | STRUCT
    | CONTAINS | DATA | DEFAULT | DETERMINISTIC | FUNCTION | FUNCTIONS | LANGUAGE | LEVEL | MAX | READS | RECURSION | RECURSIVE | RETURN | RETURNS | SQL
    | ADD | ALTER | CASCADE | CLEAR | COLUMN | COLUMNS | DATABASE | DATABASES | DBPROPERTIES
    | DETAIL | DRY | EXTERNAL | HISTORY | LOCATION | MSCK | NAMESPACE | NAMESPACES | OPTIMIZE | PARTITIONS
    | PROPERTIES | RECOVER | REFRESH | RENAME | REPAIR | RESTRICT | RETAIN | RUN | SCHEMA
    | COMPUTE | NOSCAN | STATISTICS | SCHEMAS | STORED | SYNC | UNSET | USE | VACUUM | ZORDER
    | BUCKETS | CLUSTERED | DIRECTORY | LOCAL | OPTIONS | PARTITIONED | SORTED
    | ANALYZE | CACHE | CREATE | DROP | ESCAPE | EXPLAIN | EXTENDED | FIRST | FORMATTED | IF | LAST
    | NULLS | REPLACE | SET | TEMP | TEMPORARY | UNCACHE | UNKNOWN | VIEW
    | ANY | COMMENT | CUBE | CURRENT | DESCRIBE | FILTER | FOLLOWING | GROUPING | IGNORE
    | INSERT | INTO | NAME | OVER | OVERWRITE | PARTITION | PERCENT | PRECEDING | QUERY
    | RANGE | REPEATABLE | RESET | RESPECT | ROLLUP | ROW | ROWS | SETS | SHOW | SOME | TABLES
    | ASOF | COST | LAZY | OF | PURGE | TOLERANCE | TRUNCATE | UNBOUNDED | VIEWS | WITHIN
    | AGGREGATE | EXCLUDE | EXTEND | INCLUDE | PIVOT | QUALIFY | UNPIVOT
    | CONSTRAINT | DELETE | INDEX | KEY | MATCHED | MERGE | PRIMARY | SOURCE | TARGET | TBLPROPERTIES | UPDATE
    ;

clauseWord
    : ANTI | ASC | BY | CROSS | DESC | DIV | END | EXCEPT | FOR | FULL | GROUP | INNER | INTERSECT | LEFT | LIKE
    | LIMIT | MINUS | NATURAL | OFFSET | ORDER | OUTER | RIGHT | SEMI | TABLE | VALUES
    | CLUSTER | DISTRIBUTE | ILIKE | REGEXP | RLIKE | SORT | TABLESAMPLE | WINDOW | ALL
    ;

ADD : 'ADD' ;
ALTER : 'ALTER' ;
CASCADE : 'CASCADE' ;
CLEAR : 'CLEAR' ;
COLUMN : 'COLUMN' ;
COLUMNS : 'COLUMNS' ;
COMPUTE : 'COMPUTE' ;
NOSCAN : 'NOSCAN' ;
STATISTICS : 'STATISTICS' ;
DATABASE : 'DATABASE' ;
DATABASES : 'DATABASES' ;
DBPROPERTIES : 'DBPROPERTIES' ;
DETAIL : 'DETAIL' ;
DRY : 'DRY' ;
EXTERNAL : 'EXTERNAL' ;
HISTORY : 'HISTORY' ;
LOCATION : 'LOCATION' ;
MSCK : 'MSCK' ;
NAMESPACE : 'NAMESPACE' ;
NAMESPACES : 'NAMESPACES' ;
OPTIMIZE : 'OPTIMIZE' ;
PARTITIONS : 'PARTITIONS' ;
PROPERTIES : 'PROPERTIES' ;
RECOVER : 'RECOVER' ;
REFRESH : 'REFRESH' ;
RENAME : 'RENAME' ;
REPAIR : 'REPAIR' ;
RESTRICT : 'RESTRICT' ;
RETAIN : 'RETAIN' ;
RUN : 'RUN' ;
SCHEMA : 'SCHEMA' ;
SCHEMAS : 'SCHEMAS' ;
STORED : 'STORED' ;
SYNC : 'SYNC' ;
UNSET : 'UNSET' ;
USE : 'USE' ;
VACUUM : 'VACUUM' ;
ZORDER : 'ZORDER' ;

AGGREGATE : 'AGGREGATE' ;
ALL : 'ALL' ;
ANALYZE : 'ANALYZE' ;
AND : 'AND' ;
ANTI : 'ANTI' ;
ANY : 'ANY' ;
ARRAY : 'ARRAY' ;
AS : 'AS' ;
ASC : 'ASC' ;
ASOF : 'ASOF' ;
BETWEEN : 'BETWEEN' ;
BUCKETS : 'BUCKETS' ;
BY : 'BY' ;
CACHE : 'CACHE' ;
CASE : 'CASE' ;
CAST : 'CAST' ;
CLUSTER : 'CLUSTER' ;
CLUSTERED : 'CLUSTERED' ;
COMMENT : 'COMMENT' ;
CONSTRAINT : 'CONSTRAINT' ;
CONTAINS : 'CONTAINS' ;
COST : 'COST' ;
CREATE : 'CREATE' ;
CROSS : 'CROSS' ;
CUBE : 'CUBE' ;
CURRENT : 'CURRENT' ;
DATA : 'DATA' ;
DEFAULT : 'DEFAULT' ;
DELETE : 'DELETE' ;
DESC : 'DESC' ;
DESCRIBE : 'DESCRIBE' ;
DETERMINISTIC : 'DETERMINISTIC' ;
DIRECTORY : 'DIRECTORY' ;
DISTINCT : 'DISTINCT' ;
DISTRIBUTE : 'DISTRIBUTE' ;
DIV : 'DIV' ;
DROP : 'DROP' ;
ELSE : 'ELSE' ;
END : 'END' ;
ESCAPE : 'ESCAPE' ;
EXCEPT : 'EXCEPT' ;
EXCLUDE : 'EXCLUDE' ;
EXISTS : 'EXISTS' ;
EXPLAIN : 'EXPLAIN' ;
EXTEND : 'EXTEND' ;
EXTENDED : 'EXTENDED' ;
FALSE : 'FALSE' ;
FILTER : 'FILTER' ;
FIRST : 'FIRST' ;
FOLLOWING : 'FOLLOWING' ;
FOR : 'FOR' ;
FORMATTED : 'FORMATTED' ;
FROM : 'FROM' ;
FULL : 'FULL' ;
FUNCTION : 'FUNCTION' ;
FUNCTIONS : 'FUNCTIONS' ;
GROUP : 'GROUP' ;
GROUPING : 'GROUPING' ;
HAVING : 'HAVING' ;
IF : 'IF' ;
IGNORE : 'IGNORE' ;
ILIKE : 'ILIKE' ;
IN : 'IN' ;
INDEX : 'INDEX' ;
INCLUDE : 'INCLUDE' ;
INNER : 'INNER' ;
INSERT : 'INSERT' ;
INTERSECT : 'INTERSECT' ;
INTO : 'INTO' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
KEY : 'KEY' ;
LANGUAGE : 'LANGUAGE' ;
LAST : 'LAST' ;
LATERAL : 'LATERAL' ;
LAZY : 'LAZY' ;
LEFT : 'LEFT' ;
LEVEL : 'LEVEL' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
LOCAL : 'LOCAL' ;
MAP : 'MAP' ;
MATCHED : 'MATCHED' ;
MAX : 'MAX' ;
MERGE : 'MERGE' ;
MINUS : 'MINUS' ;
NAME : 'NAME' ;
NATURAL : 'NATURAL' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
NULLS : 'NULLS' ;
OF : 'OF' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
OPTIONS : 'OPTIONS' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
OUTER : 'OUTER' ;
OVER : 'OVER' ;
OVERWRITE : 'OVERWRITE' ;
PARTITION : 'PARTITION' ;
PARTITIONED : 'PARTITIONED' ;
PERCENT : 'PERCENT' ;
PIVOT : 'PIVOT' ;
PRECEDING : 'PRECEDING' ;
PRIMARY : 'PRIMARY' ;
PURGE : 'PURGE' ;
QUALIFY : 'QUALIFY' ;
QUERY : 'QUERY' ;
RANGE : 'RANGE' ;
READS : 'READS' ;
RECURSION : 'RECURSION' ;
RECURSIVE : 'RECURSIVE' ;
REGEXP : 'REGEXP' ;
REPEATABLE : 'REPEATABLE' ;
REPLACE : 'REPLACE' ;
RESET : 'RESET' ;
RESPECT : 'RESPECT' ;
RETURN : 'RETURN' ;
RETURNS : 'RETURNS' ;
RIGHT : 'RIGHT' ;
RLIKE : 'RLIKE' ;
ROLLUP : 'ROLLUP' ;
ROW : 'ROW' ;
ROWS : 'ROWS' ;
SELECT : 'SELECT' ;
SEMI : 'SEMI' ;
SET : 'SET' ;
SETS : 'SETS' ;
SHOW : 'SHOW' ;
SOME : 'SOME' ;
SORT : 'SORT' ;
SORTED : 'SORTED' ;
SOURCE : 'SOURCE' ;
SQL : 'SQL' ;
STRUCT : 'STRUCT' ;
TABLE : 'TABLE' ;
TABLES : 'TABLES' ;
TABLESAMPLE : 'TABLESAMPLE' ;
TARGET : 'TARGET' ;
TBLPROPERTIES : 'TBLPROPERTIES' ;
TEMP : 'TEMP' ;
TEMPORARY : 'TEMPORARY' ;
THEN : 'THEN' ;
TOLERANCE : 'TOLERANCE' ;
TRUE : 'TRUE' ;
TRUNCATE : 'TRUNCATE' ;
TRY_CAST : 'TRY_CAST' ;
UNBOUNDED : 'UNBOUNDED' ;
UNCACHE : 'UNCACHE' ;
UNION : 'UNION' ;
UNKNOWN : 'UNKNOWN' ;
UPDATE : 'UPDATE' ;
UNPIVOT : 'UNPIVOT' ;
USING : 'USING' ;
VALUES : 'VALUES' ;
VIEW : 'VIEW' ;
VIEWS : 'VIEWS' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WINDOW : 'WINDOW' ;
WITH : 'WITH' ;
WITHIN : 'WITHIN' ;

BOTH : 'BOTH' ;
CURRENT_DATE : 'CURRENT_DATE' ;
CURRENT_TIMESTAMP : 'CURRENT_TIMESTAMP' ;
INTERVAL : 'INTERVAL' ;
LEADING : 'LEADING' ;
OVERLAY : 'OVERLAY' ;
PLACING : 'PLACING' ;
POSITION : 'POSITION' ;
TIME : 'TIME' ;
TO : 'TO' ;
TRAILING : 'TRAILING' ;
TRIM : 'TRIM' ;
ZONE : 'ZONE' ;
UNIT : ('YEAR' | 'MONTH' | 'WEEK' | 'DAY' | 'HOUR' | 'MINUTE' | ('MILLI' | 'MICRO')? 'SECOND') 'S'? ;

NUMBER : (DIGITS ('.' [0-9]*)? | '.' DIGITS) ('E' [+-]? DIGITS)? ('BD' | [LSYDF])? ;
BINARY_STRING : 'X\'' ~'\''* '\'' ;
STRING
    : '\'' (~['\\] | '\\' . | '\'\'')* '\''
    | '"' (~["\\] | '\\' . | '""')* '"'
    | 'R\'' ~'\''* '\''
    | 'R"' ~'"'* '"'
    ;
// A name may start with digits, so that 1st is one word and not the number 1 with the alias st.
IDENTIFIER options { caseInsensitive = false; } : [\p{L}0-9_]+ ;
QUOTED_IDENTIFIER : '`' (~'`' | '``')* '`' ;

MARKER : '?' ;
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
