// What changed is found by comparing the graphs before and after, so no pass can forget to mark it.
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "cfg/json/write.h"
#include "tools/draw/passes.h"

enum { PASSES_JSON_VERSION = 1 };

static const Cfg *cfg_of(const PassStory *story, uint32_t record)
{
    return story->records->items[record].cfg;
}

// With `hides_versions`, `x.2` and `x.3` count as the same.
static Text line_key(Buffer *key, const ViewNode *node, const ViewLine *line, bool hides_versions)
{
    buffer_clear(key);
    buffer_format(key, "%s\n", node->id);
    for (const char *next = line->text; *next; next++) {
        size_t digits = hides_versions && *next == '.' ? strspn(next + 1, "0123456789") : 0;
        if (digits == 0)
            buffer_add(key, (Text){next, 1});
        next += digits;
    }
    return buffer_text(key);
}

View *story_view(const PassStory *story, uint32_t record, uint32_t other, uint32_t function,
                 unsigned mark)
{
    Arena scratch = {0};
    Table lines = {0};
    Buffer key = {0};
    // These two passes rename whole loops, which would hide what they really do.
    OptPass pass = story->records->items[record > other ? record : other].pass;
    bool hides_versions = pass == OPT_LICM || pass == OPT_LEAVE_SSA;
    const View *model = view_of_cfg(&scratch, cfg_of(story, other), function);
    for (uint32_t n = 0; n < model->nodes.count; n++) {
        const ViewNode *node = &model->nodes.items[n];
        for (uint32_t i = 0; i < node->lines.count; i++)
            *table_at(&scratch, &lines,
                      line_key(&key, node, &node->lines.items[i], hides_versions)) = 0;
    }
    View *view = view_of_cfg(story->arena, cfg_of(story, record), function);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->lines.count; i++) {
            ViewLine *line = &node->lines.items[i];
            if (!line->is_remark &&
                table_get(&lines, line_key(&key, node, line, hides_versions)) == NO_INDEX)
                line->marks |= mark;
        }
    }
    buffer_free(&key);
    arena_free(&scratch);
    return view;
}

static Text listing_of(Arena *arena, const Cfg *cfg, uint32_t function)
{
    Capture capture;
    view_write_text(capture_open(&capture), view_of_cfg(arena, cfg, function));
    return capture_close(&capture, arena);
}

static bool has_changed(const PassStory *story, uint32_t record, uint32_t function)
{
    Arena scratch = {0};
    bool differs =
        record == 0 || !text_equals(listing_of(&scratch, cfg_of(story, record - 1), function),
                                    listing_of(&scratch, cfg_of(story, record), function));
    arena_free(&scratch);
    return differs;
}

// A pass that takes several turns may give the same reason in each.
static Remarks *remarks_by_function(const PassStory *story, uint32_t record)
{
    const Remarks *all = &story->records->items[record].remarks;
    Remarks *sorted = ARENA_ARRAY(story->arena, Remarks, cfg_of(story, record)->functions.count);
    Arena scratch = {0};
    Table seen = {0};
    // Two sweeps, so that the changes come before the refusals.
    for (uint32_t i = 0; i < 2 * all->count; i++) {
        Remark remark = all->items[i < all->count ? i : i - all->count];
        if (remark.is_change != (i < all->count))
            continue;
        const char *key = arena_format(&scratch, "%" PRIu32 " %" PRIu32 " %s", remark.function,
                                       remark.at.line, remark.sentence);
        uint32_t *first = table_at(&scratch, &seen, text_of(key));
        if (*first == NO_INDEX)
            VECTOR_PUSH(story->arena, &sorted[remark.function], remark);
        *first = i;
    }
    arena_free(&scratch);
    return sorted;
}

Episodes story_episodes(const PassStory *story, uint32_t record)
{
    const Remarks *remarks = remarks_by_function(story, record);
    Episodes episodes = {0};
    for (uint32_t f = 0; f < cfg_of(story, record)->functions.count; f++) {
        if (story->function != NO_INDEX && story->function != f)
            continue;
        Episode episode = {f, has_changed(story, record, f), remarks[f]};
        if (episode.has_changed || episode.remarks.count > 0)
            VECTOR_PUSH(story->arena, &episodes, episode);
    }
    return episodes;
}

static const char *pass_name(const PassStory *story, uint32_t record)
{
    return record == 0 ? "start" : opt_pass_name(story->records->items[record].pass);
}

const char *story_heading(const PassStory *story, uint32_t record)
{
    return arena_format(story->arena, "%" PRIu32 ". %s", record, pass_name(story, record));
}

const char *story_summary(const PassStory *story, uint32_t record)
{
    return record == 0 ? "the program before any pass"
                       : opt_pass_summary(story->records->items[record].pass);
}

static View *view_after(const PassStory *story, uint32_t record, uint32_t function)
{
    return story_view(story, record, record > 0 ? record - 1 : 0, function, MARK_CHOSEN);
}

static const char *remark_text(const PassStory *story, Remark remark)
{
    const char *line =
        remark.at.line ? arena_format(story->arena, " (line %" PRIu32 ")", remark.at.line) : "";
    return arena_format(story->arena, "%s %s%s", remark.is_change ? "+" : "-", remark.sentence,
                        line);
}

// ---- Text ---------------------------------------------------------------------------------------

