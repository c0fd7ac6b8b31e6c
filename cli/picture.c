// Dot goes out as it is, so it needs no Graphviz; the other formats of picture go through `dot`.
#include "cli/picture.h"

#include <string.h>

#include "base/dot.h"
#include "tools/draw/latex/tikz.h"
#include "tools/os/graphviz.h"

bool format_is_picture(const Invocation *invocation)
{
    return format_is(invocation, "dot") || format_is(invocation, "svg") ||
           format_is(invocation, "png") || format_is(invocation, "pdf") ||
           format_is(invocation, "tikz");
}

bool leaves_blank(const Invocation *invocation, const char *part)
{
    Names parts = option_values(invocation, "blank");
    for (uint32_t i = 0; i < parts.count; i++) {
        if (strcmp(parts.items[i], part) == 0)
            return true;
    }
    return false;
}

static bool is_for_print(const Invocation *invocation)
{
    return option_given(invocation, "style") ? option_is(invocation, "style", "print")
                                             : option_given(invocation, "blank");
}

static Status refuse(Invocation *invocation, Status status, const char *problem, const char *advice)
{
    Diagnostic *error = report_error(&invocation->diagnostics, NOWHERE, "%s", problem);
    if (status == STATUS_LIMIT && advice)
        add_hint(&invocation->diagnostics, error, "%s", advice);
    invocation->output_is_whole = false;
    return status;
}

Status write_picture(Invocation *invocation, Capture *dot, const char *advice)
{
    Text picture = capture_close(dot, invocation->arena);
    if (is_for_print(invocation))
        picture = dot_without_colour(invocation->arena, picture);
    bool is_tikz = format_is(invocation, "tikz");
    if (is_tikz)
        picture = tikz_prepare_dot(invocation->arena, picture);
    if (!format_is(invocation, "dot")) {
        GraphvizResult result =
            graphviz_run(invocation->arena, picture, "dot", is_tikz ? "json" : invocation->format);
        if (result.end != GRAPHVIZ_DONE)
            return refuse(invocation,
                          result.end == GRAPHVIZ_TIMED_OUT ? STATUS_LIMIT : STATUS_USAGE,
                          result.problem, advice);
        picture = result.output;
    }
    if (is_tikz) {
        const char *problem = tikz_write(invocation->out, picture);
        return problem ? refuse(invocation, STATUS_LIMIT, problem, advice) : STATUS_FINE;
    }
    fwrite(picture.bytes, 1, picture.length, invocation->out);
    return STATUS_FINE;
}

Status write_view_picture(Invocation *invocation, View *view, const char *advice)
{
    if (is_for_print(invocation))
        view_hide_hints(view);
    if (leaves_blank(invocation, "code"))
        view_blank_code(view);
    if (leaves_blank(invocation, "labels"))
        view_mark_edges(view, MARK_BLANK);
    if (leaves_blank(invocation, "edges"))
        view_mark_edges(view, MARK_HIDDEN);
    Capture dot;
    FILE *out = capture_open(&dot);
    if (format_is(invocation, "dot"))
        view_write_dot(out, view);
    else if (format_is(invocation, "pdf"))
        view_write_dot_pages(out, view);
    else
        view_write_dot_in_rows(out, view);
    return write_picture(invocation, &dot, advice);
}
