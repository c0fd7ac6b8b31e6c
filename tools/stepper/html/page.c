// Puts the page together: its head, style and body, the data as JSON, and the scripts.
#include "tools/stepper/html/page.h"

#include <inttypes.h>

#include "lexer/token.h"
#include "tools/common/recorded_input.h"
#include "tools/stepper/html/recording.h"

// The page stays under 10 MB. Graphs and listings are added after a run, and need the rest.
enum { ROOM_FOR_FIRST_RUN = 8200000, ROOM_FOR_BOTH_RUNS = 9000000 };

static const char head[] = {
#include "web/stepper/head.html.inc"
};
static const char body[] = {
#include "web/stepper/body.html.inc"
};

static void write_source(JsonWriter *json, const Debuggee *debuggee)
{
    if (!debuggee->ast) {
        json_put_null(json, "source");
        return;
    }
    uint32_t file = VECTOR_LAST(&debuggee->ast->files)->range.file;
    json_put_text(json, "source", debuggee->ast->sources->items[file]->text);
}

static void write_keywords(JsonWriter *json)
{
    json_begin_array(json, "keywords");
    for (size_t i = 0; keyword_spelling(i); i++)
        json_put_string(json, NULL, keyword_spelling(i));
    json_end_array(json);
}

static void write_function_names(JsonWriter *json, const Bytecode *bytecode)
{
    json_begin_array(json, "functions");
    for (uint32_t i = 0; i < bytecode->functions.count; i++)
        json_put_string(json, NULL, bytecode->functions.items[i]->name);
    json_end_array(json);
}

static void write_runs(HtmlPage *page, JsonWriter *json, const PageRequest *request)
{
    RecordedInput input = {.source = request->input};
    json_begin_array(json, "runs");
    for (uint32_t i = 0; i < request->run_count; i++) {
        const PageRun *run = &request->runs[i];
        json_begin_object(json, NULL);
        json_put_string(json, "order", run->order);
        write_function_names(json, run->debuggee->bytecode);
        Following following = {.debuggee = run->debuggee,
                               .options = request->options,
                               .input = recorded_input_rewind(&input)};
        uint64_t cut_after =
            record_run(page, json, following, i == 0 ? ROOM_FOR_FIRST_RUN : ROOM_FOR_BOTH_RUNS);
        if (cut_after && i == 0)
            VECTOR_PUSH(page->arena, &page->warnings,
                        arena_format(page->arena,
                                     "the page holds only the first %" PRIu64 " steps of the run",
                                     cut_after));
        json_end_object(json);
    }
    json_end_array(json);
    recorded_input_free(&input);
}

static void write_data(HtmlPage *page, FILE *out, const PageRequest *request)
{
    JsonWriter json = {.out = out, .broken_depth = 1, .for_html = true};
    json_begin_object(&json, NULL);
    json_put_string(&json, "title", request->title);
    write_source(&json, request->runs[0].debuggee);
    write_keywords(&json);
    write_runs(page, &json, request);
    json_begin_array(&json, "texts");
    for (uint32_t i = 0; i < page->texts.count; i++)
        json_put_text(&json, NULL, page->texts.items[i]);
    json_end_array(&json);
    json_end_object(&json);
}

// Nothing of the program is ever written as HTML: it is all in the JSON, where `<` is escaped, and
// the scripts show it as text.
Names page_write(Arena *arena, FILE *out, const PageRequest *request)
{
    HtmlPage page = {.arena = arena, .graphviz = request->graphviz};
    fputs(head, out);
    for (const char *const *style = page_styles; *style; style++)
        fprintf(out, "<style>\n%s</style>\n", *style);
    fputs(body, out);
    fputs("<script type=\"application/json\" id=\"data\">\n", out);
    write_data(&page, out, request);
    fputs("</script>\n", out);
    for (const char *const *script = page_scripts; *script; script++)
        fprintf(out, "<script>\n%s</script>\n", *script);
    return page.warnings;
}
