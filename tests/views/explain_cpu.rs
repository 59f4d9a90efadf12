//! Compares the registers, flags and memory sizes that `:explain` names with the CPU's behavior.
//!
//! Each instruction runs at the asm prompt from seeded states. Its memory operand ends at the top of the stack, where
//! a guard page begins, so an access that is one byte wider than the explained size faults.

#![cfg(native)]

use crate::common::{find_underlined_text, run_cutaway};
use fastrand::Rng;
use std::collections::BTreeMap;

const SEED_COUNT: usize = 3;
const FLAG_BITS: [(&str, u32); 7] =
    [("CF", 0), ("PF", 2), ("AF", 4), ("ZF", 6), ("SF", 7), ("DF", 10), ("OF", 11)];
/// The registers through which the tested instructions address memory.
const POINTER_REGISTERS: [&str; 3] = ["rbx", "rsi", "rdi"];
const DATA_REGISTERS: [&str; 8] = ["rax", "rcx", "rdx", "r8", "r9", "r11", "xmm0", "xmm1"];
/// Registers that hold copies of the top 16 bytes of the stack, so that the prompt reports a store as a register
/// change.
const MEMORY_COPIES: [&str; 2] = ["r12", "r13"];
const COPY_MEMORY: &str = "mov -16(%r15), %r12; mov -8(%r15), %r13";
/// Keeps the top of the stack in `%r15`. It precedes the first input of each session.
const SAVE_STACK_TOP: &str = "mov %rsp, %r15";

/// The values of registers and flags, by name. The high half of an `%xmm` register is initially zero.
type State = BTreeMap<String, u128>;

/// The full register of a name such as `%ah`, and the bits that a write of it may change.
fn parse_register(word: &str) -> Option<(String, u128)> {
    let name = word.trim_start_matches('%');
    if name.starts_with("xmm") {
        return Some((name.into(), u128::MAX));
    }
    let legacy = ["a", "b", "c", "d"].map(|letter| {
        [
            format!("r{letter}x"),
            format!("e{letter}x"),
            format!("{letter}x"),
            format!("{letter}l"),
            format!("{letter}h"),
        ]
    });
    let indexes = ["si", "di", "sp", "bp"]
        .map(|stem| [format!("r{stem}"), format!("e{stem}"), stem.into(), format!("{stem}l"), "-".into()]);
    let numbered =
        [8, 9, 11].map(|number| ["", "d", "w", "b", "-"].map(|suffix| format!("r{number}{suffix}")));
    let masks = [u64::MAX, u64::MAX, 0xffff, 0xff, 0xff00];
    let mut families = legacy.into_iter().chain(indexes).chain(numbered);
    families.find_map(|names| {
        Some((names[0].clone(), masks[names.iter().position(|known| known == name)?].into()))
    })
}

fn split_words(text: &str) -> Vec<&str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// For each register that `text` names, the bits that it covers.
fn collect_registers(text: &str) -> State {
    let mut masks = State::new();
    for (register, mask) in split_words(text).into_iter().filter_map(parse_register) {
        *masks.entry(register).or_default() |= mask;
    }
    masks
}

/// The size in the first phrase "the byte at" or "the N bytes at".
fn find_operand_bytes(text: &str) -> Option<usize> {
    split_words(text).array_windows().find_map(|words| match words {
        ["the", "byte", "at"] => Some(1),
        [count, "bytes", "at"] => count.parse().ok(),
        _ => None,
    })
}

struct Explanation {
    text: String,
    /// The sentences of `text` that describe the operation, without the lists of effects.
    action: String,
}

impl Explanation {
    fn new(text: &str) -> Explanation {
        let is_effect = |sentence: &&str| {
            ["Reads", "Writes", "May write", "Depends", "Updates", "Clears", "Sets", "Leaves", "Changes"]
                .iter()
                .any(|verb| sentence.starts_with(verb))
        };
        let action = text.split(". ").filter(|sentence| !is_effect(sentence)).collect::<Vec<_>>().join(". ");
        Explanation { text: text.into(), action }
    }

    /// The sentences that start with one of `verbs`.
    fn select_sentences(&self, verbs: &[&str]) -> String {
        let sentences =
            self.text.split(". ").filter(|sentence| verbs.iter().any(|verb| sentence.starts_with(verb)));
        sentences.collect::<Vec<_>>().join(". ")
    }
}

