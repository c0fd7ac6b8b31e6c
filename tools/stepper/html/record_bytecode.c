// Records which instruction runs each time. The operand stacks are part of memory (records.h). For
// each instruction the packed numbers are:
//
//   2 * distance     from the instruction that follows the last one in its listing; or else
//   1, function, offset
#include "codegen/bytecode/listing.h"
#include "tools/stepper/html/recording.h"

typedef struct {
    Recording *recording;
    Buffer packed;
    uint32_t function, next_offset;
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

// A listing ends a screenful after the furthest instruction that ran.
static void extend_listing(BytecodeState *state, const FrameView *frame)
{
    enum { SCREENFUL = 60, ROW_SIZE = 25 };
    uint32_t *listed = &state->listed[frame->function];
    for (; *listed < frame->offset + SCREENFUL && *listed < frame->code->instructions.count;
         ++*listed)
        state->recording->page->size += ROW_SIZE;
}

static void record_instruction(void *context, const Vm *vm)
{
    BytecodeState *state = context;
    HtmlPage *page = state->recording->page;
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    extend_listing(state, &frame);
    if (frame.function == state->function && frame.offset >= state->next_offset) {
        pack_number(page, &state->packed, UINT64_C(2) * (frame.offset - state->next_offset));
    } else {
        pack_number(page, &state->packed, 1);
        pack_number(page, &state->packed, frame.function);
        pack_number(page, &state->packed, frame.offset);
    }
    state->function = frame.function;
    state->next_offset = frame.offset + 1;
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

const Recorder bytecode_recorder = {
    .name = "bytecode", .start = start, .instruction = record_instruction, .finish = finish};
