//! Generates programs of approximately a given line count. Their constants vary, so that no two fragments are
//! identical.

/// One fragment, the first and last lines of its function, and the call.
const LINES_PER_FUNCTION: usize = 12;
const LINES_PER_FRAGMENT: usize = 8;

const PROLOGUE: &str = "var n = read_int();\nvar a = int_array_create(n);\nvar x = n;\n";

pub fn generate_many_functions(line_count: usize) -> String {
    let count = line_count / LINES_PER_FUNCTION;
    let format_function = |index| {
        format!(
            "fun f{index}(a: IntArray, n: Int, start: Int): Int {{\nvar x = start;\n{}x }}\n",
            format_fragment(index)
        )
    };
    join_parts(count, format_function)
        + PROLOGUE
        + &join_parts(count, |index| format!("x = f{index}(a, n, x);\n"))
        + "x\n"
}

pub fn generate_many_c_functions(line_count: usize) -> String {
    let count = line_count / LINES_PER_FUNCTION;
    let format_function = |index| {
        format!(
            "static long f{index}(long *a, long n, long start) {{\nlong x = start;\n{}return x; }}\n",
            format_c_fragment(index)
        )
    };
    format!(
        "{}{}int main(void) {{\nlong n = read_int(), *a = new_array(n), x = n;\n{}print_int(x); }}\n",
        include_str!("compiled/common.h"),
        join_parts(count, format_function),
        join_parts(count, |index| format!("x = f{index}(a, n, x);\n")),
    )
}

pub fn generate_one_function(line_count: usize) -> String {
    format!("{PROLOGUE}{}x\n", join_parts(line_count / LINES_PER_FRAGMENT, format_fragment))
}

/// Generates a program in which each variable is live across about half of the blocks.
pub fn generate_long_lived_variables(line_count: usize) -> String {
    join_parts(line_count / 2, |index| format!("var v{index} = read_int();\n"))
        + &join_parts(line_count / 2, |index| format!("if v{index} > 0 then print_int(v{index});\n"))
}

fn format_fragment(index: usize) -> String {
    let divisor = index % 7 + 2;
    format!(
        "var i{index} = 0;
        while i{index} < n do {{
            if a[i{index}] % {divisor} == 0 then x = x + {index}
            else x = x * 3 + a[i{index}];
            a[i{index}] = a[i{index}] + x;
            i{index} = i{index} + 1;
        }}
        if x < {index} then x = x / {divisor} - n;\n"
    )
}

fn format_c_fragment(index: usize) -> String {
    let divisor = index % 7 + 2;
    format!(
        "long i = 0;
        while (i < n) {{
            if (a[i] % {divisor} == 0) x = x + {index};
            else x = x * 3 + a[i];
            a[i] = a[i] + x;
            i++;
        }}
        if (x < {index}) x = x / {divisor} - n;\n"
    )
}

fn join_parts(count: usize, format_part: impl Fn(usize) -> String) -> String {
    (0..count).map(format_part).collect()
}
