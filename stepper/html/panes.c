// The lists that make up the page: what is recorded, and the styles and scripts that show it. The
// scripts share one scope and run in this order. The panes' keys, 1 to 9, follow it too.
#include "stepper/html/recording.h"

extern const Recorder stops_recorder, memory_recorder, output_recorder, bytecode_recorder,
    graphs_recorder, heap_recorder;

const Recorder *const page_recorders[] = {
    &stops_recorder,
    &memory_recorder,
    &output_recorder,
    &bytecode_recorder,
    &graphs_recorder,
    &heap_recorder,
    NULL,
};

// clang-format off
const char *const page_styles[] = {
    (const char[]){
#include "stepper/page/theme.css.inc"
    }, (const char[]){
#include "stepper/page/layout.css.inc"
    }, (const char[]){
#include "stepper/page/panes.css.inc"
    }, (const char[]){
#include "stepper/page/drawings.css.inc"
    }, (const char[]){
#include "stepper/page/heap/heap.css.inc"
    },
    NULL,
};

const char *const page_scripts[] = {
    (const char[]){
#include "stepper/page/numbers.js.inc"
    }, (const char[]){
#include "stepper/page/dom.js.inc"
    }, (const char[]){
#include "stepper/page/source.js.inc"
    }, (const char[]){
#include "stepper/page/run.js.inc"
    }, (const char[]){
#include "stepper/page/memory.js.inc"
    }, (const char[]){
#include "stepper/page/registry.js.inc"
    }, (const char[]){
#include "stepper/page/panes/source.js.inc"
    }, (const char[]){
#include "stepper/page/panes/expression.js.inc"
    }, (const char[]){
#include "stepper/page/panes/tree.js.inc"
    }, (const char[]){
#include "stepper/page/panes/graph.js.inc"
    }, (const char[]){
#include "stepper/page/panes/bytecode.js.inc"
    }, (const char[]){
#include "stepper/page/panes/variables.js.inc"
    }, (const char[]){
#include "stepper/page/panes/objects.js.inc"
    }, (const char[]){
#include "stepper/page/panes/output.js.inc"
    }, (const char[]){
#include "stepper/page/heap/replay.js.inc"
    }, (const char[]){
#include "stepper/page/heap/moments.js.inc"
    }, (const char[]){
#include "stepper/page/heap/graph.js.inc"
    }, (const char[]){
#include "stepper/page/heap/strip.js.inc"
    }, (const char[]){
#include "stepper/page/panes/heap.js.inc"
    }, (const char[]){
#include "stepper/page/position.js.inc"
    }, (const char[]){
#include "stepper/page/predict.js.inc"
    }, (const char[]){
#include "stepper/page/timeline.js.inc"
    }, (const char[]){
#include "stepper/page/caption.js.inc"
    }, (const char[]){
#include "stepper/page/stage.js.inc"
    }, (const char[]){
#include "stepper/page/stepper.js.inc"
    }, (const char[]){
#include "stepper/page/keys.js.inc"
    }, (const char[]){
#include "stepper/page/main.js.inc"
    },
    NULL,
};
// clang-format on