static void print_episode(FILE *out, const PassStory *story, uint32_t record, Episode episode)
{
    View *view = view_after(story, record, episode.function);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->lines.count; i++)
            node->lines.items[i].note = node->lines.items[i].marks & MARK_CHOSEN ? "new" : NULL;
    }
    if (!episode.has_changed) {
        const char *title = view->clusters.items[0].title;
        *view = (View){.arena = story->arena};
        VECTOR_PUSH(story->arena, &view->captions,
                    arena_format(story->arena, "function %s is unchanged", title));
    }
    for (uint32_t i = 0; i < episode.remarks.count; i++)
        VECTOR_PUSH(story->arena, &view->captions, remark_text(story, episode.remarks.items[i]));
    putc('\n', out);
    view_write_text(out, view);
}

void story_write_text(FILE *out, const PassStory *story)
{
    for (uint32_t record = 0; record < story->records->count; record++) {
        Episodes episodes = story_episodes(story, record);
        fprintf(out, "%s== %s: %s\n", record > 0 ? "\n" : "", story_heading(story, record),
                episodes.count > 0 ? story_summary(story, record) : "nothing to do");
        for (uint32_t i = 0; i < episodes.count; i++)
            print_episode(out, story, record, episodes.items[i]);
    }
}

// ---- JSON ---------------------------------------------------------------------------------------

typedef struct {
    const PassStory *story;
    uint32_t record;
    const View *view; // of the function that is being written
} Marking;

static void look_at_function(void *context, JsonWriter *json, uint32_t function)
{
    Marking *marking = context;
    json_put_bool(json, "changed",
                  marking->record > 0 && has_changed(marking->story, marking->record, function));
    marking->view = view_after(marking->story, marking->record, function);
}

static void write_new_operations(void *context, JsonWriter *json, uint32_t function, uint32_t block)
{
    const View *view = ((const Marking *)context)->view;
    const ViewNode *node = &view->nodes.items[view_find_node(view, function, block, 0)];
    json_begin_array(json, "new_ops");
    for (uint32_t i = 0, operation = 0; i < node->lines.count; i++) {
        if (node->lines.items[i].marks & MARK_CHOSEN)
            json_put_int(json, NULL, operation);
        operation += !node->lines.items[i].is_remark;
    }
    json_end_array(json);
}

static void write_remark(JsonWriter *json, const Cfg *cfg, Remark remark)
{
    json_begin_object(json, NULL);
    json_put_string(json, "function", cfg->functions.items[remark.function]->name);
    json_put_string(json, "block", remark.block);
    json_put_int(json, "line", remark.at.line);
    json_put_bool(json, "changed", remark.is_change);
    json_put_string(json, "text", remark.sentence);
    json_end_object(json);
}

void story_write_json(FILE *out, const PassStory *story)
{
    JsonWriter json = {.out = out, .broken_depth = 4};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-passes");
    json_put_int(&json, "version", PASSES_JSON_VERSION);
    json_begin_array(&json, "passes");
    for (uint32_t record = 0; record < story->records->count; record++) {
        json_begin_object(&json, NULL);
        json_put_string(&json, "name", pass_name(story, record));
        json_begin_array(&json, "reasons");
        Episodes episodes = story_episodes(story, record);
        for (uint32_t i = 0; i < episodes.count; i++) {
            for (uint32_t k = 0; k < episodes.items[i].remarks.count; k++)
                write_remark(&json, cfg_of(story, record), episodes.items[i].remarks.items[k]);
        }
        json_end_array(&json);
        Marking marking = {.story = story, .record = record};
        cfg_put_json(&json, "cfg", cfg_of(story, record), story->function,
                     &(CfgJsonExtras){.context = &marking,
                                      .function = look_at_function,
                                      .block = write_new_operations});
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

// ---- Pictures -----------------------------------------------------------------------------------

// A reason stands beside its block or, where the pass removed that, beside the entry.
static void add_episode(View *whole, const PassStory *story, uint32_t record, Episode episode)
{
    View *view = view_after(story, record, episode.function);
    const Function *function = cfg_of(story, record)->functions.items[episode.function];
    for (uint32_t i = 0; i < episode.remarks.count; i++) {
        uint32_t block = function_find_block(function, episode.remarks.items[i].block);
        view_add_note(view, block == NO_INDEX ? 0 : block, NOTE_TOP,
                      remark_text(story, episode.remarks.items[i]));
    }
    const char *name = arena_format(story->arena, "%s: %s", story_heading(story, record),
                                    view->clusters.items[0].title);
    uint32_t first = whole->nodes.count;
    view_add_cluster(whole, name, name, NO_INDEX);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        ViewNode node = view->nodes.items[n];
        node.svg_id = NULL;
        for (uint32_t e = 0; e < node.edges.count; e++)
            node.edges.items[e].to += first;
        view_add_node(whole, node);
    }
}

// The passes that changed something stand side by side.
View *story_whole_view(const PassStory *story)
{
    View *whole = ARENA_NEW(story->arena, View);
    whole->arena = story->arena;
    for (uint32_t record = 0; record < story->records->count; record++) {
        Episodes episodes = story_episodes(story, record);
        for (uint32_t i = 0; i < episodes.count; i++)
            add_episode(whole, story, record, episodes.items[i]);
    }
    return whole;
}