fn generate_state(rng: &mut Rng, instruction: &str) -> State {
    let is_division = instruction.contains("div") && !instruction.contains("xmm");
    let mut state = State::new();
    for name in DATA_REGISTERS.into_iter().chain(MEMORY_COPIES) {
        // A divisor is large and positive at every size, and the high half of a dividend is 1, so no division traps.
        let value = match name {
            _ if name.starts_with("xmm") => (rng.f64() * 1000.0).to_bits(),
            "rdx" if is_division => 1,
            "rax" if is_division => rng.u64(..) & !0xff00 | 0x100,
            "rax" if instruction == "syscall" => 39, // getpid
            "rcx" if instruction.starts_with("rep") => 1,
            _ if is_division => rng.u64(..) & 0x7f7f_7f7f_7f7f_7f7f | 0x4040_4040_4040_4040,
            _ => rng.u64(..),
        };
        state.insert(name.into(), value.into());
    }
    state.extend(FLAG_BITS.map(|(name, _)| (name.into(), u128::from(name != "DF" && rng.bool()))));
    state
}

/// Statements that establish `state`, with each pointer `distance` bytes below the top of the stack.
fn format_setup(state: &State, distance: usize) -> String {
    let flags: u128 = FLAG_BITS.iter().map(|&(name, bit)| state[name] << bit).sum();
    let mut statements = vec![format!("lea -64(%r15), %rsp; pushq ${flags}; popfq; pushq $7")];
    for name in DATA_REGISTERS.into_iter().chain(MEMORY_COPIES) {
        statements.push(format!("movabs ${}, %r14; movq %r14, %{name}", state[name]));
    }
    statements.push("mov %r12, -16(%r15); mov %r13, -8(%r15)".into());
    statements.extend(POINTER_REGISTERS.map(|name| format!("lea -{distance}(%r15), %{name}")));
    statements.join("; ")
}

/// Parses the registers and flags in `response`, such as `rax = 3 (0x3), PF = 1`.
fn parse_changes(response: &str) -> State {
    let parse_change = |change: &str| {
        let (name, value) = change.split_once(" = ")?;
        let hexadecimal = value.split_once("(0x").map_or(value, |(_, digits)| digits.trim_end_matches(')'));
        Some((name.to_string(), u128::from_str_radix(hexadecimal, 16).unwrap()))
    };
    response.split(", ").filter_map(parse_change).collect()
}

fn run_inputs(syntax: &str, inputs: &[String]) -> crate::common::RunResult {
    run_cutaway(
        &["--lang", "asm", "--syntax", syntax, "-q", "--width", "1000"],
        &format!("{SAVE_STACK_TOP}; {}\n", inputs.join("\n")),
    )
}

/// The paragraph that follows the first heading in `output` that equals `heading`.
fn find_paragraph(output: &str, heading: &str) -> String {
    let rows =
        output.lines().skip_while(|row| *row != heading).skip(1).take_while(|row| row.starts_with("  "));
    rows.map(str::trim).collect::<Vec<_>>().join(" ")
}

