// Records each instruction that runs, with the operand stack before it. The packed numbers are:
//
//   0                     a stop
//   1, call, function     another frame goes on
//   2 + change, ...       an instruction: `change` says how many values have left the frame's stack
//                         since its last one and how many have come; then follow those that came,
//                         and how far the offset is from the next in the listing
#include "codegen/bytecode/listing.h"
#include "tools/stepper/html/recording.h"

enum { MARK_STOP, MARK_CALL, FIRST_CHANGE, PUSH_COUNTS = 3 /* none, one or two */ };

// A frame as its last instruction found it.
typedef struct {
    uint32_t depth, pops, next_offset;
} Seen;

typedef struct {
    Recording *recording;
    Buffer packed;
    VECTOR(Seen) frames; // by call
    uint64_t call;
    uint32_t *listed; // for each function, how many instructions its listing holds
} BytecodeState;

static void *start(Recording *recording)
{
    BytecodeState *state = ARENA_NEW(recording->arena, BytecodeState);
    state->recording = recording;
    state->listed =
        ARENA_ARRAY(recording->arena, uint32_t, recording->debuggee->bytecode->functions.count);
    return state;
}

static void record_stop(void *context, const Stop *stop)
{
    (void)stop;
    BytecodeState *state = context;
    pack_number(state->recording->page, &state->packed, MARK_STOP);
}

static Seen *turn_to(BytecodeState *state, uint64_t call, uint32_t function)
{
    HtmlPage *page = state->recording->page;
    while (state->frames.count <= call)
        VECTOR_PUSH(state->recording->arena, &state->frames, (Seen){0});
    if (call != state->call) {
        pack_number(page, &state->packed, MARK_CALL);
        pack_difference(page, &state->packed, (int64_t)(call - state->call));
        pack_number(page, &state->packed, function);
    }
    state->call = call;
    return &state->frames.items[call];
}

// A listing ends a screenful after the furthest instruction that ran.
static void extend_listing(BytecodeState *state, const FrameView *frame)
{
    enum { SCREENFUL = 60, ROW_SIZE = 25 };
    uint32_t *listed = &state->listed[frame->function];
    for (; *listed < frame->offset + SCREENFUL && *listed < frame->code->instructions.count;
         ++*listed)
        state->recording->page->size += ROW_SIZE;
}

static void record_instruction(void *context, const Vm *vm, uint64_t call)
{
    BytecodeState *state = context;
    HtmlPage *page = state->recording->page;
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    Seen *seen = turn_to(state, call, frame.function);
    extend_listing(state, &frame);
    uint32_t kept = seen->depth - seen->pops;
    pack_number(page, &state->packed,
                FIRST_CHANGE + (uint64_t)seen->pops * PUSH_COUNTS + frame.stack_depth - kept);
    for (uint32_t i = kept; i < frame.stack_depth; i++)
        pack_number(page, &state->packed, packed_description(page, vm, frame.stack[i]));
    pack_difference(page, &state->packed, (int64_t)frame.offset - seen->next_offset);
    uint32_t pops =
        instruction_pops(state->recording->debuggee->bytecode, frame_instruction(&frame));
    *seen = (Seen){frame.stack_depth, pops, frame.offset + 1};
}

// A row is [text, whether it starts a step], with the name of the block if it starts one.
static void write_listing(JsonWriter *json, const Bytecode *bytecode, const Code *code,
                          uint32_t count)
{
    Buffer text = {0};
    for (uint32_t offset = 0; offset < count; offset++) {
        buffer_clear(&text);
        instruction_write(&text, bytecode, code, offset);
        json_begin_array(json, NULL);
        json_put_text(json, NULL, buffer_text(&text));
        json_put_int(json, NULL, code->instructions.items[offset].starts_step);
        if (code_starts_block(code, offset))
            json_put_string(json, NULL, code_block_name(code, offset));
        json_end_array(json);
    }
    buffer_free(&text);
}

static void finish(void *context, JsonWriter *json)
{
    BytecodeState *state = context;
    const Bytecode *bytecode = state->recording->debuggee->bytecode;
    json_begin_array(json, "listings");
    for (uint32_t i = 0; i < bytecode->functions.count; i++) {
        json_begin_array(json, NULL);
        write_listing(json, bytecode, bytecode->functions.items[i], state->listed[i]);
        json_end_array(json);
    }
    json_end_array(json);
    json_packed(json, "packed", &state->packed);
}

const Recorder bytecode_recorder = {.name = "bytecode",
                                    .start = start,
                                    .stop = record_stop,
                                    .instruction = record_instruction,
                                    .finish = finish};
