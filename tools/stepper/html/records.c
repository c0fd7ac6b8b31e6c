// Keeps the records as the page will see them, and writes down the differences.
#include "tools/stepper/html/records.h"

uint32_t records_shape(Records *records, Shape shape)
{
    Arena *arena = records->recording->arena;
    Buffer key = {0};
    buffer_format(&key, "%s\n%s\n%s", shape.kind, shape.title, shape.text);
    for (uint32_t i = 0; i < shape.labels.count; i++)
        buffer_format(&key, "\n\t\t\t%s", shape.labels.items[i]); // as long as its JSON will be
    uint32_t *id = table_at(arena, &records->shape_ids, buffer_text(&key));
    if (*id == NO_INDEX) {
        enum { SHAPE_PUNCTUATION = 70 };
        *id = records->shapes.count;
        VECTOR_PUSH(arena, &records->shapes, shape);
        records->recording->page->size += key.length + SHAPE_PUNCTUATION;
    }
    buffer_free(&key);
    return *id;
}

uint32_t records_add(Records *records, uint32_t shape, uint32_t number)
{
    pack_number(records->recording->page, &records->packed_shapes, shape);
    pack_number(records->recording->page, &records->packed_shapes, number);
    VECTOR_PUSH(records->recording->arena, &records->list, (Record){0});
    return records->list.count - 1;
}

RecordCell *records_cell(Records *records, uint32_t record, uint32_t index)
{
    Record *row = &records->list.items[record];
    while (row->cells.count <= index)
        VECTOR_PUSH(records->recording->arena, &row->cells, (RecordCell){0});
    return &row->cells.items[index];
}

void records_set(Records *records, uint32_t record, uint32_t index, uint64_t packed)
{
    if (packed == PACKED_NOTHING && index >= records->list.items[record].cells.count)
        return;
    RecordCell *cell = records_cell(records, record, index);
    if (cell->packed == packed)
        return;
    cell->packed = packed;
    HtmlPage *page = records->recording->page;
    pack_number(page, &records->changes, (uint64_t)index + TICK_KINDS);
    pack_difference(page, &records->changes, (int64_t)record - records->last_changed);
    pack_number(page, &records->changes, packed);
    records->last_changed = record;
}

void records_clear_from(Records *records, uint32_t record, uint32_t index)
{
    Record *row = &records->list.items[record];
    for (; row->cells.count > index; row->cells.count--)
        records_set(records, record, row->cells.count - 1, PACKED_NOTHING);
}

void records_end_tick(Records *records, TickKind kind)
{
    pack_number(records->recording->page, &records->changes, kind);
    records->recording->tick++;
}

void records_finish(Records *records, JsonWriter *json)
{
    json_begin_array(json, "shapes");
    for (uint32_t i = 0; i < records->shapes.count; i++) {
        const Shape *shape = &records->shapes.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "kind", shape->kind);
        json_put_string(json, "title", shape->title);
        json_put_string(json, "text", shape->text);
        json_begin_array(json, "labels");
        for (uint32_t k = 0; k < shape->labels.count; k++)
            json_put_string(json, NULL, shape->labels.items[k]);
        json_end_array(json);
        json_put_string(json, "roles", shape->roles ? shape->roles : "");
        json_end_object(json);
    }
    json_end_array(json);
    json_packed(json, "records", &records->packed_shapes);
    json_packed(json, "changes", &records->changes);
}
