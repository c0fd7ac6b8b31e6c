// In `print(xs, push(xs, 2))` the first operand is found before the `push`, but it is the list
// itself and no copy. So what an expression shows of a waiting list or map must follow its changes.
#pragma once

#include "tools/stepper/model/follower.h"

Found found_as(Text text, Value value);

// Describes anew the containers that wait in the innermost frame's evaluation.
void update_waiting_containers(Follower *follower, Evaluation *evaluation);