fn check_instruction(syntax: &str, instruction: &str, rng: &mut Rng) {
    let mut states: Vec<State> = (0..SEED_COUNT).map(|_| generate_state(rng, instruction)).collect();
    let inputs = [format_setup(&states[0], 16), instruction.into(), format!(":explain {instruction}")];
    let explanation =
        Explanation::new(&find_paragraph(&run_inputs(syntax, &inputs).expect_success(), instruction));
    let context = format!("`{instruction}`: {}", explanation.text);
    assert!(!explanation.action.is_empty() && !explanation.text.contains('{'), "{context}");
    let reads = explanation.select_sentences(&["Reads", "Depends"]);
    let writes = explanation.select_sentences(&["Writes", "May write"]);
    let operand_bytes = find_operand_bytes(&explanation.action);
    let distance = operand_bytes.unwrap_or(16);

    // `states[1]` shares the values of `states[0]` only in the inputs that the explanation lists.
    let read_registers = collect_registers(&reads);
    for (name, value) in states[0].clone() {
        let is_input =
            read_registers.contains_key(&name) || reads.contains(&name) || MEMORY_COPIES.contains(&&*name);
        if is_input {
            states[1].insert(name, value);
        } else if name.ends_with('F') && name != "DF" {
            states[1].insert(name, value ^ 1);
        }
    }
    // A string move must not copy its element onto itself.
    let source_offset = if explanation.action.contains("to the address in") { 128 } else { 0 };
    // Each input costs a call of `cc`, so a run is one input unless its statements differ in syntax.
    let (separator, inputs_per_run) = if syntax == "att" { ("; ", 1) } else { ("\n", 3) };
    let mut inputs = Vec::new();
    for state in &states {
        let setup = format!("{}; lea -{source_offset}(%rsi), %rsi", format_setup(state, distance));
        inputs.push([&setup, instruction, COPY_MEMORY].join(separator));
    }
    if let Some(byte_count) = operand_bytes {
        assert!(
            explanation
                .text
                .contains(&format!("{byte_count} byte{} of memory", if byte_count == 1 { "" } else { "s" }))
                || instruction.starts_with("rep"),
            "{context}"
        );
        inputs.push([&format_setup(&states[0], byte_count - 1), instruction].join(separator));
    }
    let result = run_inputs(syntax, &inputs);
    assert_eq!(
        result.stderr.matches("segmentation fault").count(),
        usize::from(operand_bytes.is_some()),
        "{context}\n{result:#?}"
    );
    let faulting_instruction = find_underlined_text(&result.stderr);
    assert_eq!(faulting_instruction.as_deref(), operand_bytes.map(|_| instruction), "{context}\n{result:#?}");
    let responses: Vec<State> = result.stdout.lines().map(parse_changes).collect();
    let has_extra_setup = operand_bytes.is_some() && inputs_per_run > 1;
    let expected_count = inputs_per_run * SEED_COUNT + usize::from(has_extra_setup);
    assert_eq!(responses.len(), expected_count, "{context}\n{result:#?}");

    // A response lists only what differs from before its input, and every register but `%rsp` starts at zero.
    let stack_top = responses[0]["r15"];
    let mut after: State = states[0].keys().map(|name| (name.clone(), 0)).collect();
    after.insert("rsp".into(), stack_top);
    let mut all_changes = State::new();
    let mut results = Vec::new();
    for (before, run_responses) in states.iter_mut().zip(responses.chunks(inputs_per_run)) {
        before.extend(POINTER_REGISTERS.map(|name| (name.into(), stack_top - distance as u128)));
        before.insert("rsi".into(), before["rsi"] - source_offset);
        before.insert("rsp".into(), stack_top - 72);
        // The setup loads every register through `%r14`, and `%r13` last.
        before.extend([("r14".into(), before["r13"]), ("r15".into(), stack_top)]);
        after.extend(run_responses.iter().flat_map(State::clone));
        let (memory_changes, changes): (State, State) = (after.clone().into_iter())
            .filter(|(name, value)| before.get(name) != Some(value))
            .partition(|(name, _)| MEMORY_COPIES.contains(&&**name));
        let mut registers = before.clone();
        registers.extend(changes.clone());
        check_changes(&explanation, before, &registers, &context);
        assert!(memory_changes.is_empty() || writes.contains("memory"), "memory changed: {context}");
        all_changes.extend(changes.into_iter().chain(memory_changes.clone()));
        results.push((registers, memory_changes));
    }
    let certain_writes = explanation.select_sentences(&["Writes"]);
    for (register, mask) in collect_registers(&certain_writes) {
        assert!(all_changes.contains_key(&register), "{register} never changed: {context}");
        let is_from_kernel = instruction == "syscall";
        let difference = (results[0].0[&register] ^ results[1].0[&register]) & mask;
        assert!(difference == 0 || is_from_kernel, "{register} depends on more than it reads: {context}");
    }
    assert_eq!(results[0].1, results[1].1, "memory depends on more than it reads: {context}");
    if certain_writes.contains("memory") && !instruction.starts_with("push") {
        assert!(
            MEMORY_COPIES.iter().any(|name| all_changes.contains_key(*name)),
            "memory never changed: {context}"
        );
    }
}

