//! The span colors that the binary emits stay distinguishable for color-blind readers, and readable on their backgrounds.

use crate::common::TempHome;
use std::collections::BTreeSet;
use std::num::NonZero;

/// The minimum distance between two span colors, in CIE76 units.
const MIN_DISTANCE: f64 = 15.0;
/// WCAG's contrast ratios for large or bold text, and for body text.
const LARGE_TEXT_CONTRAST: f64 = 3.0;
const BODY_TEXT_CONTRAST: f64 = 4.5;
const WHITE: u32 = 0xffffff;
const DARK_BACKGROUNDS: [u32; 2] = [0x000000, 0x1e1e1e];

type Matrix = [[f64; 3]; 3];

/// Transforms of linear RGB: the model of Machado, Oliveira and Fernandes (2009) at severity 1.
const VISION_MODELS: [(&str, Matrix); 4] = [
    ("normal vision", [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
    (
        "protanopia",
        [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    ),
    (
        "deuteranopia",
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    ),
    (
        "tritanopia",
        [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
    ),
];
const RGB_TO_XYZ: Matrix = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]];

/// The default values of the sixteen ANSI colors.
const ANSI_PALETTES: [(&str, &str); 4] = [
    (
        "xterm",
        "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff",
    ),
    (
        "VGA",
        "000000 aa0000 00aa00 aa5500 0000aa aa00aa 00aaaa aaaaaa 555555 ff5555 55ff55 ffff55 5555ff ff55ff 55ffff ffffff",
    ),
    (
        "Tango",
        "2e3436 cc0000 4e9a06 c4a000 3465a4 75507b 06989a d3d7cf 555753 ef2929 8ae234 fce94f 729fcf ad7fa8 34e2e2 eeeeec",
    ),
    (
        "Campbell",
        "0c0c0c c50f1f 13a10e c19c00 0037da 881798 3a96dd cccccc 767676 e74856 16c60c f9f1a5 3b78ff b4009e 61d6d6 f2f2f2",
    ),
];

fn parse_hex(digits: &str) -> u32 {
    u32::from_str_radix(digits, 16).unwrap()
}

fn convert_to_linear(color: u32) -> [f64; 3] {
    [16, 8, 0].map(|shift| match f64::from(color >> shift & 0xff) / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
}

fn apply_matrix(matrix: Matrix, vector: [f64; 3]) -> [f64; 3] {
    matrix.map(|row| row.iter().zip(vector).map(|(weight, value)| weight * value).sum())
}

fn simulate_in_lab(color: u32, vision: Matrix) -> [f64; 3] {
    let simulated = apply_matrix(vision, convert_to_linear(color)).map(|value| value.clamp(0.0, 1.0));
    let [x, y, z] = apply_matrix(RGB_TO_XYZ, simulated);
    let [x, y, z] = [x / 0.9505, y, z / 1.089]
        .map(|value| if value > 0.008856 { value.cbrt() } else { 7.787 * value + 16.0 / 116.0 });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

fn compute_min_distance(colors: &[u32], vision: Matrix) -> f64 {
    let points: Vec<[f64; 3]> = colors.iter().map(|&color| simulate_in_lab(color, vision)).collect();
    let pairs = points
        .iter()
        .enumerate()
        .flat_map(|(index, left)| points[..index].iter().map(move |right| (left, right)));
    let distances =
        pairs.map(|(left, right)| (0..3).map(|axis| (left[axis] - right[axis]).powi(2)).sum::<f64>().sqrt());
    distances.fold(f64::MAX, f64::min)
}

fn compute_contrast(colors: [u32; 2]) -> f64 {
    let [left, right] = colors.map(|color| apply_matrix(RGB_TO_XYZ, convert_to_linear(color))[1] + 0.05);
    (left / right).max(right / left)
}

fn assert_legible(
    name: &str,
    colors: &[u32],
    visions: &[(&str, Matrix)],
    backgrounds: &[u32],
    min_contrast: f64,
) {
    assert_eq!(colors.len(), 6, "{name}");
    for &(vision_name, vision) in visions {
        let distance = compute_min_distance(colors, vision);
        println!("{name}, {vision_name}: {distance:.1}");
        assert!(distance >= MIN_DISTANCE, "{name}, {vision_name}: the closest pair is {distance:.1} apart");
    }
    for (&color, &background) in
        colors.iter().flat_map(|color| backgrounds.iter().map(move |background| (color, background)))
    {
        let contrast = compute_contrast([color, background]);
        assert!(
            contrast >= min_contrast,
            "{name}: #{color:06x} on #{background:06x} has contrast {contrast:.1}"
        );
    }
}

/// Returns the palette indices of the lexemes in the tokens view under `theme`, as a terminal emulator parses them.
fn read_terminal_colors(theme: &str) -> BTreeSet<u8> {
    let [row_count, column_count] = [100, 120];
    let input = format!(":theme {theme}\n1 + (2 * 3 - 4 * (5 + 6))\n");
    let output =
        TempHome::new().run_cutaway(&["--color", "always", "--views", "tokens"], input).expect_success();
    let mut parser =
        vt100::Parser::new(NonZero::new(row_count).unwrap(), NonZero::new(column_count).unwrap(), 0);
    parser.process(output.replace('\n', "\r\n").as_bytes());
    let rows = (0..).zip(parser.screen().rows(0, column_count));
    let token_rows = rows.filter(|(_, text)| text.starts_with(" int ") || text.starts_with(" op "));
    let get_color = |(row, text): (u16, String)| match parser
        .screen()
        .cell(row, text.trim_end().len() as u16 - 1)
        .unwrap()
        .fgcolor()
    {
        vt100::Color::Idx(index) => index,
        other => panic!("{text:?} has the color {other:?}"),
    };
    token_rows.map(get_color).collect()
}

fn convert_cube_index(index: u8) -> u32 {
    const LEVELS: [u32; 6] = [0, 95, 135, 175, 215, 255];
    let index = usize::from(index) - 16;
    LEVELS[index / 36] << 16 | LEVELS[index / 6 % 6] << 8 | LEVELS[index % 6]
}

#[test]
fn simulates_red_green_confusion() {
    let distances = VISION_MODELS.map(|(_, vision)| compute_min_distance(&[0xd75f00, 0x5f8700], vision));
    assert!(distances[0] > 50.0 && distances[1] < MIN_DISTANCE, "{distances:?}");
}

#[test]
fn keeps_terminal_themes_legible() {
    let themes = [
        ("auto", &[WHITE, DARK_BACKGROUNDS[0], DARK_BACKGROUNDS[1]][..], LARGE_TEXT_CONTRAST),
        ("dark", &DARK_BACKGROUNDS, BODY_TEXT_CONTRAST),
        ("light", &[WHITE], BODY_TEXT_CONTRAST),
    ];
    for (theme, backgrounds, min_contrast) in themes {
        let colors: Vec<u32> = read_terminal_colors(theme).into_iter().map(convert_cube_index).collect();
        assert_legible(theme, &colors, &VISION_MODELS, backgrounds, min_contrast);
    }
}

#[test]
fn keeps_ansi_theme_legible_in_default_palettes() {
    let indices = read_terminal_colors("ansi");
    for (name, palette) in ANSI_PALETTES {
        let palette: Vec<u32> = palette.split(' ').map(parse_hex).collect();
        let colors: Vec<u32> = indices.iter().map(|&index| palette[usize::from(index)]).collect();
        // Tritanopia is excluded: separating the colors for it requires dark blue, which is unreadable on black.
        assert_legible(name, &colors, &VISION_MODELS[..3], &DARK_BACKGROUNDS, LARGE_TEXT_CONTRAST);
    }
}

#[test]
fn keeps_page_themes_legible() {
    let page =
        TempHome::new().run_cutaway(&["export", "-", "-o", "-", "--views", "ast"], "1").expect_success();
    for (theme, offset) in [("light page", 0), ("dark page", "ffffff, #".len())] {
        let read_color = |variable: &str| {
            let (_, values) = page.split_once(&format!("--{variable}: light-dark(#")).unwrap();
            parse_hex(&values[offset..offset + 6])
        };
        let colors = ["t0", "t1", "t2", "t3", "t4", "t5"].map(read_color);
        assert_legible(
            theme,
            &colors,
            &VISION_MODELS,
            &["pane-background", "alternate-background"].map(read_color),
            BODY_TEXT_CONTRAST,
        );
    }
}
