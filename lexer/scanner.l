/* The scanner. Flex takes the longest match, and of two equally long ones the earlier rule: so
 * `iffy` is a name and `if` a keyword. The patterns work on bytes, none of which is NUL. Before
 * its action runs, each lexeme but a comment is checked to be UTF-8.
 */

%option reentrant extra-type="Scan *" prefix="scanner_"
%option 8bit never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#include "lexer/scan.h"
}

%{
#define YY_USER_ACTION                                                                             \
    if (scan_must_stop(yyextra))                                                                   \
        yyterminate();                                                                             \
    scan_advance(yyextra, (size_t)yyleng);                                                         \
    if (!scan_check_encoding(yyextra))                                                             \
        yyterminate();

/* With the whole file in memory, flex can fail only for lack of more. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, (void)(message), out_of_memory())

#define EMIT(kind) scan_emit(yyextra, TOKEN_##kind)
#define GIVE_BACK_THE_REST() yyless((int)yyextra->lexeme.text.length)
%}

/* The bytes after the first of a character, and any character that is not ASCII. */
TAIL        [\x80-\xBF]
WIDE        [\xC2-\xF4]{TAIL}+

/* All of those are letters but U+0080-00BF, U+00D7, U+00F7 (two bytes), and U+2000-2BFF,
 * U+3000-303F, U+FEFF, U+FF00-FF65 (three bytes). */
LETTER_2    \xC3[\x80-\x96\x98-\xB6\xB8-\xBF]|[\xC4-\xDF]{TAIL}
LETTER_3    ([\xE0\xE1\xE4-\xEE]{TAIL}|\xE2[\xB0-\xBF]|\xE3[\x81-\xBF]|\xEF[\x80-\xBA\xBE\xBF]){TAIL}
LETTER_3_EF \xEF(\xBB[\x80-\xBE]|\xBD[\xA6-\xBF])
LETTER_4    [\xF0-\xF4]{TAIL}{3}
LETTER      [A-Za-z_]|{LETTER_2}|{LETTER_3}|{LETTER_3_EF}|{LETTER_4}
WORD_PART   {LETTER}|[0-9]
NAME        {LETTER}{WORD_PART}*

DIGITS      [0-9]+
EXPONENT    [eE][+-]?{DIGITS}
FLOAT       {DIGITS}("."{DIGITS}{EXPONENT}?|{EXPONENT})

SPACE       [ \t\f\r\n]|\xC2\xA0
IN_LINE     [^\r\n\0]
IN_STRING   [^"\\\r\n\0]|\\{IN_LINE}
IN_COMMENT  [^*\0]|"*"+[^*/\0]

/* What word processors put in: curly quotes, soft hyphens and characters without width. */
CURLY       \xE2\x80[\x98-\x9F]
NOT_QUOTE   [^"\xE2\r\n\0]|\xE2[\x81-\xBF]|\xE2\x80[\x80-\x97\xA0-\xBF]
INVISIBLE   \xC2\xAD|\xE2\x80[\x8B-\x8F]|\xE2\x81\xA0|\xEF\xBB\xBF

%%

{SPACE}+                    |
"//"{IN_LINE}*              |
"/*"{IN_COMMENT}*"*"+"/"    { /* they only keep tokens apart */ }

"break"     EMIT(BREAK);
"case"      EMIT(CASE);
"class"     EMIT(CLASS);
"continue"  EMIT(CONTINUE);
"default"   EMIT(DEFAULT);
"do"        EMIT(DO);
"else"      EMIT(ELSE);
"false"     EMIT(FALSE);
"for"       EMIT(FOR);
"func"      EMIT(FUNC);
"goto"      EMIT(GOTO);
"if"        EMIT(IF);
"in"        EMIT(IN);
"ite"       EMIT(ITE);
"new"       EMIT(NEW);
"nil"       EMIT(NIL);
"return"    EMIT(RETURN);
"seq"       EMIT(SEQ);
"super"     EMIT(SUPER);
"switch"    EMIT(SWITCH);
"this"      EMIT(THIS);
"true"      EMIT(TRUE);
"var"       EMIT(VAR);
"while"     EMIT(WHILE);
"yield"     EMIT(YIELD);
{NAME}      EMIT(NAME);

{DIGITS}|"0x"[0-9A-Fa-f]+   scan_integer(yyextra);
{FLOAT}                     scan_float(yyextra);
\"{IN_STRING}*\"            scan_string(yyextra);

":="        EMIT(ASSIGN);
"+="        EMIT(PLUS_ASSIGN);
"-="        EMIT(MINUS_ASSIGN);
"*="        EMIT(STAR_ASSIGN);
"/="        EMIT(SLASH_ASSIGN);
"%="        EMIT(PERCENT_ASSIGN);
"||"        EMIT(OR);
"&&"        EMIT(AND);
"=="        EMIT(EQUAL);
"!="        EMIT(NOT_EQUAL);
"<"         EMIT(LESS);
"<="        EMIT(LESS_EQUAL);
">"         EMIT(GREATER);
">="        EMIT(GREATER_EQUAL);
"|"         EMIT(BAR);
"^"         EMIT(CARET);
"&"         EMIT(AMPERSAND);
"<<"        EMIT(SHIFT_LEFT);
">>"        EMIT(SHIFT_RIGHT);
"+"         EMIT(PLUS);
"-"         EMIT(MINUS);
"*"         EMIT(STAR);
"/"         EMIT(SLASH);
"%"         EMIT(PERCENT);
"!"         EMIT(NOT);
"~"         EMIT(TILDE);
"("         EMIT(OPEN_PAREN);
")"         EMIT(CLOSE_PAREN);
"["         EMIT(OPEN_BRACKET);
"]"         EMIT(CLOSE_BRACKET);
"{"         EMIT(OPEN_BRACE);
"}"         EMIT(CLOSE_BRACE);
","         EMIT(COMMA);
";"         EMIT(SEMICOLON);
":"         EMIT(COLON);
"."         EMIT(DOT);

    /* Everything from here on is a mistake, and is matched in order to say which. */

"++"|"--"|"==="|"!=="|"=>"|"->"|"<>"    |
("&"|"|"|"^"|"<<"|">>")?"="             |
"?"|"@"|"$"|"\\"|".."[.=]?              EMIT(STRAY);

({DIGITS}|{FLOAT}){WORD_PART}+          |
"."{DIGITS}{WORD_PART}*                 scan_malformed_number(yyextra);

'[^'\r\n\0]*'|`[^`\r\n\0]*`             |
{CURLY}{NOT_QUOTE}*({CURLY}|\")         scan_foreign_string(yyextra);

\"{IN_STRING}*              { scan_unclosed_string(yyextra); GIVE_BACK_THE_REST(); }
\"{3}(\"{0,2}[^"\0])*\"{3}  scan_triple_quotes(yyextra);
"/*"                        scan_unclosed_comment(yyextra);
"#"{IN_LINE}*               scan_hash_comment(yyextra);

{NAME}({INVISIBLE}{WORD_PART}+)+        scan_name_with_invisible_character(yyextra);
{WIDE}|.                                scan_foreign_character(yyextra);

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return yyrealloc(NULL, size, scanner);
}

void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    (void)scanner;
    return memory_resize(memory, size, 1);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)scanner;
    free(memory);
}

/* Flex gets the file in one piece: refilling its buffer is quadratic in a token's length. */
void scan_lexemes(Scan *scan)
{
    yyscan_t scanner;
    yylex_init_extra(scan, &scanner);
    yy_scan_bytes(scan->text.bytes, (int)scan->text.length, scanner);
    yylex(scanner);
    yylex_destroy(scanner);
}
