// What no single command shows: several files as one program, and recovery from any slip.
#include "tests/unit/support.h"

#include <string.h>

#include "ast/walk.h"
#include "driver/front_end.h"

typedef struct {
    Arena arena;
    Sources sources;
    Diagnostics diagnostics;
} Compiler;

static const Ast *resolve_both(Compiler *compiler, const char *first, const char *second)
{
    *compiler =
        (Compiler){.diagnostics = {.arena = &compiler->arena, .sources = &compiler->sources}};
    uint32_t files[2];
    files[0] = sources_add(&compiler->arena, &compiler->sources, "first", text_of(first));
    files[1] = sources_add(&compiler->arena, &compiler->sources, "second", text_of(second));
    return front_end(&compiler->arena, files, 2, &compiler->diagnostics);
}

static const Symbol *symbol_of_item(const Ast *ast, uint32_t file, uint32_t item)
{
    return ast->files.items[file]->seq.items.items[item]->name.symbol;
}

static void a_later_file_is_nested_but_gets_the_real_builtins(void **state)
{
    (void)state;
    Compiler compiler;
    const Ast *ast = resolve_both(&compiler, "var a, b, done; func len() { } len; again:",
                                  "a; b; var b; b; len; done; again:");
    assert_non_null(ast);
    assert_int_equal(symbol_of_item(ast, 0, 2)->kind, SYMBOL_FUNCTION);
    assert_int_equal(symbol_of_item(ast, 1, 0)->range.file, 0);
    assert_int_equal(symbol_of_item(ast, 1, 1)->range.file, 0);
    assert_int_equal(symbol_of_item(ast, 1, 3)->range.file, 1);
    assert_int_equal(symbol_of_item(ast, 1, 4)->kind, SYMBOL_BUILTIN);
    assert_int_equal(symbol_of_item(ast, 1, 5)->kind, SYMBOL_DONE);
    assert_int_equal(ast->functions.items[0]->label_count, 2);
    arena_free(&compiler.arena);
}

static void a_class_inherits_across_files(void **state)
{
    (void)state;
    Compiler compiler;
    const Ast *ast =
        resolve_both(&compiler, "class A { func init(x) { } }", "class B : A { } new B(1)");
    assert_non_null(ast);
    assert_int_equal(ast->classes.items[1].methods.items[0].function, 1);
    arena_free(&compiler.arena);
}

static void files_share_neither_labels_nor_later_names(void **state)
{
    (void)state;
    Compiler compiler;
    assert_null(resolve_both(&compiler, "here: func f() { later; }", "var later; goto here;"));
    assert_int_equal(compiler.diagnostics.error_count, 2);
    assert_non_null(strstr(compiler.diagnostics.list.items[0]->message, "`later`"));
    assert_non_null(strstr(compiler.diagnostics.list.items[1]->message, "`here`"));
    arena_free(&compiler.arena);
}

static void children_come_in_source_order_with_their_roles(void **state)
{
    (void)state;
    Compiler compiler;
    const Ast *ast = resolve_both(&compiler, "switch 0 { case 1, 2: ; default: ; }", "");
    Buffer seen = {0};
    for (AstWalk walk = ast_walk(ast->files.items[0]->seq.items.items[0]); ast_walk_next(&walk);)
        buffer_format(&seen, "%s@%u ", walk.part.role, walk.child->at.column);
    assert_string_equal(buffer_string(&seen), "value@8 constants@17 constants@20 body@23 body@34 ");
    buffer_free(&seen);
    arena_free(&compiler.arena);
}

// Whichever piece of punctuation is lost, and however the parser recovers from that, the mistake on
// the last line is still found, and the first gets a single message.
static void one_slip_gives_one_message(void **state)
{
    (void)state;
    char text[] = "var a := [1, 2];\n"
                  "func f(x, y) {\n"
                  "    for (var i := 0; i < x; i += 1) {\n"
                  "        print(a[i], y);\n"
                  "        y := x;\n"
                  "    }\n"
                  "    return x;\n"
                  "}\n"
                  "print(1 2);\n";
    for (char *slip = text; (slip = strpbrk(slip, ",;:()[]{}")) < strstr(text, "print(1"); slip++) {
        char lost = *slip;
        *slip = ' ';
        Compiler compiler;
        assert_null(resolve_both(&compiler, text, ""));
        const Diagnostics *diagnostics = &compiler.diagnostics;
        bool loses_only_last_semicolon = slip[1 + strspn(slip + 1, " \n")] == '}' && lost == ';';
        if (diagnostics->error_count != 2U - loses_only_last_semicolon)
            fail_msg("%u errors in\n%s", diagnostics->error_count, text);
        assert_int_equal(VECTOR_LAST(&diagnostics->list)->at.line, 9);
        arena_free(&compiler.arena);
        *slip = lost;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_file_is_nested_but_gets_the_real_builtins),
        cmocka_unit_test(a_class_inherits_across_files),
        cmocka_unit_test(files_share_neither_labels_nor_later_names),
        cmocka_unit_test(children_come_in_source_order_with_their_roles),
        cmocka_unit_test(one_slip_gives_one_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