fn check_changes(explanation: &Explanation, before: &State, after: &State, context: &str) {
    let written = collect_registers(&explanation.select_sentences(&["Writes", "May write"]));
    let named = collect_registers(&explanation.action);
    let modified_flags = explanation.select_sentences(&["Updates", "Clears", "Sets", "Leaves"]);
    for (name, value) in after {
        let changed_bits = value ^ before[name];
        if name.ends_with('F') {
            assert!(changed_bits == 0 || modified_flags.contains(name), "{name} changed: {context}");
            assert!(
                *value == 0 || !explanation.select_sentences(&["Clears"]).contains(name),
                "{name} = 1: {context}"
            );
            assert!(
                *value == 1 || !explanation.select_sentences(&["Sets"]).contains(name),
                "{name} = 0: {context}"
            );
            continue;
        }
        for claimed in [&written, &named] {
            assert_eq!(
                changed_bits & !claimed.get(name).unwrap_or(&0),
                0,
                "other bits of {name} changed: {context}"
            );
        }
    }
    let words = split_words(&explanation.action);
    let get_value = |word| after[&parse_register(word).unwrap().0];
    for window in words.array_windows() {
        match *window {
            ["upper", "half", "of", register] => assert_eq!(get_value(register) >> 32, 0, "{context}"),
            ["moves", "rsp", "down", count] => {
                assert_eq!((before["rsp"] - after["rsp"]).to_string(), count, "{context}")
            }
            ["moves", "rsp", "up", count] => {
                assert_eq!((after["rsp"] - before["rsp"]).to_string(), count, "{context}")
            }
            [register @ ("rsi" | "rdi"), "by", count, _] => {
                assert_eq!((after[register] - before[register]).to_string(), count, "{context}")
            }
            _ => {}
        }
    }
    // "Put N in REGISTER", for a whole register or its low half.
    if let ["Put", number, rest @ ..] = &explanation.action.split(' ').collect::<Vec<_>>()[..]
        && let Ok(number) = number.parse::<i128>()
        && let Some((register, mask)) = split_words(&rest.join(" ")).into_iter().find_map(parse_register)
        && !explanation.action.contains(" at ")
        && mask & 1 == 1
    {
        assert_eq!(after[&register] & mask, number as u128 & u128::from(u64::MAX), "{context}");
    }
}

/// `instructions` are separated by semicolons and line ends.
fn check_instructions(syntax: &str, instructions: &str) {
    let mut rng = Rng::with_seed(1);
    for instruction in
        instructions.split([';', '\n']).map(str::trim).filter(|instruction| !instruction.is_empty())
    {
        check_instruction(syntax, instruction, &mut rng);
    }
}

#[test]
fn matches_cpu_for_moves() {
    check_instructions(
        "att",
        "
        movb %cl, (%rbx); movw (%rbx), %ax; movl (%rbx), %eax; movq %rcx, (%rbx); mov %ch, %ah; mov %cl, %r8b
        mov $0xffffffff, %eax; mov $-1, %rax; mov $200, %al; movabs $0x123456789a, %rdx; movw $5, (%rbx)
        movzbq (%rbx), %rax; movzwl (%rbx), %eax; movsbw %cl, %ax; movslq (%rbx), %rax; movswq %cx, %r9
        lea 8(%rax,%rcx,4), %rdx; lea -1(%rax), %edx; xchg %cl, (%rbx); xchg %ecx, %r8d; bswap %eax
        pushq %rax; pushw %ax; pushw $1; pushq (%rbx); popq %rcx; popw %cx; popw (%rbx); pushfq
        cbtw; cwtl; cltq; cwtd; cltd; cqto; syscall; nop",
    );
}

