//! Parses numeric literals: `42`, `-1/3`, `6.02e23`, `+inf.0`, `#xff`, `#e1.5`.

use crate::compiler::frontend::scheme::datum::{Datum, FIXNUM_RANGE};
use dashu_int::IBig;
use dashu_ratio::RBig;

/// The length is limited because radix conversion takes quadratic time.
const MAX_DIGITS: usize = 100_000;
const TOO_MANY_DIGITS: &str = "this number has more than 100,000 digits, which is the limit";

/// `number = { "#b" | "#o" | "#d" | "#x" | "#e" | "#i" } ( fraction | decimal | INFINITY | NAN )`
///
/// Returns `None` if `word` is not a numeric literal, and an error if it is one without a value, such as
/// `1/0`.
pub fn parse_number(word: &str) -> Option<Result<Datum, &'static str>> {
    if !word.starts_with(|first: char| first.is_ascii_digit() || "+-.#".contains(first)) {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let mut text = word.as_str();
    let mut radix = None;
    let mut exact = None;
    while let [b'#', letter, ..] = *text.as_bytes() {
        match (letter, radix, exact) {
            (b'b', None, _) => radix = Some(2),
            (b'o', None, _) => radix = Some(8),
            (b'd', None, _) => radix = Some(10),
            (b'x', None, _) => radix = Some(16),
            (b'e' | b'i', _, None) => exact = Some(letter == b'e'),
            _ => return None,
        }
        text = &text[2..];
    }
    let radix = radix.unwrap_or(10);
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    if is_digit_string(strip_sign(numerator), radix) && is_digit_string(denominator, radix) {
        let value = parse_fraction(numerator, denominator, radix);
        return Some(value.map(|value| {
            if exact == Some(false) {
                make_flonum(&value, text.starts_with('-'))
            } else {
                make_exact_number(value)
            }
        }));
    }
    match (text, exact) {
        ("+inf.0" | "-inf.0" | "+nan.0" | "-nan.0", Some(true)) => {
            Some(Err("no exact number has this value"))
        }
        ("+inf.0", _) => Some(Ok(Datum::Flonum(f64::INFINITY))),
        ("-inf.0", _) => Some(Ok(Datum::Flonum(f64::NEG_INFINITY))),
        ("+nan.0" | "-nan.0", _) => Some(Ok(Datum::Flonum(f64::NAN))),
        // Rust's parser would also accept `+inf` and `-nan`, which are symbols in Scheme.
        _ if radix != 10 || text.contains('n') => None,
        (_, Some(true)) => text.parse::<f64>().ok().map(|_| parse_exact_decimal(text).map(make_exact_number)),
        _ => text.parse().ok().map(|value| Ok(Datum::Flonum(value))),
    }
}

fn strip_sign(text: &str) -> &str {
    text.trim_prefix(['+', '-'])
}

fn is_digit_string(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|digit| digit.is_digit(radix))
}

/// `integer = [ "+" | "-" ] DIGITS`
fn parse_integer(digits: &str, radix: u32) -> Result<IBig, &'static str> {
    if digits.len() > MAX_DIGITS {
        return Err(TOO_MANY_DIGITS);
    }
    Ok(IBig::from_str_radix(digits, radix).expect("the digits have been checked"))
}

/// `fraction = integer [ "/" DIGITS ]`
fn parse_fraction(numerator: &str, denominator: &str, radix: u32) -> Result<RBig, &'static str> {
    if denominator == "1" {
        return parse_integer(numerator, radix).map(RBig::from);
    }
    match parse_integer(denominator, radix)? {
        denominator if denominator.is_zero() => Err("this fraction divides by zero"),
        denominator => Ok(RBig::from_parts_signed(parse_integer(numerator, radix)?, denominator)),
    }
}

/// `decimal = [ "+" | "-" ] [ DIGITS ] [ "." [ DIGITS ] ] [ "e" integer ]`
fn parse_exact_decimal(text: &str) -> Result<RBig, &'static str> {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (integer_part, fraction_part) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = RBig::from(parse_integer(&[integer_part, fraction_part].concat(), 10)?);
    let exponent = exponent.parse::<i32>().ok().filter(|power| power.unsigned_abs() as usize <= MAX_DIGITS);
    let exponent = exponent.ok_or(TOO_MANY_DIGITS)? - fraction_part.len() as i32;
    let scale = IBig::from(10).pow(exponent.unsigned_abs() as usize);
    Ok(if exponent < 0 { digits / scale } else { digits * scale })
}

/// `is_negative` is separate because an exact zero has no sign.
fn make_flonum(value: &RBig, is_negative: bool) -> Datum {
    Datum::Flonum(value.to_f64().value().copysign(if is_negative { -1.0 } else { 1.0 }))
}

fn make_exact_number(value: RBig) -> Datum {
    match i64::try_from(value.numerator()) {
        Ok(fixnum) if value.is_int() && FIXNUM_RANGE.contains(&fixnum) => Datum::Fixnum(fixnum),
        _ => Datum::Rational(value.into()),
    }
}
