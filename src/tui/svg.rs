//! Screens as SVG. Blocks and rules are drawn as shapes, so that charts look the same with any font.

use super::Theme;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use std::collections::BTreeMap;
use unicode_width::UnicodeWidthStr;

const CELL_WIDTH: f64 = 10.0;
const CELL_HEIGHT: f64 = 20.0;
const MARGIN: f64 = 10.0;
/// The seconds for which an animation shows a screen that is at rest.
pub(super) const AT_REST: f64 = 2.0;

/// One screen as a picture, or several of one size as an animation that loops.
pub fn to_svg(frames: &[Buffer], theme: Theme) -> String {
    to_animated_svg(&frames.iter().map(|frame| (frame.clone(), AT_REST)).collect::<Vec<_>>(), theme, true)
}

/// Screens of one size, each for its seconds. It plays for ever, or once and then keeps the last.
pub fn to_animated_svg(frames: &[(Buffer, f64)], theme: Theme, loops: bool) -> String {
    let (ink, paper) = if theme == Theme::Dark { ("#e2e2e2", "#14161a") } else { ("#111111", "#ffffff") };
    let area = frames.first().map(|(frame, _)| frame.area).unwrap_or_default();
    let (width, height) =
        (f64::from(area.width) * CELL_WIDTH + 2.0 * MARGIN, f64::from(area.height) * CELL_HEIGHT + 2.0 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"16.6\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{paper}\"/>\n<g transform=\"translate({MARGIN} {MARGIN})\">\n"
    );
    // A row is written once for each run of frames in which it stays the same, which keeps a film small.
    let mut runs: BTreeMap<(usize, usize), Vec<Row>> = BTreeMap::new();
    for line in 0..usize::from(area.height) {
        let cells = line * usize::from(area.width)..(line + 1) * usize::from(area.width);
        let rows: Vec<&[Cell]> = frames.iter().map(|(frame, _)| &frame.content[cells.clone()]).collect();
        let mut first = 0;
        for same in rows.chunk_by(|a, b| a == b) {
            runs.entry((first, first + same.len())).or_default().push((line, same[0]));
            first += same.len();
        }
    }
    let start = |frame: usize| frames[..frame].iter().map(|(_, seconds)| seconds).sum::<f64>();
    for ((first, end), rows) in runs {
        let (all, picture) = (start(frames.len()), draw_rows(&rows, ink, paper));
        let shown = |is_shown: bool| if is_shown { "visible" } else { "hidden" };
        let (ends, repeat) =
            (shown(end == frames.len()), if loops { "repeatCount=\"indefinite\"" } else { "fill=\"freeze\"" });
        svg += &match end - first == frames.len() {
            true => picture,
            false if picture.is_empty() => picture,
            // A viewer that cannot animate shows the end.
            false => format!(
                "<g visibility=\"{ends}\"><animate attributeName=\"visibility\" values=\"{};visible;{ends}\" keyTimes=\"0;{:.4};{:.4}\" \
                 dur=\"{all:.2}s\" calcMode=\"discrete\" {repeat}/>\n{picture}</g>\n",
                shown(first == 0),
                start(first).abs() / all,
                start(end) / all
            ),
        };
    }
    svg + "</g>\n</svg>\n"
}

/// A row's number and its cells.
type Row<'a> = (usize, &'a [Cell]);