#[test]
fn matches_cpu_for_arithmetic() {
    check_instructions("att", "
        addb %cl, (%rbx); subl (%rbx), %eax; adcw %cx, %ax; sbb %rcx, %rax; incb (%rbx); decw %ax; negl (%rbx); not %ah
        and $15, %al; orq %rcx, (%rbx); xor %eax, %eax; xor %cl, %al; sub %dx, %dx; cmpb $0, (%rbx); cmpq $0, (%rbx)
        testl %ecx, (%rbx); test %rax, %rax; mul %cl; mul %cx; mull (%rbx); mul %rcx; imulb (%rbx); imul %ecx
        imul %cx, %ax; imul $10, (%rbx), %eax; div %cl; divw (%rbx); div %ecx; div %rcx; idiv %cl; idivl (%rbx); idivq %rcx
        shl %cl, %rax; shlb $1, (%rbx); sar $3, %eax; shrw $4, %ax; shl $65, %rax; rol $8, %edx; rorb $1, %al
        bt $3, %eax; popcnt %rcx, %rax; stc; clc; cmc; setl %al; setp (%rbx); cmovg %ecx, %eax; cmovs (%rbx), %rax");
}

#[test]
fn matches_cpu_for_string_and_sse_instructions() {
    check_instructions("att", "
        movsb; movsw; movsl; movsq; stosb; stosq; lodsw; lodsl; scasb; cmpsl; rep movsb; rep stosl; repe cmpsb; repne scasw
        movsd (%rbx), %xmm0; movsd %xmm1, (%rbx); movsd %xmm1, %xmm0; movss (%rbx), %xmm0; movq %xmm0, %rax
        movq %rax, %xmm1; movd %xmm0, %ecx; movapd %xmm0, (%rbx); movups (%rbx), %xmm1; addsd (%rbx), %xmm0
        mulss (%rbx), %xmm0; divsd %xmm1, %xmm0; sqrtsd %xmm1, %xmm0; xorpd %xmm0, %xmm0; ucomisd (%rbx), %xmm0
        cmpeqsd %xmm1, %xmm0; cvtsi2sdl (%rbx), %xmm0; cvtsi2sdq (%rbx), %xmm0; cvtsi2sd %ecx, %xmm0
        cvttsd2si %xmm0, %eax; cvtss2sd (%rbx), %xmm0; cvtsd2ss %xmm1, %xmm0");
}

#[test]
fn matches_cpu_in_intel_syntax() {
    check_instructions("intel", "
        mov byte ptr [rbx], 1; mov eax, 0xffffffff; mov cx, word ptr [rbx]; movzx eax, byte ptr [rbx]; movsxd rax, ecx
        add dword ptr [rbx], 100; cmp qword ptr [rbx], 0; mul cl; imul word ptr [rbx]; idiv ecx; div byte ptr [rbx]
        push ax; pop rdx; cdq; cqo; movsd; stosd; cmpsd; movsd xmm0, qword ptr [rbx]; cvtsi2sd xmm0, dword ptr [rbx]
        lea rax, [rcx + rdx*8 - 4]; sar rax, cl; setbe ah");
}

/// Evaluates a formula such as `ZF = 1 or SF ≠ OF`, or a relation such as `%al < %cl, as unsigned numbers`.
fn evaluate_condition(condition: &str, state: &State) -> bool {
    if let Some((left, right)) = condition.split_once(" or ") {
        return evaluate_condition(left, state) || evaluate_condition(right, state);
    }
    if let Some((left, right)) = condition.split_once(" and ") {
        return evaluate_condition(left, state) && evaluate_condition(right, state);
    }
    let get_value = |name: &str| match parse_register(name) {
        Some((register, _)) if condition.contains("unsigned") => i128::from(state[&register] as u8),
        Some((register, _)) => i128::from(state[&register] as i8),
        None => name.parse().unwrap_or_else(|_| state[name] as i128),
    };
    let words: Vec<&str> = condition.split([' ', ',']).collect();
    let (left, right) = (get_value(words[0]), get_value(words[2]));
    match words[1] {
        "=" => left == right,
        "≠" => left != right,
        "<" => left < right,
        "≤" => left <= right,
        ">" => left > right,
        "≥" => left >= right,
        other => panic!("`{other}` is not a relational operator"),
    }
}

#[test]
fn matches_cpu_for_condition_codes() {
    let operand_pairs = [(1, 1), (1, 2), (2, 1), (0x80, 1), (1, 0x80), (0xff, 1), (0, 0xff)];
    for suffix in "e ne l le g ge b be a ae o no s ns p np".split(' ') {
        // A label separates `set` from the comparison, so the second explanation must state the condition in terms of
        // flags.
        let statements =
            [format!("cmp %cl, %al; set{suffix} %dl"), format!("cmp %cl, %al; 1: set{suffix} %dl\n")];
        let mut inputs: Vec<String> = operand_pairs
            .iter()
            .map(|(left, right)| format!("mov ${left}, %eax; mov ${right}, %ecx; {}", statements[0]))
            .collect();
        inputs.extend(statements.iter().flat_map(|statement| [statement.clone(), ":explain".into()]));
        let output = run_inputs("att", &inputs).expect_success();
        let conditions = output.lines().filter_map(|row| {
            row.split_once(" to 1 if ")?.1.split(", and otherwise").next()?.split(" (").next()
        });
        let conditions: Vec<&str> = conditions.collect();
        assert_eq!(conditions.len(), 2, "{output}");

        let mut state: State = ["rax", "rcx", "rdx"]
            .into_iter()
            .chain(FLAG_BITS.map(|(name, _)| name))
            .map(|name| (name.into(), 0))
            .collect();
        for response in output.lines().take(operand_pairs.len()) {
            state.extend(parse_changes(response));
            for condition in &conditions {
                assert_eq!(
                    evaluate_condition(condition, &state),
                    state["rdx"] == 1,
                    "set{suffix}: {condition} in {state:?}"
                );
            }
        }
    }
}
