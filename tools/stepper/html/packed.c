// Packs numbers and values. As JSON arrays, a run of 100,000 steps would be several times as large.
#include "tools/stepper/html/recording.h"

enum {
    DIGIT_BITS = 5,
    MORE_FOLLOWS = 1 << DIGIT_BITS,
    KIND_BITS = 2,
    MOST_PACKED_DIGITS = 8, // so that a packed value fits 32 bits
    TEXT_PUNCTUATION = 4,   // two quotes, a comma and a space
    LONGEST_ESCAPE = 6,
};

void pack_number(HtmlPage *page, Buffer *packed, uint64_t number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    do {
        uint64_t digit = number % MORE_FOLLOWS;
        number >>= DIGIT_BITS;
        buffer_add(packed, (Text){&digits[number ? digit + MORE_FOLLOWS : digit], 1});
        page->size++;
    } while (number);
}

// 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
void pack_difference(HtmlPage *page, Buffer *packed, int64_t difference)
{
    pack_number(page, packed, (uint64_t)(difference < 0 ? -2 * difference - 1 : 2 * difference));
}

uint64_t packed_value(PackedKind kind, uint64_t payload)
{
    return payload << KIND_BITS | kind;
}

uint32_t packed_payload(uint64_t packed)
{
    return (uint32_t)(packed >> KIND_BITS);
}

static bool read_small_int(Text text, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < text.length && i < MOST_PACKED_DIGITS; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9' || (i > 0 && *number == 0))
            return false;
        *number = 10 * *number + (uint64_t)(text.bytes[i] - '0');
    }
    return text.length <= MOST_PACKED_DIGITS;
}

static size_t size_in_json(Text text)
{
    size_t size = TEXT_PUNCTUATION;
    for (size_t offset = 0; offset < text.length;) {
        size_t start = offset;
        int32_t character = utf8_read(text, &offset);
        if (character == '"' || character == '\\' || character == '\n')
            size += 2;
        else
            size += character == '<' || is_control_character(character) ? LONGEST_ESCAPE
                                                                        : offset - start;
    }
    return size;
}

uint64_t packed_text(HtmlPage *page, Text text)
{
    uint64_t number;
    if (text.length == 0)
        return PACKED_NOTHING;
    if (read_small_int(text, &number))
        return packed_value(PACKED_INT, number);
    uint32_t *id = table_at(page->arena, &page->text_ids, text);
    if (*id == NO_INDEX) {
        *id = page->texts.count;
        VECTOR_PUSH(page->arena, &page->texts,
                    (Text){arena_copy(page->arena, text.bytes, text.length), text.length});
        page->size += size_in_json(text);
    }
    return packed_value(PACKED_TEXT, *id);
}

uint64_t packed_description(HtmlPage *page, const Vm *vm, Value value)
{
    Buffer text = {0};
    value_describe(&text, vm, value, LONGEST_PAGE_VALUE);
    uint64_t packed = packed_text(page, buffer_text(&text));
    buffer_free(&text);
    return packed;
}

void json_packed(JsonWriter *json, const char *key, Buffer *packed)
{
    json_put_text(json, key, buffer_text(packed));
    buffer_free(packed);
}
