// Interval arithmetic against the folding of single ints, near 0 and near both ends of the ints.
#include "tests/unit/support.h"

#include "cfg/analysis/fold.h"
#include "cfg/analysis/interval.h"

static const int64_t samples[] = {INT64_MIN, INT64_MIN + 1, -65,           -3,       -1, 0, 1, 2,
                                  63,        1LL << 32,     INT64_MAX - 1, INT64_MAX};

enum { COUNT = COUNT_OF(samples) };

static void check_pair(Operator op, Interval a, Interval b, int64_t x, int64_t y)
{
    Constant result;
    if (!fold_binary(NULL, op, (Constant){CONSTANT_INT, .integer = x},
                     (Constant){CONSTANT_INT, .integer = y}, &result))
        return;
    bool compares = operator_is_comparison(op);
    Interval claim =
        compares ? interval_compared(a, true_outcomes(op) ^ (result.boolean ? 0 : ALL_OUTCOMES), b)
                 : interval_binary(op, a, b);
    int64_t member = compares ? x : result.integer;
    if (member < claim.low || member > claim.high)
        fail_msg("%lld %s %lld is outside its interval", (long long)x, operator_spelling(op),
                 (long long)y);
}

// `left` and `right` each give the two samples at which an interval starts and ends.
static void check_intervals(Operator op, int left, int right)
{
    Interval a = {samples[left / COUNT], samples[left % COUNT]};
    Interval b = {samples[right / COUNT], samples[right % COUNT]};
    for (int i = left / COUNT; i <= left % COUNT; i++)
        for (int j = right / COUNT; j <= right % COUNT; j++)
            check_pair(op, a, b, samples[i], samples[j]);
}

static void every_result_is_in_its_interval(void **state)
{
    (void)state;
    for (Operator op = OPERATOR_ADD; !operator_is_unary(op); op++)
        for (int left = 0; left < COUNT * COUNT; left++)
            for (int right = 0; right < COUNT * COUNT; right++)
                check_intervals(op, left, right);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_result_is_in_its_interval)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
