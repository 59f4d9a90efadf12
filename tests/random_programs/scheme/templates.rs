//! Expression templates, grouped by the kind of their value.
//!
//! | Marker | Expands to |
//! |---|---|
//! | `$N` | an expression of kind `N` |
//! | `^N`, `~N` | a variable of that kind, and one that may be assigned |
//! | `&N` | a variable of that kind that no internal definition binds |
//! | `@a` | a new name, the same throughout the template |
//! | `{aN}` | nothing, but from here on `@a` is a variable of kind `N` |
//! | `{-a}` | nothing, but `@a` goes out of scope |
//! | `{5}` | nothing, but what follows runs up to five times |
//! | `{!}` | nothing, but Chez Scheme may give this template another meaning |
//!
//! No expression may double the size of a value, which a loop would grow exponentially. So a product of two
//! variables is clamped, and lists and strings are truncated. Calls whose order matters are in square brackets.

pub const PRELUDE: &str = "\
(define (show x) (write x) (newline))
(define (clamp-number x) (if (< -1e40 x 1e40) (if (or (inexact? x) (< (denominator x) 1000000)) x 2/3) 7))
(define (truncate-list items) (if (> (length items) 4) (truncate-list (cdr items)) items))
(define (truncate-string text) (if (> (string-length text) 9) (substring text 2 9) text))
(define-record-type point (make-point x y) point? (x point-x set-point-x!) (y point-y set-point-y!))
(define thunks '())
(define (save-thunk! thunk) (set! thunks (cons thunk thunks)))
(define (call-thunks) (let ((saved thunks)) (set! thunks '()) (map (lambda (thunk) (thunk)) saved)))
";

/// Runs one program of a batch, so that its error does not stop the next.
pub const BATCH_PRELUDE: &str = "\
(define (get-message e) (if (error-object? e) (error-object-message e) e))
(define (run-guarded main) (guard (e (#t (show (list 'failed (get-message e))))) (show (main))) (show (call-thunks)))
";

/// Top-level definitions whose evaluation cannot fail, for the programs of a batch.
pub const INFALLIBLE_DEFINITIONS: &[&str] = &[
    "(define @a $n){aN}",
    "(define @a $i){aI}",
    "(define @f $p){fP}",
    "(define (@f @a){aN} $N){fP}",
    "(define (@f @a @b){aN}{bN} $N){fQ}",
];

/// Templates that each define one variable, their last binding, at the top level or in a body.
pub const DEFINITIONS: &[&str] = &[
    "(define @a $N){aN}",
    "(define @a $I){aI}",
    "(define @a $L){aL}",
    "(define @a $V){aV}",
    "(define @a $R){aR}",
    "(define @a $S){aS}",
    "(define @f $P){fP}",
    "(define @f $Q){fQ}",
    "(define (@f @a){aN} $O){fP}",
    "(define (@f @a){aN} $E $N){fP}",
    "(define (@f @a @b){aN}{bN} $N){fQ}",
    "(define (@f @a @b){aI}{bI} $I){fJ}",
    "(define (@f @a @b @c @d @e @g @h @i){aN}{bN}{cN}{dN}{eN}{gN}{hN}{iN} $E [+ $N @a @e @h (- @i @g)]){fW}",
    "(define (@f @a . @r){aN}{rL} $N){fZ}",
    "(define @f (case-lambda ((@a) (@f @a 1)) ((@a @b){aN}{bN} $N) ((@a @b . @r){rL} $N))){fZ}",
    "(define (@f @d @a){4}{aN}{dC} (if (<= @d 0) $N [+ $N [@f (- @d 1) $N]])){fD}",
    "(define (@f @d @a){8}{aN}{dC} (if (< @d 1) @a [- [@f (- @d 1) $N] [@f (- @d 2) @a]])){fD}",
    "(define (@f @d @a){4}{aN}{dC} (cond ((= @d 0) $N) ($B [@f (- @d 1) $N]) (else [@f (- @d 1) $N]))){fD}",
];

pub fn get_compound_templates(kind: char) -> &'static [&'static str] {
    match kind {
        'N' => NUMBERS,
        'I' => INTEGERS,
        'B' => CONDITIONS,
        'E' => EFFECTS,
        'L' => LISTS,
        'V' => &["[vector $N $N $N $N]", "(make-vector 4 $N)", "[vector-map {4}$P $V]", "(if $B $V $V)"],
        'R' => &["[make-point $N $N]", "(if $B $R $R)"],
        'S' => STRINGS,
        'P' => PROCEDURES,
        'Q' => &["(lambda (@a @b){aN}{bN} $N)", "(lambda @r (apply - @r))", "^Z"],
        'X' => ERRORS,
        'U' => INITIALIZERS,
        _ => &[],
    }
}

/// Returns the templates of `kind` for the maximum depth or an exhausted budget. `T` is a value to print.
pub fn get_leaf_templates(kind: char) -> &'static [&'static str] {
    match kind {
        'N' => &["^N", "^N", "^N", "^N", "^I", "^C", "$n", "$n", "(call/cc (lambda (@c) (set! ^G @c) $n))"],
        'I' => &["^I", "^I", "^I", "^C", "$i", "$i"],
        'B' => &["[< $N $N]", "^B", "[>= $I $I]"],
        'E' => &["(set! ~N $N)", "(set! ~I $I)", "(show $N)", "(save-thunk! (lambda () &N))"],
        'L' => &["^L", "^L", "'()", "'($n $n $n)", "(list $n $n)"],
        'V' => &["^V", "^V", "(vector $n $n $n $n)"],
        'R' => &["^R", "^R", "(make-point $n $n)"],
        'S' => &["^S", "\"\"", "\"lambda\""],
        'P' => &["^P", "^P", "^Z", "$p", "$p", "(lambda (@a) (+ @a $n))"],
        'Q' => &["^Q", "^Q", "+", "-", "{!}max", "{!}min"],
        'p' => &["-", "+", "abs", "add1", "floor", "round", "inexact", "values", "{!}numerator", "{!}exact"],
        'A' => LIBRARY_VALUES,
        'e' => &[
            "(set! ~N $n)",
            "(set! ~I (+ ^I 1))",
            "(show ^N)",
            "(show 'effect)",
            "(save-thunk! (lambda () &N))",
        ],
        'T' => &["^N", "^I", "^L", "^V", "^S", "(point-x ^R)", "$n"],
        'x' => &["0", "1", "2", "3", "(modulo ^I 4)", "(modulo ^C 4)"],
        'd' => &["2", "3", "-1", "7", "-8", "1024", "1152921504606846976"],
        _ => &["'oops", "\"7\"", "'()", "#f", "#\\a", "car", "^V", "^R"],
    }
}

/// Binding, calls, assignment and continuations, without arithmetic. A program that mostly uses these templates
/// combines them far more often than one that uses all of `NUMBERS`.
pub const CORE_NUMBERS: &[&str] = &[
    "(let ((@a $N)){aN} $N)",
    "(let ((@a $N)){aN} $e $N)",
    "(let ((@a ^N)){aN} $E $N)",
    "(let ((@f $P)){fP} $N)",
    "(if $B $N $N)",
    "(begin $E $N)",
    "[^P $N]",
    "[^P $N]",
    "[$P $N]",
    "(let () $O)",
    "(call/cc (lambda (@c) (set! ^G @c) $N))",
    "(dynamic-wind (lambda () $e) (lambda () $N) (lambda () $e))",
];

pub const CORE_DEFINITIONS: &[&str] =
    &["(define (@f @a){aN} $N){fP}", "(define (@f @a){aN} (let ((@b ^N)){bN} $N)){fP}", "(define @f $P){fP}"];

/// The initializers of internal definitions. A call or a continuation capture makes their order observable.
const INITIALIZERS: &[&str] = &["$N", "$N", "[^P $N]", "(call/cc (lambda (@c) (set! ^G @c) $N))"];

/// Runs `$O` up to three times, by re-entering the continuation that it captured last.
pub const REENTERED_BODY: &str = "{!}(let ((@k #f) (@n 0)){3}{kG} (let ((@a (let () $O))) (set! @n (+ @n 1)) (if (and @k (< @n 3)) (@k @n) @a)))";

/// Library values of several arities and argument types. Two are not procedures, and some are inlined at `-O2`.
const LIBRARY_VALUES: &[&str] = &[
    "car",
    "cons",
    "list",
    "not",
    "length",
    "sqrt",
    "even?",
    "max",
    "memq",
    "equal?",
    "map",
    "apply",
    "vector-ref",
    "string-length",
    "char-upcase",
    "string=?",
    "force",
    "call-with-values",
    "the-empty-stream",
    "stream-nil",
];

const NUMBERS: &[&str] = &[
    "$I",
    "(let () $O)",
    "(let () $O)",
    "(let () $O)",
    "(let ((@a $N)){aN} $O)",
    "(let ((@a ^N)){aN} $E $N)",
    "(let ((@a ^N)){aN} $E $N)",
    "[(lambda (@a){aN} $O){-a} $N]",
    "[(lambda (@f @a){fP}{aN} $N){-f}{-a} $P $N]",
    "{!}(let ((@k #f) (@n 0)){3}{kG} (let ((@a $N)) (set! @n (+ @n 1)) (if (and @k (< @n 3)) (@k (+ @a @n)) @a)))",
    REENTERED_BODY,
    "(call/cc (lambda (@c) (set! ^G @c) $N))",
    "(dynamic-wind (lambda () $e) (lambda () $N) (lambda () $e))",
    "(let ((@f dynamic-wind)) (@f list (lambda () $N) (lambda () $e)))",
    "(let ((@f call/cc)) (@f (lambda (@k){kK} $N)))",
    "(let ((@f apply)) [@f $P (list $N)])",
    "[(car (list $P)) $N]",
    "[call-with-values (lambda () $N) $P]",
    "(let-values (((@a @b) [values $N $N])){aN}{bN} $O)",
    "(let ((@p (make-parameter $n))) (parameterize ((@p $N)) [+ $N (@p)]))",
    "{!}(guard (@e ((error-object? @e) (show (error-object-message @e)) $n)) $O)",
    "[+ $N $N]",
    "[+ $N $N]",
    "[- $N $N]",
    "[- $N $N]",
    "[+ $N $N $N]",
    "(+ $N 1)",
    "(- $N)",
    "(abs $N)",
    "(* $N $n)",
    "(clamp-number [* $N $N])",
    "(/ $N $d)",
    "(/ $N 4.0)",
    "(inexact $N)",
    "(floor $N)",
    "(sqrt (abs (inexact $N)))",
    "[max (clamp-number $N) (clamp-number $N)]",
    "(if $B $N $N)",
    "(if $B $N $N)",
    "(cond ($B $N) ((and $B $N) => $P) (else $N))",
    "(case $I ((0 1) $N) ((2 -1 7) $N) (else $N))",
    "(or (and $B $N) $N)",
    "(begin $E $N)",
    "(begin $E $N)",
    "(let ((@a $N) (@b $N)){aN}{bN} $E $N)",
    "(let* ((@a $I){aI} (@b $B){bB}) $N)",
    "(let ((@a $L) (@b $V)){aL}{bV} $E $N)",
    "(let ((@a $R) (@b $S)){aR}{bS} $E $N)",
    "(let ((@f $P)){fP} [+ [@f $N] $N])",
    "(let @l ((@i 0) (@a $N) (@b $N)){6}{iC}{aN}{bN} (if (< @i 5) [@l (+ @i 1) $N $N] [- @a @b]))",
    "(let @l ((@i 4) (@a $N) (@b $N)){5}{iC}{aN}{bN} (cond ((= @i 0) @a) ($B (@l (- @i 1) @b @a)) (else [@l (- @i 1) [+ @a $N] @b])))",
    "(let @l ((@r $L)){5} (if (null? @r) $N (let ((@a (car @r))){aN} [+ $N (@l (cdr @r))])))",
    "(do ((@i 0 (+ @i 1)) (@a $N{7}{iC}{aN} [+ @a $N])) ((= @i 6) @a) $E)",
    "(do ((@i 0 (+ @i 1)) (@a $N (* @a $n)) (@b $N{5}{iC}{aN}{bN} [+ @a @b])) ((or (> @i 3) $B) $N))",
    "(do ((@x 0.5 (+ @x 1)) (@a $N{4}{aN} [- $N @x])) ((> @x 3) @a))",
    "(do ((@i 1152921504606846973 (+ @i 1)) (@a $N{5}{iC}{aN} $N)) ((> @i 1152921504606846976) [+ @a @i]))",
    "(let ((@v $V)) (do ((@i 0 (+ @i 1)) (@a $N{5}{iC}{aN} [+ @a (vector-ref @v @i)])) ((= @i (vector-length @v)) @a) [vector-set! @v @i $N]))",
    "(letrec ((@f (lambda (@i @a){3}{iC}{aN} (if (= @i 0) $N [@g (- @i 1) $N]))) (@g (lambda (@i @a) (if (= @i 0) @a [@f (- @i 1) $N])))){-i}{-a} [@f 4 $N])",
    "(let ((@r (do ((@i 0 (+ @i 1)) (@r '() (cons (lambda (){3}{iC} $N){-i} @r))) ((= @i 3) @r)))) (apply + (map (lambda (@f) (@f)) @r)))",
    "[$P $N]",
    "[^P $N]",
    "[^Q $N $N]",
    "[^Q $N $N]",
    "[^D 3 $N]",
    "[^D $x $N]",
    "[^W $N $N $n $N ^N $n $N $N]",
    "[^Z $N $N]",
    "[^Z $N $N $n $N]",
    "[apply ^Z $N $L]",
    "[apply ^W $N $N $n $n [list $N $n $n $N]]",
    "[apply + $N $L]",
    "(call-with-values (lambda () (if $B [values $N $N] [values $N $n])) $Q)",
    "(let-values (((@a @b . @r) [values $N $N $N])){aN}{bN}{rL} $N)",
    "(call/cc (lambda (@k){kK} $E $N))",
    "(call/cc (lambda (@k){kK} [+ $N (if $B [@k $N] $N)]))",
    "(if $B [^K $N] $N)",
    "(let ((@k #f) (@n 0)){3} (let ((@a $N) (@b (call/cc (lambda (@c) (set! @k @c) $n)))){aN}{bN} $E (set! @n (+ @n 1)) (if (< @n 3) [@k $N] [+ @a @b])))",
    "(dynamic-wind (lambda () (show 'in)) (lambda () $N) (lambda () (show 'out)))",
    "(guard (@e ((number? @e) (+ @e $n))) [+ $N (if $B (raise $N) $N)])",
    "(guard (@e ((not (number? @e)) $N)) [+ $N (if $B $X $N)])",
    "(let ((@p (delay $N))) [+ (force @p) $N (force @p)])",
    "[vector-ref $V $x]",
    "[vector-ref $V $x]",
    "(point-x $R)",
    "(point-y $R)",
    "(let ((@r $L)) (if (pair? @r) (car @r) $N))",
    "[fold-left {4}$Q $N $L]",
    "[fold-right {4}$Q $N $L]",
];

const INTEGERS: &[&str] = &[
    "[+ $I $I]",
    "[- $I $I]",
    "(+ $I 1)",
    "(- $I 1)",
    "(- $I)",
    "(abs $I)",
    "(* $I $i)",
    "(clamp-number [* $I $I])",
    "(quotient $I $d)",
    "(remainder $I $d)",
    "(modulo $I $d)",
    "(let ((@a $I) (@b $I)) (if (zero? @b) @a (+ (quotient @a @b) (modulo @a @b) (remainder @a @b))))",
    "[min $I $I]",
    "(exact (round (clamp-number $N)))",
    "(if $B $I $I)",
    "(begin $E $I)",
    "[^J $I $I]",
    "(do ((@i 5 (- @i 1)) (@a $I{6}{iC}{aI} $I)) ((zero? @i) @a))",
    "(length $L)",
    "(string-length $S)",
    "(char->integer (string-ref (string-append $S \"wxyz\") 3))",
];

const CONDITIONS: &[&str] = &[
    "[< $N $N]",
    "[> $N $N]",
    "[<= $N $N $N]",
    "[= $N $N]",
    "[>= $N $N]",
    "[eqv? $I $I]",
    "(zero? $N)",
    "(negative? $N)",
    "(even? $I)",
    "(exact? $N)",
    "(integer? $N)",
    "(not $B)",
    "(and $B $B)",
    "(or $B $B)",
    "(null? $L)",
    "(point? (if $B $R $V))",
    "(number? (if $B $N $w))",
    "[string<? $S $S]",
];

const EFFECTS: &[&str] = &[
    "(set! ~N $N)",
    "(set! ~N $N)",
    "(set! ~I $I)",
    "(set! ~L $L)",
    "(set! ~V $V)",
    "(set! ~S $S)",
    "(set! ~P $p)",
    "(save-thunk! (lambda () &N))",
    "(save-thunk! (lambda () &N))",
    "(show $N)",
    "(show $T)",
    "[vector-set! $V $x $N]",
    "[set-point-x! $R $N]",
    "(when $B $E $E)",
    "(do ((@i 0 (+ @i 1))) ((= @i 4)){4}{iC} $E)",
    "(let ((@r $L)) (for-each (lambda (@a){4}{aN} $E) @r))",
    "(let ((@v $V)) (vector-for-each (lambda (@a){4}{aN} $E) (vector-map - @v)))",
];

const LISTS: &[&str] = &[
    "[list $N $N $N]",
    "(truncate-list [cons $N $L])",
    "(truncate-list [append $L $L])",
    "(reverse $L)",
    "[map {4}$P $L]",
    "(let ((@f map)) [@f {4}$P $L])",
    "(let ((@r $L)) [map {4}$Q @r (reverse @r)])",
    "(let ((@r $L)) (filter (lambda (@a){4}{aN} $B) @r))",
    "(vector->list $V)",
    "(let* ((@r [list $N $N]) (@s (cdr @r))) [set-car! @s $N] [set-cdr! @s (list $N)] @r)",
    "(if $B $L $L)",
];

const STRINGS: &[&str] = &[
    "(truncate-string [string-append $S $S])",
    "(truncate-string (number->string $I))",
    "(list->string (reverse (string->list $S)))",
    "(let ((@s (make-string 4 #\\z))) [string-set! @s $x #\\a] @s)",
];

const PROCEDURES: &[&str] = &[
    "(lambda (@a){aN} $N)",
    "(lambda (@a){aN} $E $N)",
    "(let ((@c $N)) (lambda (@a){aN} (set! @c [+ @c $N]) @c))",
    "(let ((@c $N)){cN} (lambda (@a . @r){aN}{rL} $N))",
    "(if $B $P $P)",
];

/// Templates that may raise an error. `$w` expands to a value of the wrong type.
const ERRORS: &[&str] = &[
    "[+ $N (if $B $w $N)]",
    "(if [< (if $B $w $N) $N] 1 2)",
    "(car $L)",
    "[vector-ref $V $I]",
    "[vector-ref (if $B $L $V) $x]",
    "(point-x (if $B $V $R))",
    "[quotient $I $I]",
    "[(if $B $N $P) $N]",
    "[apply (lambda (@a @b) @b) $L]",
    "(do ((@i 0 (+ @i 1)) (@a $N (if (= @i 2) $w (+ @a 1)))) ((= @i 4) @a) (show @i))",
    "{!}(begin ($A $N) $n)",
    "{!}(let ((@f $A)) (@f $N $L) $n)",
    "{!}(begin ((lambda (@f) (@f)) $A) $n)",
    "{!}(begin ((lambda (@a) (let ((@f $A)) (@f @a))) $w) $n)",
    "[$P (if $B $w $N)]",
    "($p $w)",
    "($P)",
    "(let-values (((@a @b) (if $B $N (values $n $n $n)))) @a)",
    "(call-with-values (lambda () (values $N $n)) $P)",
    "(error 'random \"on purpose\" $N)",
];
