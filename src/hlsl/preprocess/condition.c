/* Works out the expression of an #if or an #elif. Its macros are expanded first, and "defined" becomes 1 or 0
 * then (macro.c). What is left is evaluated as it is read, with no tree. */
#include <math.h>

#include "hlsl/preprocess/preprocessor.h"
#include "hlsl/tree.h"

typedef struct reader {
    xr_hlsl_unit *unit;
    const xr_token *next;
    uint32_t depth;
} reader;

static int64_t read_choice(reader *in);

/* The arithmetic has 64 bits, and wraps. As in a running shader, dividing by zero gives -1, and a shift takes
 * the low five bits of its count. So nothing can fail, and both sides of && and || may be evaluated. */
static int64_t integer_unary(xr_token_kind operation, int64_t a)
{
    switch ((int)operation) {
    case '-': return (int64_t)(0 - (uint64_t)a);
    case '!': return !a;
    case '~': return ~a;
    default: return a;
    }
}

static int64_t integer_binary(xr_token_kind operation, int64_t a, int64_t b)
{
    switch ((int)operation) {
    case '+': return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-': return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*': return (int64_t)((uint64_t)a * (uint64_t)b);
    case '/': return b == 0 ? -1 : b == -1 ? integer_unary('-', a) : a / b;
    case '%': return b == 0 ? -1 : b == -1 ? 0 : a % b;
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '<': return a < b;
    case '>': return a > b;
    case XR_TOKEN_SHIFT_LEFT: return (int64_t)((uint64_t)a << (b & 31));
    case XR_TOKEN_SHIFT_RIGHT: return a >> (b & 31);
    case XR_TOKEN_LESS_EQUAL: return a <= b;
    case XR_TOKEN_GREATER_EQUAL: return a >= b;
    case XR_TOKEN_EQUAL: return a == b;
    case XR_TOKEN_NOT_EQUAL: return a != b;
    case XR_TOKEN_AND: return a && b;
    default: return a || b;
    }
}

static _Noreturn void fail_expected(const reader *in, const char *wanted)
{
    xr_hlsl_fail(in->unit, in->next, "bad-condition", "expected %s in this #if", wanted);
}

static void expect(reader *in, int kind, const char *wanted)
{
    if (in->next->kind != kind) {
        fail_expected(in, wanted);
    }
    in->next++;
}

/* leaf: word | number. A word that is still here after expansion is no macro, and counts as 0. FXC truncates
 * floats. */
static int64_t read_leaf(reader *in)
{
    if (xr_token_is_word(in->next)) {
        return in->next++->kind == XR_TOKEN_TRUE;
    }
    expect(in, XR_TOKEN_NUMBER, "a number or a name");
    return (int64_t)fmin(xr_literal_read(in->unit, in->next - 1).value, UINT32_MAX);
}

/* unary: ("+" | "-" | "!" | "~") unary | "(" choice ")" | leaf */
static int64_t read_unary(reader *in)
{
    uint8_t kind = in->next->kind;
    if (kind != '(' && kind != '+' && kind != '-' && kind != '!' && kind != '~') {
        return read_leaf(in);
    }
    xr_hlsl_descend(in->unit, in->next++, &in->depth, XR_HLSL_MAX_NESTING);
    int64_t value = kind == '(' ? read_choice(in) : integer_unary(kind, read_unary(in));
    if (kind == '(') {
        expect(in, ')', "')'");
    }
    in->depth--;
    return value;
}

/* binary: unary (operator unary)*, for the operators that bind tighter than `looser` */
static int64_t read_binary(reader *in, int looser)
{
    int64_t value = read_unary(in);
    while (in->next->name->precedence > looser) {
        const xr_token *sign = in->next++;
        value = integer_binary(sign->kind, value, read_binary(in, sign->name->precedence));
    }
    return value;
}

/* choice: binary ["?" choice ":" choice] */
static int64_t read_choice(reader *in)
{
    int64_t condition = read_binary(in, 0);
    if (in->next->kind != '?') {
        return condition;
    }
    xr_hlsl_descend(in->unit, in->next++, &in->depth, XR_HLSL_MAX_NESTING);
    int64_t if_true = read_choice(in);
    expect(in, ':', "':'");
    int64_t if_false = read_choice(in);
    in->depth--;
    return condition ? if_true : if_false;
}

bool xr_condition_holds(xr_preprocessor *preprocessor, const xr_token *directive, const xr_tokens *line)
{
    preprocessor->in_condition = true;
    xr_tokens tokens = xr_macro_expand_list(preprocessor, line, directive);
    preprocessor->in_condition = false;

    /* This token stops the reader, and puts the error for a line that ends too soon at the directive. */
    xr_token end = *directive;
    end.kind = XR_TOKEN_END;
    XR_PUSH(preprocessor->unit->task, tokens, end);
    reader in = {preprocessor->unit, tokens.items, 0};
    bool holds = read_choice(&in) != 0;
    expect(&in, XR_TOKEN_END, "an operator");
    return holds;
}
