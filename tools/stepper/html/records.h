// The page's copy of memory, which every pane reads. A frame or an object is a record: a shape, and
// a row of cells. Only the cells that change are written down, so memory.js can replay them in
// either direction.
#pragma once

#include "tools/stepper/html/recording.h"

enum {
    // Nothing while the record is out of sight. Else a frame's line, or how many parts an object
    // has, which may be more than it has cells.
    CELL_PRESENCE,
    // A frame's caller; the state of a generator that is not running; the index of a global that
    // a ref leads to; the text of a string, a range or what free() has ended.
    CELL_LINK,
    FIRST_PART,
};

typedef struct {
    const char *kind;  // frame, list, map, instance, closure, box, ...
    const char *title; // of a frame: its function's name
    const char *text;  // how the object prints; empty where that depends on its cells
    Names labels;      // of the parts; none for a list or a map
    // For each label of a frame, a letter: v a variable, b a variable in a box, c a captured
    // variable, t anything else. The parts past the labels are its operands.
    const char *roles;
} Shape;

typedef struct {
    uint64_t packed;
    Value seen; // what it was made from, with an object's serial in place of its address
} RecordCell;

typedef struct {
    VECTOR(RecordCell) cells;
    uint64_t last_scan;   // that saw it
    uint64_t last_holder; // see is_news()
} Record;

typedef enum { TICK_STOP, TICK_INSTRUCTION, TICK_COLLECTION, TICK_KINDS } TickKind;

typedef struct {
    Recording *recording;
    VECTOR(Shape) shapes;
    Table shape_ids;
    VECTOR(Record) list;
    Buffer packed_shapes; // of each record, with its object's number
    // A TickKind ends the changes before a tick. A change is the cell's index + TICK_KINDS, the
    // distance from the record before, and the value.
    Buffer changes;
    uint32_t last_changed;
} Records;

// Equal shapes share one id.
uint32_t records_shape(Records *records, Shape shape);
uint32_t records_add(Records *records, uint32_t shape, uint32_t number);

RecordCell *records_cell(Records *records, uint32_t record, uint32_t index);
void records_set(Records *records, uint32_t record, uint32_t index, uint64_t packed);
void records_clear_from(Records *records, uint32_t record, uint32_t index);
void records_end_tick(Records *records, TickKind kind);
void records_finish(Records *records, JsonWriter *json);
