// `ite exercise`: a small program to work on by hand.
#include "tools/exercise/exercise.h"
#include "cli/command.h"

static Status write_exercise(Invocation *invocation)
{
    ExerciseRequest request;
    const char *problem = exercise_request(invocation->arena, option_value(invocation, "blocks"),
                                           option_values(invocation, "with"), &request);
    if (problem)
        return usage_error(invocation, "%s", problem);
    const char *seed = option_value(invocation, "seed");
    fputs(exercise_write(invocation->arena, request, text_of(seed ? seed : "")).bytes,
          invocation->out);
    return STATUS_FINE;
}

const Command exercise_command = {
    .name = "exercise",
    .rank = 145,
    .operands = "",
    .summary = "write a small program to work on by hand",
    .details = "The program has one function with exactly N blocks, and a few calls that together "
               "take every edge of it. The same options give the same program on every machine.\n"
               "\n"
               "The features are if, else, while, do, for, for-in, nested (a loop in a loop), "
               "break, continue, return (before the end), switch, goto, and (&&), or (||) and ite. "
               "The function has each one that you name. Besides those it has only if, else, and "
               "a loop if they need one, unless N cannot be reached without more. Without --with, "
               "the seed chooses.",
    .examples = "ite exercise --seed monday --blocks 8 --with while,break\n"
                "ite exercise --seed 2 --blocks 12 --with for-in,switch -o task.ite",
    .extensions = ".ite|.txt",
    .takes = TAKES_OUTPUT,
    .options =
        (const Option[]){
            {"seed", "TEXT", "any text; another one gives another program", false},
            {"blocks", "N", "the number of blocks, from 1 to 30 (default 8)", false},
            {"with", "FEATURE,...", "what the function must have", true},
            {0},
        },
    .run = write_exercise,
};
