/* The grammar of Ite, LALR(1) without conflicts. Each action builds one node. It describes correct
 * programs only: after an error, recovery/ repairs the tokens and runs this parser again.
 */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TERMINAL_}
%define api.value.type union
%define api.location.type {Range}
%locations
%param {Parse *parse}

/* Lookahead correction makes the list of expected tokens exact. */
%define parse.error custom
%define parse.lac full

%code requires {
#include "parser/nodes.h"
}

%code {
#include <stdlib.h>

/* No level of the tree takes ten entries of the stack, so a full stack means too deep a tree. */
#define YYMAXDEPTH (10 * MAX_TREE_HEIGHT)
#define YYMALLOC(size) memory_resize(NULL, size, 1)
#define YYFREE free

#define YYLLOC_DEFAULT(whole, parts, count)                                                        \
    ((whole) = (count) ? range_between(YYRHSLOC(parts, 1), YYRHSLOC(parts, count))                 \
                       : YYRHSLOC(parts, 0))

/* Bison may have read one token more than it has used. */
#define TOKENS_SHIFTED (parse->next - (yychar != TERMINAL_GRAMMAR_EMPTY))

#define NO_NODES ((AstNodes){0})
#define NO_NAMES ((AstNames){0})
#define UNARY(kind, op, whole, operand) NODE(kind, whole, whole, .unary = {OPERATOR_##op, operand})
#define PAIR(kind, op, whole, at, left, right)                                                     \
    NODE(kind, whole, at, .binary = {OPERATOR_##op, left, right})
#define BINARY(op, whole, at, left, right) PAIR(AST_BINARY, op, whole, at, left, right)
#define CALL(kind, whole, at, called, named, given)                                                \
    NODE(kind, whole, at, .call = {.callee = (called), .name = (named), .arguments = (given)})
#define STORE(op, whole, at, place, value)                                                         \
    NODE(AST_ASSIGN, whole, at, .assign = {OPERATOR_##op, place, value})

static int yylex(YYSTYPE *value, Range *range, Parse *parse);
static void yyerror(const Range *range, Parse *parse, const char *message);
}

%token END 0 STRAY
%token <const Token *> NAME INTEGER FLOAT STRING TRUE "true" FALSE "false" NIL "nil"
%token BREAK "break" CASE "case" CLASS "class" CONTINUE "continue" DEFAULT "default" DO "do"
%token ELSE "else" FOR "for" FUNC "func" GOTO "goto" IF "if" IN "in" ITE "ite" NEW "new"
%token RETURN "return" SEQ "seq" SUPER "super" SWITCH "switch" THIS "this" VAR "var"
%token INTERFACE "interface" STATIC "static"
%token WHILE "while" YIELD "yield"
%token ASSIGN ":=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" STAR_ASSIGN "*=" SLASH_ASSIGN "/="
%token PERCENT_ASSIGN "%=" OR "||" AND "&&" EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<="
%token GREATER ">" GREATER_EQUAL ">=" BAR "|" CARET "^" AMPERSAND "&" SHIFT_LEFT "<<"
%token SHIFT_RIGHT ">>" PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" NOT "!" TILDE "~"
%token OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{"
%token CLOSE_BRACE "}" COMMA "," SEMICOLON ";" COLON ":" DOT "."

/* Loosest first. A field binds less tightly than "(", so that `o.name(` is a method call. */
%right ":=" "+=" "-=" "*=" "/=" "%="
%left "||"
%left "&&"
%nonassoc "==" "!=" "<" "<=" ">" ">="
%left "|"
%left "^"
%left "&"
%left "<<" ">>"
%left "+" "-"
%left "*" "/" "%"
%precedence PREFIX
%precedence FIELD
%precedence "(" "[" "."

%type <AstNode *> class statics interface signature function block statement if simple var for_start
%type <AstNode *> constant expression optional_expression primary
%type <AstNodes> file_body file_items statements constants arguments expressions expression_list
%type <AstNodes> interface_body signatures
%type <AstName> name
%type <AstNames> names parameters bases
%type <AstClass *> class_body members fields
%type <AstDeclarator> declarator
%type <AstDeclarators> declarators
%type <AstArms> switch_body arms
%type <const Token *> literal

%%

file
    : file_body                 { Range whole = {{1, 1}, VECTOR_LAST(parse->tokens).range.end,
                                                 VECTOR_LAST(parse->tokens).range.file};
                                  parse->tree = new_block(parse, whole, $1); }
    ;

/* Here, in a block, a class, an interface and a switch, the last ";" may be left out. */
file_body
    : file_items
    | file_items simple         { $$ = add_node(parse, $1, $2); }
    ;

file_items
    : %empty                    { $$ = NO_NODES; }
    | file_items statement      { $$ = add_to_file(parse, $1, $2, TOKENS_SHIFTED); }
    | file_items class          { $$ = add_to_file(parse, $1, $2, TOKENS_SHIFTED); }
    | file_items interface      { $$ = add_to_file(parse, $1, $2, TOKENS_SHIFTED); }
    ;

/* Declarations */

class
    : "class" name bases "{" class_body "}"
                                { $5->name = $2;
                                  $5->bases = $3;
                                  $$ = NODE(AST_CLASS, @$, @1, .class_declaration = $5); }
    ;

bases
    : %empty                    { $$ = NO_NAMES; }
    | ":" names                 { $$ = $2; }
    ;

class_body
    : members
    | fields
    | members statics           { $$ = add_member(parse, $1, $2); }
    ;

members
    : %empty                    { $$ = ARENA_NEW(parse->arena, AstClass); }
    | members function          { $$ = add_member(parse, $1, $2); }
    | members statics ";"       { $$ = add_member(parse, $1, $2); }
    | members "static" function { $$ = add_member(parse, $1, NODE(AST_STATIC, range_between(@2, @3),
                                                                  @2, .value = $3)); }
    | fields ";"
    ;

/* Name resolution checks that the values are constants. */
statics
    : "static" var              { $$ = NODE(AST_STATIC, @$, @1, .value = $2); }
    ;

fields
    : members "var" name        { $$ = $1; $$->fields = add_name(parse, $1->fields, $3); }
    | fields "," name           { $$ = $1; $$->fields = add_name(parse, $1->fields, $3); }
    ;

interface
    : "interface" name bases "{" interface_body "}"
                                { AstClass *type = ARENA_NEW(parse->arena, AstClass);
                                  *type = (AstClass){.name = $2, .bases = $3, .methods = $5};
                                  $$ = NODE(AST_INTERFACE, @$, @1, .class_declaration = type); }
    ;

interface_body
    : signatures
    | signatures signature      { $$ = add_node(parse, $1, $2); }
    ;

signatures
    : %empty                    { $$ = NO_NODES; }
    | signatures signature ";"  { $$ = add_node(parse, $1, $2); }
    ;

signature
    : "func" name parameters    { $$ = new_function(parse, AST_SIGNATURE, @$, $2, $3, NULL); }
    ;

function
    : "func" name parameters block  { $$ = new_function(parse, AST_FUNCTION, @$, $2, $3, $4); }
    ;

parameters
    : "(" ")"                   { $$ = NO_NAMES; }
    | "(" names ")"             { $$ = $2; }
    ;

names
    : name                      { $$ = add_name(parse, NO_NAMES, $1); }
    | names "," name            { $$ = add_name(parse, $1, $3); }
    ;

name
    : NAME                      { $$ = new_name(parse, $1); }
    ;

var
    : "var" declarators         { $$ = NODE(AST_VAR, @$, @1, .declarators = $2); }
    ;

declarators
    : declarator                { $$ = (AstDeclarators){0}; VECTOR_PUSH(parse->arena, &$$, $1); }
    | declarators "," declarator    { $$ = $1; VECTOR_PUSH(parse->arena, &$$, $3); }
    ;

declarator
    : name                      { $$ = (AstDeclarator){$1, NULL}; }
    | name ":=" expression      { $$ = (AstDeclarator){$1, $3}; }
    ;

/* Statements */

block
    : "{" statements "}"        { $$ = new_block(parse, @$, $2); }
    | "{" statements simple "}" { $$ = new_block(parse, @$, add_node(parse, $2, $3)); }
    ;

statements
    : %empty                    { $$ = NO_NODES; }
    | statements statement      { $$ = add_node(parse, $1, $2); }
    ;

statement
    : simple ";"
    | ";"                       { $$ = NODE(AST_EMPTY, @$, @1, .value = NULL); }
    | block
    | function
    | name ":"                  { $$ = NODE(AST_LABEL, @$, @1, .label = {.name = $1}); }
    | if
    | "while" expression block  { $$ = NODE(AST_WHILE, @$, @1, .loop = {NULL, $2, NULL, $3}); }
    | "for" "(" for_start ";" optional_expression ";" optional_expression ")" block
                                { $$ = NODE(AST_FOR, @$, @1, .loop = {$3, $5, $7, $9}); }
    | "for" name "in" expression block
                                { $$ = NODE(AST_FOR_IN, @$, @1, .for_in = {$2, $4, $5, NULL}); }
    | "for" "(" name "in" expression ")" block
                                { $$ = NODE(AST_FOR_IN, @$, @1, .for_in = {$3, $5, $7, NULL}); }
    | "switch" expression "{" switch_body "}"   { $$ = new_switch(parse, @$, $2, $4); }
    ;

/* The braces are required, so no `else` dangles. */
if
    : "if" expression block                 { $$ = NODE(AST_ITE, @$, @1, .ite = {true, $2, $3, NULL}); }
    | "if" expression block "else" block    { $$ = NODE(AST_ITE, @$, @1, .ite = {true, $2, $3, $5}); }
    | "if" expression block "else" if       { $$ = NODE(AST_ITE, @$, @1, .ite = {true, $2, $3, $5}); }
    ;

for_start
    : var
    | optional_expression
    ;

switch_body
    : %empty                    { $$ = (AstArms){0}; }
    | arms
    | arms simple               { $$ = add_to_last_arm(parse, $1, $2); }
    ;

arms
    : "case" constants ":"      { $$ = add_arm(parse, (AstArms){0}, @$, $2); }
    | "default" ":"             { $$ = add_arm(parse, (AstArms){0}, @$, NO_NODES); }
    | arms "case" constants ":" { $$ = add_arm(parse, $1, range_between(@2, @4), $3); }
    | arms "default" ":"        { $$ = add_arm(parse, $1, range_between(@2, @3), NO_NODES); }
    | arms statement            { $$ = add_to_last_arm(parse, $1, $2); }
    ;

constants
    : constant                  { $$ = add_node(parse, NO_NODES, $1); }
    | constants "," constant    { $$ = add_node(parse, $1, $3); }
    ;

constant
    : literal                   { $$ = new_constant(parse, $1); }
    | "-" INTEGER               { $$ = new_negation(parse, @$, new_constant(parse, $2)); }
    ;

literal
    : INTEGER | STRING | "true" | "false" | "nil"
    ;

simple
    : expression
    | var
    | "do" block "while" expression { $$ = NODE(AST_DO_WHILE, @$, @1, .loop = {NULL, $4, NULL, $2}); }
    | "goto" name                   { $$ = NODE(AST_GOTO, @$, @1, .jump = {.name = $2}); }
    | "break"                       { $$ = NODE(AST_BREAK, @$, @1, .value = NULL); }
    | "continue"                    { $$ = NODE(AST_CONTINUE, @$, @1, .value = NULL); }
    | "return" optional_expression  { $$ = NODE(AST_RETURN, @$, @1, .value = $2); }
    | "yield" expression            { $$ = NODE(AST_YIELD, @$, @1, .value = $2); }
    ;

/* Expressions. Any of them may stand left of ":="; name resolution checks that it is a place.
 * It also finds the static members and typed calls, since only it knows which names are classes.
 */

optional_expression
    : %empty                        { $$ = NULL; }
    | expression
    ;

expression
    : expression ":=" expression    { $$ = STORE(NONE, @$, @2, $1, $3); }
    | expression "+=" expression    { $$ = STORE(ADD, @$, @2, $1, $3); }
    | expression "-=" expression    { $$ = STORE(SUB, @$, @2, $1, $3); }
    | expression "*=" expression    { $$ = STORE(MUL, @$, @2, $1, $3); }
    | expression "/=" expression    { $$ = STORE(DIV, @$, @2, $1, $3); }
    | expression "%=" expression    { $$ = STORE(MOD, @$, @2, $1, $3); }
    | expression "||" expression    { $$ = PAIR(AST_OR, NONE, @$, @2, $1, $3); }
    | expression "&&" expression    { $$ = PAIR(AST_AND, NONE, @$, @2, $1, $3); }
    | expression "==" expression    { $$ = BINARY(EQ, @$, @2, $1, $3); }
    | expression "!=" expression    { $$ = BINARY(NE, @$, @2, $1, $3); }
    | expression "<" expression     { $$ = BINARY(LT, @$, @2, $1, $3); }
    | expression "<=" expression    { $$ = BINARY(LE, @$, @2, $1, $3); }
    | expression ">" expression     { $$ = BINARY(GT, @$, @2, $1, $3); }
    | expression ">=" expression    { $$ = BINARY(GE, @$, @2, $1, $3); }
    | expression "|" expression     { $$ = BINARY(OR, @$, @2, $1, $3); }
    | expression "^" expression     { $$ = BINARY(XOR, @$, @2, $1, $3); }
    | expression "&" expression     { $$ = BINARY(AND, @$, @2, $1, $3); }
    | expression "<<" expression    { $$ = BINARY(SHL, @$, @2, $1, $3); }
    | expression ">>" expression    { $$ = BINARY(SHR, @$, @2, $1, $3); }
    | expression "+" expression     { $$ = BINARY(ADD, @$, @2, $1, $3); }
    | expression "-" expression     { $$ = BINARY(SUB, @$, @2, $1, $3); }
    | expression "*" expression     { $$ = BINARY(MUL, @$, @2, $1, $3); }
    | expression "/" expression     { $$ = BINARY(DIV, @$, @2, $1, $3); }
    | expression "%" expression     { $$ = BINARY(MOD, @$, @2, $1, $3); }
    | "-" expression %prec PREFIX   { $$ = new_negation(parse, @$, $2); }
    | "!" expression %prec PREFIX   { $$ = UNARY(AST_UNARY, NOT, @$, $2); }
    | "~" expression %prec PREFIX   { $$ = UNARY(AST_UNARY, COMPLEMENT, @$, $2); }
    | "*" expression %prec PREFIX   { $$ = UNARY(AST_DEREFERENCE, NONE, @$, $2); }
    | "&" expression %prec PREFIX   { $$ = UNARY(AST_REFERENCE, NONE, @$, $2); }
    | expression "[" expression "]" { $$ = PAIR(AST_INDEX, NONE, @$, @2, $1, $3); }
    | expression "(" arguments ")"  { $$ = CALL(AST_CALL, @$, @2, $1, (AstName){0}, $3); }
    | expression "." name %prec FIELD   { $$ = NODE(AST_FIELD, @$, @2, .field = {$1, $3}); }
    | expression "." name "(" arguments ")"
                                    { $$ = CALL(AST_METHOD_CALL, @$, @4, $1, $3, $5); }
    | primary
    ;

primary
    : literal                       { $$ = new_constant(parse, $1); }
    | FLOAT                         { $$ = new_constant(parse, $1); }
    | name                          { $$ = NODE(AST_NAME, @$, @1, .name = $1); }
    | "this"                        { $$ = new_this(parse, @1); }
    | "(" expression ")"            { $$ = parenthesize(parse, @$, $2); }
    | "[" arguments "]"             { $$ = NODE(AST_LIST, @$, @1, .elements = $2); }
    | "func" parameters block       { $$ = new_function(parse, AST_LAMBDA, @$, (AstName){0}, $2, $3); }
    | "new" name "(" arguments ")"  { $$ = CALL(AST_NEW, @$, @3, NULL, $2, $4); }
    | "new" name "(" arguments ")" "in" name
                                    { $$ = NODE(AST_NEW, @$, @3,
                                                .call = {.name = $2, .arguments = $4,
                                                         .pool = NODE(AST_NAME, @7, @7, .name = $7)}); }
    | "ite" "(" expression "," expression "," expression ")"
                                    { $$ = NODE(AST_ITE, @$, @1, .ite = {false, $3, $5, $7}); }
    | "seq" "(" expressions ")"     { $$ = NODE(AST_SEQ, @$, @1, .seq = {false, $3}); }
    | "super" "." name "(" arguments ")"
                                    { $$ = CALL(AST_SUPER_CALL, @$, @4, new_this(parse, @1), $3, $5); }
    ;

arguments
    : %empty                        { $$ = NO_NODES; }
    | expressions
    ;

expressions
    : expression_list
    | expression_list ","
    ;

expression_list
    : expression                        { $$ = add_node(parse, NO_NODES, $1); }
    | expression_list "," expression    { $$ = add_node(parse, $1, $3); }
    ;

%%

/* Bison numbers tokens twice: as the scanner hands them over, and as symbols of the grammar. */
static const struct {
    int terminal;
    yysymbol_kind_t symbol;
} numbers[] = {
#define YYSYMBOL_END YYSYMBOL_YYEOF
#define X(id, spelling) {TERMINAL_##id, YYSYMBOL_##id},
    TOKENS(X)
#undef X
};

static int yylex(YYSTYPE *value, Range *range, Parse *parse)
{
    if (parse->end == PARSE_TOO_DEEP)
        return TERMINAL_GRAMMAR_error;
    const Token *token = &parse->tokens->items[parse->next++];
    value->TERMINAL_NAME = token;
    *range = token->range;
    return numbers[token->kind].terminal;
}

static int yyreport_syntax_error(const yypcontext_t *context, Parse *parse)
{
    if (parse->end == PARSE_TOO_DEEP)
        return 0;
    parse->end = PARSE_STUCK;
    parse->stuck = parse->next - 1;
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    for (TokenKind kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        for (int i = 0; i < count; i++)
            parse->expected[kind] |= expected[i] == numbers[kind].symbol;
    }
    return 0;
}

/* With the function above taking the syntax errors, only a full stack is left for this one. */
static void yyerror(const Range *range, Parse *parse, const char *message)
{
    (void)message;
    parse->end = PARSE_TOO_DEEP;
    parse->too_deep = *range;
}

void parse_tokens(Parse *parse)
{
    yyparse(parse);
}
