// Both ends of the pipe are the same program, so a verdict travels as its own bytes.
#include "tools/grader/verdict.h"

#include <string.h>

const char *verdict_word(const Verdict *verdict)
{
    if (verdict->kind == VERDICT_UNREAD)
        return "unread";
    return verdict->kind == VERDICT_PASSED ? "right" : "wrong";
}

void verdict_send(FILE *out, const Verdict *verdict)
{
    fwrite(verdict, sizeof *verdict, 1, out);
    if (verdict->feedback.length)
        fwrite(verdict->feedback.bytes, 1, verdict->feedback.length, out);
}

Verdict verdict_receive(Arena *arena, Text *reply, const char *failure)
{
    Verdict verdict = {0};
    bool has_head = reply->length >= sizeof verdict;
    if (has_head)
        memcpy(&verdict, reply->bytes, sizeof verdict);
    if (failure || !has_head || verdict.feedback.length > reply->length - sizeof verdict)
        return (Verdict){.feedback =
                             text_of(arena_format(arena, "%s\n", failure ? failure : "no result"))};
    size_t length = verdict.feedback.length;
    verdict.feedback.bytes = length ? arena_copy(arena, reply->bytes + sizeof verdict, length) : "";
    *reply = text_slice(*reply, sizeof verdict + length, reply->length);
    return verdict;
}

void show_progress(FILE *terminal, size_t done, size_t count, const char *things)
{
    if (!terminal)
        return;
    fputs("\r\033[K", terminal);
    if (done < count)
        fprintf(terminal, "%zu of %zu %s", done, count, things);
    fflush(terminal);
}