/// The themes use only the 6x6x6 cube and the greys of xterm's 256 colours.
fn rgb(colour: Color, default: &str) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match colour {
        Color::Indexed(index @ 16..232) => [36, 6, 1].map(|place| level((index - 16) / place % 6)),
        Color::Indexed(index @ 232..) => [8 + 10 * (index - 232); 3],
        _ => return default.into(),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The part of its cell that a glyph covers (left, top, width, height), and its opacity in percent.
fn shape(symbol: &str) -> Option<([f64; 4], u8)> {
    let glyph = symbol.parse().ok()?;
    let eighths = |from: char| f64::from(u32::from(glyph).abs_diff(from.into())) / 8.0;
    Some(match glyph {
        '▁'..='█' => ([0.0, 1.0 - eighths('▀'), 1.0, eighths('▀')], 100),
        '▉'..='▏' => ([0.0, 0.0, eighths('▐'), 1.0], 100),
        '▀' => ([0.0, 0.0, 1.0, 0.5], 100),
        '▔' => ([0.0, 0.0, 1.0, 0.125], 100),
        '▐' => ([0.5, 0.0, 0.5, 1.0], 100),
        '░'..='▓' => ([0.0, 0.0, 1.0, 1.0], (eighths('▐') * 200.0) as u8),
        '─' => ([0.0, 0.45, 1.0, 0.075], 100),
        '━' => ([0.0, 0.45, 1.0, 0.15], 100),
        '│' => ([0.425, 0.0, 0.15, 1.0], 100),
        '┃' => ([0.35, 0.0, 0.3, 1.0], 100),
        _ => return None,
    })
}

fn draw_rows(rows: &[Row], ink: &str, paper: &str) -> String {
    // One path for each (layer, colour, opacity) keeps the file small.
    let mut paths: BTreeMap<(u8, String, u8), String> = BTreeMap::new();
    let mut texts = String::new();
    for &(line, cells) in rows {
        let is_text = |cell: &Cell| cell.symbol() != " " && cell.symbol().is_ascii();
        let together = |a: &Cell, b: &Cell| {
            let spans_the_cell = |cell: &Cell| {
                cell.symbol() == " " || shape(cell.symbol()).is_some_and(|([_, _, width, _], _)| width == 1.0)
            };
            a.style() == b.style() && ((is_text(a) && is_text(b)) || (a.symbol() == b.symbol() && spans_the_cell(a)))
        };
        let mut column = 0;
        for run in cells.chunk_by(together) {
            let (x, y, length) = (column as f64 * CELL_WIDTH, line as f64 * CELL_HEIGHT, run.len() as f64);
            column += run.len();
            let (mut fore, mut back) = (rgb(run[0].fg, ink), rgb(run[0].bg, paper));
            if run[0].modifier.contains(Modifier::REVERSED) {
                (fore, back) = (back, fore);
            }
            let mut rectangle = |key, [left, top, width, height]: [f64; 4]| {
                let (width, height) = (width * length * CELL_WIDTH, height * CELL_HEIGHT);
                *paths.entry(key).or_default() +=
                    &format!("M{} {}h{width}v{height}h-{width}z", x + left * CELL_WIDTH, y + top * CELL_HEIGHT);
            };
            if back != paper {
                rectangle((0, back, 100), [0.0, 0.0, run[0].symbol().width().max(1) as f64, 1.0]);
            }
            if run[0].modifier.contains(Modifier::UNDERLINED) {
                rectangle((1, fore.clone(), 100), [0.0, 0.9, 1.0, 0.06]);
            }
            if let Some((part, opacity)) = shape(run[0].symbol()) {
                rectangle((1, fore, opacity), part);
            } else if run[0].symbol() != " " {
                let text: String = run.iter().map(Cell::symbol).collect();
                let weight = if run[0].modifier.contains(Modifier::BOLD) { " font-weight=\"bold\"" } else { "" };
                let (length, text) = (text.width() as f64 * CELL_WIDTH, crate::text::as_markup(&text));
                texts += &format!(
                    "<text x=\"{x}\" y=\"{}\" textLength=\"{length}\" fill=\"{fore}\"{weight}>{text}</text>\n",
                    y + 15.5
                );
            }
        }
    }
    let path = |((_, colour, opacity), outline): ((u8, String, u8), String)| {
        format!(
            "<path fill=\"{colour}\" fill-opacity=\"{}\" shape-rendering=\"crispEdges\" d=\"{outline}\"/>\n",
            f64::from(opacity) / 100.0
        )
    };
    paths.into_iter().map(path).collect::<String>() + &texts
}
