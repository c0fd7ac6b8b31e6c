// Dot goes out as it is, so it needs no Graphviz; the other formats of picture go through `dot`.
#include "cli/picture.h"

#include "tools/os/graphviz.h"

bool format_is_picture(const Invocation *invocation)
{
    return format_is(invocation, "dot") || format_is(invocation, "svg") ||
           format_is(invocation, "png") || format_is(invocation, "pdf");
}

Status write_picture(Invocation *invocation, Capture *dot, const char *advice)
{
    Text picture = capture_close(dot, invocation->arena);
    if (!format_is(invocation, "dot")) {
        GraphvizResult result = graphviz_run(invocation->arena, picture, "dot", invocation->format);
        if (result.end != GRAPHVIZ_DONE) {
            Diagnostics *diagnostics = &invocation->diagnostics;
            Diagnostic *error = report_error(diagnostics, NOWHERE, "%s", result.problem);
            if (result.end == GRAPHVIZ_TIMED_OUT && advice)
                add_hint(diagnostics, error, "%s", advice);
            invocation->output_is_whole = false;
            return result.end == GRAPHVIZ_TIMED_OUT ? STATUS_LIMIT : STATUS_USAGE;
        }
        picture = result.output;
    }
    fwrite(picture.bytes, 1, picture.length, invocation->out);
    return STATUS_FINE;
}
