#include "common.h"

static long *code, size;

static void emit(long op, long argument) {
    code[size++] = op;
    code[size++] = argument;
}

static long run(long *stack, long *cells) {
    for (long pc = 0, top = 0;;) {
        long op = code[pc], argument = code[pc + 1];
        pc += 2;
        switch (op) {
        case 0: stack[top++] = argument; break;
        case 1: stack[top++] = cells[argument]; break;
        case 2: cells[argument] = stack[--top]; break;
        case 3: top--; stack[top - 1] += stack[top]; break;
        case 4: top--; stack[top - 1] -= stack[top]; break;
        case 5: top--; stack[top - 1] *= stack[top]; break;
        case 6: if (stack[--top] != 0) pc = argument; break;
        default: return cells[argument];
        }
    }
}

int main(void) {
    code = new_array(64);
    emit(0, read_int()); emit(2, 0);
    emit(1, 1); emit(0, 3); emit(5, 0); emit(1, 0); emit(3, 0); emit(2, 1);
    emit(1, 0); emit(0, 1); emit(4, 0); emit(2, 0); emit(1, 0); emit(6, 4);
    emit(7, 1);
    print_int(run(new_array(16), new_array(2)));
}
